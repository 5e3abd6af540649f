#include "models/schedulers/kueue/kueuechanges.h"

#include "models/admission/amounts.h"
#include "models/admission/queuelines.h"
#include "models/schedulers/kueue/kueuenames.h"
#include "models/support/limits.h"

namespace batchscope::kueue {

namespace {

/// The job's LocalQueue. `std::nullopt` if Kueue does not take the job, and an empty name if Kueue holds the
/// job without a queue.
std::optional<QString> localQueueFor(const JobRecord &job, const Snapshot &snapshot)
{
    const SchedulerState &state = snapshot.manager();
    if (snapshot.managedJobsSource().state == SourceState::Absent || job.framework->integration.isEmpty() ||
        snapshot.isEnabled(job.framework->integration) == false ||
        snapshot.managesNamespace(job.namespaceName) == false)
        return std::nullopt;
    if (!job.queueLabel.isEmpty())
        return job.queueLabel;
    // A LocalQueue of this name takes the jobs of its namespace that name none.
    const auto isDefault = [&](const auto &queue) {
        return queue->namespaceName == job.namespaceName && queue->name == u"default";
    };
    if (std::ranges::any_of(state.localQueues.records(), isDefault))
        return u"default"_s;
    return state.quotaRules && state.quotaRules->managesUnlabelledJobs ? std::optional(QString())
                                                                       : std::nullopt;
}

Result<qint64> workloadPriorityOf(const Submission &submission, const Snapshot &snapshot)
{
    const QString name = submission.object["metadata"]["labels"]["kueue.x-k8s.io/priority-class"].string();
    if (name.isEmpty())
        return priorityOf({.priorityClass = submission.priorityClass}, snapshot).value_or(0);
    if (!submission.jobPriorities)
        return fail(tr("it names the WorkloadPriorityClass %1, and those cannot be read").arg(name));
    const PriorityClassRecord *named = submission.jobPriorities->find(name);
    return named ? Result<qint64>(named->value) : fail(tr("there is no WorkloadPriorityClass %1").arg(name));
}

} // namespace

Result<std::vector<QueueEntry>> workloadsFor(const Submission &submission, const Snapshot &snapshot)
{
    const std::optional<QString> queue = localQueueFor(submission.job, snapshot);
    if (!queue)
        return {};
    const Result<qint64> priority = workloadPriorityOf(submission, snapshot);
    if (!priority)
        return fail(priority.error());

    // Kueue admits a Deployment pod by pod.
    const bool isPodByPod = submission.job.framework->kind == "Deployment" && submission.demand.size() == 1;
    Demand demand = submission.demand;
    const qint64 copies = isPodByPod ? std::exchange(demand.front().count, 1) : 1;
    if (copies > limits::submittedJobs)
        return fail(tr("it has more than %1 replicas").arg(limits::submittedJobs));
    QueueEntry workload{.scheduler = info.id,
                        .queueName = *queue,
                        .state = EntryState::Waiting,
                        .priority = *priority,
                        .size = JobSize::of(demand)};
    const qint64 leastParallelism =
        submission.job.framework->resourceName == u"jobs.batch"
            ? submission.object["metadata"]["annotations"]["kueue.x-k8s.io/job-min-parallelism"]
                  .string()
                  .toLongLong()
            : 0;
    for (const PodSet &set : demand)
        workload.charges.push_back(
            {set.count, leastParallelism > 0 ? std::min(leastParallelism, set.count) : set.count});
    return std::vector(size_t(copies), workload);
}

QStringList quotaPatch(const QueueRecord &queue, bool isCohort, const Quota &quota, Quantity nominal)
{
    QStringList flavors;
    QStringList resources;
    for (const Quota &one : queue.quotas) {
        if (one.group == quota.group && !flavors.contains(one.flavor))
            flavors.append(one.flavor);
        if (one.group == quota.group && one.flavor == quota.flavor)
            resources.append(one.resource);
    }
    const QString path = u"/spec/resourceGroups/%1/flavors/%2/resources/%3/nominalQuota"_s.arg(quota.group)
                             .arg(flavors.indexOf(quota.flavor))
                             .arg(resources.indexOf(quota.resource));
    return {isCohort ? info.cohortSource : info.queueSource, queue.name, u"--type=json"_s,
            uR"(--patch=[{"op":"replace","path":"%1","value":"%2"}])"_s.arg(
                path, asManifestQuantity(ResourceName(quota.resource), nominal))};
}

} // namespace batchscope::kueue
