#pragma once

#include "models/admission/nodeprospect.h"
#include "models/cluster/snapshot.h"
#include "models/jobs/job.h"

namespace batchscope {

/// Tells whether a node is coming, from the events and objects of the Cluster Autoscaler and Karpenter. It is
/// valid only while the snapshot is unchanged.
class Autoscalers
{
public:
    Autoscalers(const Snapshot &snapshot, Timestamp now);

    /// The best prospect of a node for any of the job's pods, or for its waiting entry. Empty if no
    /// autoscaler has said anything about them.
    std::optional<NodeProspect> prospectFor(const Job &job) const;

private:
    std::optional<NodeProspect> prospectFor(const PodRecord &pod) const;

    const Snapshot &m_snapshot;
    Timestamp m_now;
    QHash<Uid, const NodeOrder *> m_requestsByOwner; ///< The newest ProvisioningRequest of each owner.
};

} // namespace batchscope
