#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// What has changed in a snapshot's tables since the last `takeFrom`. It keeps the old records alive.
struct Touches {
    /// Too much has changed to list, or something has changed on which any job or node may depend.
    bool isEverything = false;
    Swaps<JobRecord> jobs;
    Swaps<PodRecord> pods;
    Swaps<QueueEntry> entries; ///< Includes the objects of gangs.
    Swaps<NodeRecord> nodes;
    Swaps<ClaimRecord> claims;
    QSet<QString> queues;       ///< The queues whose quotas, or use of them, have changed.
    bool hasCohorts = false;    ///< Some cohort's own quotas have changed.
    bool hasNodeOrders = false; ///< Some object of an autoscaler has changed.

    static Touches takeFrom(Snapshot &snapshot);

    bool isEmpty() const;
    void append(Touches later);
};

} // namespace batchscope
