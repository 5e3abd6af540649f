#pragma once

#include "models/admission/scheduler.h"

namespace batchscope::kueue {

/// Implements `Scheduler::openGate` for Kueue.
std::unique_ptr<JobGate> openGate(const std::vector<Ticket> &tickets, const Situation &situation,
                                  QuotaLedger &ledger);

} // namespace batchscope::kueue
