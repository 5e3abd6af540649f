#pragma once

#include "models/admission/queuerows.h"

namespace batchscope {

/// "h100 GPUs", "general CPU", or "memory" where there are no flavors.
QString labelOf(const Quota &quota);
/// "20 in use, quota 8, 12 borrowed".
QString describeUse(const QueueQuota &quota);
/// Sentences on how much is lent, to which queues, and whether it can be taken back.
QString describeLoan(const Loan &loan, const ResourceName &resource);

/// The clause of `describeLoan` that names the borrowers.
QString describeBorrowers(const Loan &loan);

} // namespace batchscope
