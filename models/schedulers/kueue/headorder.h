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

/// Those that borrow least come first.
void sortClassically(std::span<Head *> heads);
/// As the tournament of fair sharing would pick them one by one, if no use changed meanwhile. They are all
/// below the root.
void sortFairly(std::span<Head *> heads, Index root, QuotaLedger &ledger);

} // namespace batchscope::kueue
