#pragma once

#include "models/cluster/queueid.h"
#include "models/support/quantity.h"

namespace batchscope {

/// The part of a queue's own quota that it cannot use now, because other queues of its cohort borrow.
struct Loan {
    Quantity amount;
    QStringList borrowers; ///< The one that borrows most comes first. Never empty.
    Reclaim reclaim = Reclaim::Never;

    bool operator==(const Loan &) const = default;
};

} // namespace batchscope
