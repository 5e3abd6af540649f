#pragma once

#include "models/schedulers/kueue/assignment.h"

#include <span>

namespace batchscope::kueue {

/// The first Workload of a queue, in one cycle.
struct Head {
    int ticket = 0;
    const Applicant *applicant = nullptr;
    Assignment assignment;
};

/// Sorts the heads as Kueue does without fair sharing: by borrowing level, and then by priority and age.
void sortClassically(std::span<Head *> heads);
/// Sorts the heads as the tournament of fair sharing would pick them one by one, if no use changed meanwhile.
/// Every head's queue must be below `root`.
void sortFairly(std::span<Head *> heads, Index root, QuotaLedger &ledger);

} // namespace batchscope::kueue
