#include "models/jobs/podjobs.h"

#include <map>

namespace batchscope {
namespace {

JobState stateOf(const std::vector<const PodRecord *> &pods)
{
    const auto count = [&](auto test) { return std::ranges::count_if(pods, test); };
    if (count([](const PodRecord *pod) { return pod->phase == PodPhase::Ended && !pod->failed; }) >=
        pods.front()->queueing->groupSize)
        return JobState::Succeeded;
    if (count([](const PodRecord *pod) { return pod->phase == PodPhase::Running; }) > 0)
        return JobState::Running;
    if (count([](const PodRecord *pod) { return pod->phase != PodPhase::Ended; }) == 0 &&
        count([](const PodRecord *pod) { return pod->failed; }) > 0)
        return JobState::Failed;
    return count([](const PodRecord *pod) { return pod->queueing->isGated; }) > 0 ? JobState::Suspended
                                                                                  : JobState::Pending;
}

} // namespace

std::vector<PodJob> podJobsOf(const Snapshot &snapshot, const std::function<bool(const PodRecord &)> &isOwned)
{
    const Framework *framework = snapshot.catalogue->podFramework();
    std::map<Uid, std::vector<const PodRecord *>> groups;
    for (const PodRecord *pod : snapshot.pods.totals().queued) {
        if (framework && !isOwned(*pod))
            groups[pod->queueing->group.isEmpty()
                       ? pod->uid
                       : QString(u"group "_s + pod->namespaceName + u'/' + pod->queueing->group).toUtf8()]
                .push_back(pod);
    }

    std::vector<PodJob> jobs;
    for (const auto &[uid, pods] : groups) {
        const PodRecord &first = **std::ranges::min_element(pods, {}, &PodRecord::created);
        JobRecord job{{uid, first.namespaceName,
                       first.queueing->group.isEmpty() ? first.name : first.queueing->group, first.created}};
        job.framework = framework;
        job.kueueQueue = first.queueing->queue;
        job.ownState = stateOf(pods);
        job.gpus = 0;
        // A failed pod of a group that goes on has been replaced.
        for (const PodRecord *pod : pods)
            *job.gpus += pod->failed && job.ownState != JobState::Failed ? 0 : pod->requests.gpus.units();
        if (std::ranges::any_of(pods, [](const PodRecord *pod) { return !pod->problem.isEmpty(); }))
            job.gpus.reset();
        jobs.push_back({std::make_shared<const JobRecord>(std::move(job)), pods});
    }
    return jobs;
}

} // namespace batchscope
