#include "models/jobs/podjobs.h"

#include "models/cluster/objectname.h"

#include <map>

namespace batchscope {
namespace {

/// A pod that is queued by another scheduler's label has no `queueing`, and counts as a group of one.
const PodQueueing &queueingOf(const PodRecord &pod)
{
    static const PodQueueing alone;
    return pod.rare->queueing ? *pod.rare->queueing : alone;
}

JobState stateOf(const std::vector<const PodRecord *> &pods)
{
    const auto count = [&](auto test) { return std::ranges::count_if(pods, test); };
    if (count([](const PodRecord *pod) { return pod->phase == PodPhase::Ended && !pod->failed; }) >=
        queueingOf(*pods.front()).groupSize)
        return JobState::Succeeded;
    if (count([](const PodRecord *pod) { return pod->phase == PodPhase::Running && !pod->isTerminating; }) >
        0)
        return JobState::Running;
    if (count([](const PodRecord *pod) { return pod->phase != PodPhase::Ended; }) == 0 &&
        count([](const PodRecord *pod) { return pod->failed; }) > 0)
        return JobState::Failed;
    return count([](const PodRecord *pod) { return queueingOf(*pod).isGated; }) > 0 ? JobState::Suspended
                                                                                    : JobState::Pending;
}

JobRecord recordOfPods(const Uid &uid, const std::vector<const PodRecord *> &pods, const Framework &framework)
{
    const PodRecord &first = **std::ranges::min_element(pods, {}, &PodRecord::created);
    JobRecord job{{uid, first.namespaceName,
                   queueingOf(first).group.isEmpty() ? first.name : queueingOf(first).group, first.created}};
    job.framework = &framework;
    job.submitter = first.lineage->submitter;
    job.labels = first.rare->labels;
    job.queueLabel = queueingOf(first).queue;
    job.hasGangQueueLabel = first.rare->gang && !first.rare->gang->queue.isEmpty();
    if (job.hasGangQueueLabel)
        job.ownQueue = first.rare->gang->queue;
    job.ownState = stateOf(pods);
    static const auto anywhere = std::make_shared<const Placement>();
    Demand demand;
    for (const PodRecord *pod : pods) {
        // Do not count a failed pod unless the whole group has failed, since that pod has been replaced.
        const qint64 count = !pod->failed || job.ownState == JobState::Failed ? 1 : 0;
        const auto wishes = pod->shares() && !pod->shares()->isEmpty() ? pod->devices->shares : nullptr;
        if (demand.empty() || demand.back().requests != pod->requests ||
            !areAlike(demand.back().wishes.get(), wishes.get()))
            demand.push_back({0, pod->requests, anywhere, {}, wishes});
        demand.back().count += count;
        if (isFinished(job.ownState))
            job.stateSince = std::max(job.stateSince, pod->ended);
        if (job.problem.isEmpty())
            job.problem = pod->problem;
    }
    if (job.problem.isEmpty())
        job.size = JobSize::of(std::move(demand));
    return job;
}

} // namespace

Uid podJobUidOf(const PodRecord &pod)
{
    if (queueingOf(pod).group.isEmpty())
        return pod.uid;
    return podGroupUidPrefix.toByteArray() +
           QString(pod.namespaceName + u'/' + queueingOf(pod).group).toUtf8();
}

std::vector<PodJob> podJobsOf(const std::vector<const PodRecord *> &pods,
                              const std::vector<const PodRecord *> &deletedPods, const Catalogue &catalogue)
{
    const Framework *framework = catalogue.podFramework();
    if (!framework)
        return {};
    std::map<Uid, PodJob> byUid;
    for (const PodRecord *pod : pods)
        byUid[podJobUidOf(*pod)].pods.push_back(pod);
    for (const PodRecord *pod : deletedPods)
        byUid[podJobUidOf(*pod)].deletedPods.push_back(pod);

    std::vector<PodJob> jobs;
    jobs.reserve(byUid.size());
    for (auto &[uid, job] : byUid) {
        // Include the deleted pods. A group's pods often end and vanish between two records, and its end must
        // not be missed.
        std::vector<const PodRecord *> all = job.pods;
        all.insert(all.end(), job.deletedPods.begin(), job.deletedPods.end());
        std::ranges::sort(all, {}, [](const PodRecord *pod) { return std::tie(pod->name, pod->uid); });
        job.record = std::make_shared<const JobRecord>(recordOfPods(uid, all, *framework));
        jobs.push_back(std::move(job));
    }
    return jobs;
}

} // namespace batchscope
