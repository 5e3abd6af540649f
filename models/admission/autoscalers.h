#pragma once

#include "models/admission/nodeprospect.h"
#include "models/cluster/snapshot.h"
#include "models/jobs/job.h"

namespace batchscope {

/// Tells whether a node is coming, from what the Cluster Autoscaler and Karpenter leave in a cluster. It
/// lasts as long as the snapshot is unchanged.
class Autoscalers
{
public:
    Autoscalers(const Snapshot &snapshot, Timestamp now);

    /// The most telling one for any of its pods, or for the entry that waits. Nothing if no autoscaler has
    /// spoken.
    std::optional<NodeProspect> prospectFor(const Job &job) const;

private:
    std::optional<NodeProspect> prospectFor(const PodRecord &pod) const;

    const Snapshot &m_snapshot;
    Timestamp m_now;
    QHash<Uid, const NodeOrder *> m_requestsByOwner; ///< The newest of each.
};

} // namespace batchscope
