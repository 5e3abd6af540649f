#include "models/analysis/jobs.h"

#include "models/jobs/families.h"
#include "models/support/prefetch.h"

namespace batchscope {
namespace {

JobState heldState(const Family &family, bool workloadsKnown)
{
    if (!family.workload)
        return workloadsKnown || family.job().kueueQueue.isEmpty() ? JobState::Suspended : JobState::Unknown;
    // An admitted job is about to be released.
    return family.workload->admission == Admission::Admitted ? JobState::Pending : JobState::Suspended;
}

JobState stateOf(const Family &family, bool workloadsKnown)
{
    const JobState own = family.job().ownState;
    if (family.inCycle)
        return JobState::Unknown;
    if (isFinished(own) || own == JobState::Unknown)
        return own;
    if (family.workload && family.workload->admission == Admission::Waiting)
        return JobState::Queued;
    if (own == JobState::Suspended) {
        const bool unreadable = family.workload && family.workload->admission == Admission::Unknown;
        return unreadable ? JobState::Unknown : heldState(family, workloadsKnown);
    }
    if (own != JobState::Pending)
        return own;
    if (family.hasRunningPod)
        return JobState::Running;
    return family.podGroup && family.podGroup->waitsInQueue ? JobState::Queued : JobState::Pending;
}

QString queueOf(const Family &family)
{
    if (!family.job().kueueQueue.isEmpty())
        return family.job().kueueQueue;
    if (family.workload)
        return family.workload->queue;
    return family.podGroup && family.job().ownQueue.isEmpty() ? family.podGroup->queue
                                                              : family.job().ownQueue;
}

std::optional<qint64> gpusAskedBy(const Family &family)
{
    if (family.job().gpus || !family.job().problem.isEmpty())
        return family.job().gpus;
    return family.workload && family.workload->gpus ? family.workload->gpus : family.gpusOfChildren;
}

} // namespace

std::vector<JobRow> topLevelJobs(const Snapshot &snapshot)
{
    const Families families(snapshot);

    const Source &workloads = snapshot.source(sources::workloads);
    const Source &pods = snapshot.source(sources::pods);
    std::vector<JobRow> rows;
    rows.reserve(families.all().size());
    for (const Family &family :
         fetchingAhead(families.all(), [](const Family &one) { return one.record.get(); })) {
        const JobRecord &job = family.job();
        if (family.top != &family || !family.isJob())
            continue;
        // Without Kueue, a queue label on a pod is only a label.
        if (job.framework->onlyWhenManaged && workloads.state == SourceState::Absent)
            continue;
        // Its owner is probably on its way, and counting it meanwhile would overstate the totals.
        if (job.owner.framework &&
            snapshot.source(job.owner.framework->resourceName()).state == SourceState::Loading)
            continue;

        const bool workloadsKnown = workloads.knows(job.namespaceName);
        const bool podsKnown =
            pods.knows(job.namespaceName) && !pods.lacksObjects && !family.hasUnreadablePod;
        rows.push_back({.record = family.record,
                        .state = stateOf(family, workloadsKnown),
                        .queue = queueOf(family),
                        .managed = workloadsKnown ? std::optional(family.workload != nullptr) : std::nullopt,
                        .role = family.role(),
                        .gpusAsked = gpusAskedBy(family),
                        .gpusHeld = podsKnown ? std::optional(family.gpusHeld.units()) : std::nullopt,
                        .workload = family.workload,
                        .podGroup = family.podGroup,
                        .slowestPod = family.slowestPod
                                          ? snapshot.pods.records().value(family.slowestPod->uid)
                                          : nullptr});
        if (std::ssize(family.idlePods) != family.holders)
            continue;
        for (const Uid &pod : family.idlePods)
            rows.back().idlePods.emplace_back(snapshot.pods.records().value(pod),
                                              snapshot.trends.idlePods.value(pod));
    }
    return rows;
}

QString nameInFleet(const QString &resource, const QString &namespaceName, const QString &name)
{
    return resource + u' ' + namespaceName + u'/' + name;
}

JobCounts countJobs(const std::vector<JobRow> &jobs)
{
    std::map<std::tuple<const Framework *, QString, std::optional<bool>, JobState>, qint64> tallies;
    for (const JobRow &job : fetchingAhead(jobs, &JobRow::record))
        ++tallies[{job.record->framework, job.record->namespaceName, job.managed, job.state}];
    JobCounts counts;
    for (const auto &[key, count] : tallies) {
        const auto &[framework, namespaceName, managed, state] = key;
        counts.emplace(JobKey{framework->resourceName(), namespaceName, managedLabel(managed), keyOf(state)},
                       count);
    }
    return counts;
}

} // namespace batchscope
