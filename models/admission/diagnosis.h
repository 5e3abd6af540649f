#pragma once

#include "models/admission/scheduler.h"
#include "models/jobs/job.h"
#include "models/nodes/nodespace.h"

namespace batchscope {

/// A job, and why it has not started.
struct ExaminedJob {
    const Job *job = nullptr;
    const Waiting *waiting = nullptr; ///< Null for a job that does not wait.
};

/// Follows a job the whole way, from configuration through quota, admission checks and node fit to image
/// pulls, and says where it is stuck.
class Diagnosis
{
public:
    Diagnosis(const Snapshot &snapshot, const Queues &queues, const NodeSpace &space);

    /// Null for a job that does not wait, and for one whose wait has no visible reason.
    std::shared_ptr<const Waiting> examine(const Job &job) const;

private:
    std::optional<Waiting> findWait(const Job &job) const;
    Waiting examineEntry(const Job &job, const QueueEntry &entry) const;
    std::optional<Waiting> examinePods(const Job &job) const;
    Reason findObstacle(const PodRecord &pod) const;
    std::optional<Reason> findMisfit(const Demand &demand, NodeSpace::Taints taints) const;
    bool isNodeComingFor(const Job &job) const;

    const Snapshot &m_snapshot;
    const Queues &m_queues;
    const NodeSpace &m_space;
    QSet<Uid> m_provisioning; ///< Entries that have a ProvisioningRequest.
};

/// Why the job manager will never take a job that names one of its queues, if that is so.
std::optional<Reason> whyNeverQueued(const Job &job, const Snapshot &snapshot);

} // namespace batchscope
