#pragma once

#include "models/cluster/queueid.h"
#include "models/support/quantity.h"

namespace batchscope {

/// The part of a queue's own quota that it cannot use now, because other queues of its cohort borrow.
struct Loan {
    Quantity amount;
    /// The queue that borrows most comes first. Empty only for the loan of a `CohortRow`.
    QStringList borrowers;
    Reclaim reclaim = Reclaim::Never;

    bool operator==(const Loan &) const = default;
};

} // namespace batchscope
