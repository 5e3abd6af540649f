#pragma once

#include "models/admission/quotas.h"
#include "models/analysis/analysis.h"
#include "models/nodes/capacity.h"

namespace batchscope {

/// Follows a job the whole way, from configuration through quota, admission checks and node fit to image
/// pulls, and says where it is stuck and what is wrong.
class Diagnosis
{
public:
    Diagnosis(const Snapshot &snapshot, const Quotas &quotas, Capacity &capacity);

    /// Fills in `job.waiting` and `job.findings`.
    void examine(JobRow &job);

private:
    void examineQueueing(JobRow &job);
    bool examineKueueConfiguration(JobRow &job, const QueueRecord *queue);
    void examineWorkload(JobRow &job);
    void examinePodGroup(JobRow &job);
    void examinePod(JobRow &job);
    /// Adds the finding, and returns its evidence.
    QString checkNodeFit(JobRow &job, const std::vector<PodSet> &podSets, Capacity::Taints taints);
    bool checkQuota(JobRow &job, const QString &queue, const QString &resource, Quantity amount,
                    std::optional<Quantity> most);
    QString autoscalerNote(const JobRow &job) const;

    const Snapshot &m_snapshot;
    const Quotas &m_quotas;
    Capacity &m_capacity;
    bool m_hasKueue;
    QSet<Uid> m_provisioning; ///< Workloads that have a ProvisioningRequest.
};

/// Every job's findings and `others`, with the most GPUs at stake first.
Listing<Finding> collectFindings(const Snapshot &snapshot, const Listing<JobRow> &jobs,
                                 std::vector<Finding> others);

} // namespace batchscope
