#include "models/analysis/jobdetail.h"

#include "models/failures/attempts.h"
#include "models/jobs/jobindex.h"
#include "models/nodes/nodehealth.h"

namespace batchscope {

namespace {

std::optional<LogSource> firstLogAmong(const std::vector<std::shared_ptr<const PodRecord>> &pods)
{
    const auto placed = std::ranges::find_if(pods, [](const auto &pod) { return !pod->node.isEmpty(); });
    return placed == pods.end() ? std::nullopt
                                : std::optional(LogSource{(*placed)->namespaceName, (*placed)->name});
}

NodeGpus gpusOf(const JobDetail &detail, const Snapshot &snapshot, Timestamp now)
{
    NodeGpus own;
    for (const auto &pod : detail.pods) {
        const std::shared_ptr<const NodeGpus> readings = snapshot.gpuReadings.value(pod->node);
        if (readings && pod->phase != PodPhase::Ended && now - readings->takenAt <= oldestUsableSample)
            std::ranges::copy_if(
                readings->devices, std::back_inserter(own.devices),
                [&](const GpuDevice &device) { return device.pods.contains(pod->qualifiedName()); });
    }
    return own;
}

QString describeWorstNode(const JobDetail &detail, const Failure *failure, const Snapshot &snapshot,
                          Timestamp now)
{
    QSet<QString> names;
    if (failure && failure->endedJob)
        names.insert(failure->node);
    for (const auto &pod : detail.pods) {
        if (pod->phase != PodPhase::Ended)
            names.insert(pod->node);
    }
    QString name;
    NodeHealth worst;
    for (const QString &one : detail.nodes) {
        const NodeRecord *node = names.contains(one) ? snapshot.nodes.totals().byName.value(one) : nullptr;
        if (const NodeHealth health = node ? healthOf(*node, snapshot, now) : NodeHealth();
            health.state > worst.state) {
            worst = health;
            name = one;
        }
    }
    return worst.problems.empty() ? QString()
                                  : tr("Its node %1 is %2 now. %3")
                                        .arg(name, keyOf(worst.state), worst.problems.front().message);
}

} // namespace

JobDetail detailOf(const Snapshot &snapshot, const JobIndex &jobs, const Uid &job, Timestamp now)
{
    const Job *found = jobs.ownerOf(job);
    if (!found)
        return {};
    const JobRecord &record = *found->record;
    JobDetail detail{.demand = found->size->demand,
                     .knowsPods = found->knowsPods,
                     .namespaceName = record.namespaceName,
                     .members = jobs.objectsOf(*found)};
    if (!isFinished(found->state)) {
        const Diagnosis diagnosis(snapshot, jobs, now);
        detail.obstacles = obstaclesOf({found, diagnosis.examine(*found).get()}, diagnosis);
    }
    std::optional<Timestamp> firstPod;
    for (const PodRecord *pod : found->pods) {
        detail.pods.push_back(snapshot.pods.records().value(pod->uid));
        detail.members.insert(pod->uid);
        if (!pod->node.isEmpty())
            detail.nodes.append(pod->node);
        firstPod =
            firstPod && pod->started ? std::min(firstPod, pod->started) : std::max(firstPod, pod->started);
    }

    detail.nodes.sort();
    detail.nodes.removeDuplicates();
    detail.started = firstPod ? firstPod : found->startWithoutPods(false);
    const NodeGpus gpus = gpusOf(detail, snapshot, now);
    detail.gpuUtilization = gpus.utilization();
    detail.gpusRead =
        std::ranges::count_if(gpus.devices, [](const GpuDevice &one) { return one.utilization.has_value(); });

    detail.use = snapshot.memory.uses.value(record.uid);
    const Attempt attempt = FailureFinder(snapshot, jobs, now).lastOf(*found).value_or(Attempt());

    detail.nodeWarning = describeWorstNode(detail, attempt.failure.get(), snapshot, now);
    detail.firstLog = attempt.log ? attempt.log->source : firstLogAmong(detail.pods);

    const auto note = [&](std::optional<Timestamp> at, const QString &title, const QString &more = {}) {
        if (at)
            detail.timeline.push_back({at, title, more});
    };
    note(record.created, tr("Created"));
    for (const QueueEntry *entry : found->entries)
        detail.members.insert(entry->uid);
    if (const QueueEntry *entry = found->entryAt(Gate::Job)) {
        note(entry->created, tr("Queued"), entry->queueName);
        note(entry->admittedAt, tr("Admitted"), entry->admittingQueue);
        note(entry->rare->evictedAt, tr("Evicted"), entry->rare->evictionReason);
    }
    note(record.started, tr("Taken up by its operator"));
    note(firstPod, tr("First pod started"));

    if (record.ownState != JobState::Suspended)
        note(record.stateSince, labelOf(record.ownState));
    std::ranges::stable_sort(detail.timeline, {}, &JobDetail::Moment::at);
    detail.reviseFailure(attempt.failure);
    return detail;
}

QString statusOf(const PodRecord &pod)
{
    if (pod.phase == PodPhase::Ended)
        return pod.failed ? tr("Failed") : tr("Succeeded");
    if (pod.isTerminating)
        return tr("Terminating");
    if (!pod.waiting)
        return tr("Running");
    return pod.waiting->reason.isEmpty() ? tr("Pending") : plainLine(pod.waiting->reason);
}

void JobDetail::reviseFailure(const FailurePtr &better)
{
    if (!better)
        return;
    failure = better;
    std::erase_if(timeline, std::mem_fn(&Moment::isFailure));
    if (better->at && !better->pod.isEmpty())
        timeline.insert(std::ranges::lower_bound(timeline, better->at, {}, &Moment::at),
                        {better->at, labelOf(better->cause), tr("pod %1").arg(better->pod), true, true});
}

void JobDetail::addEvents(const JsonValue &list)
{
    for (const JsonValue &event : list["items"].items()) {
        const JsonValue about = event["involvedObject"];
        if (!members.contains(about["uid"].string().toUtf8()))
            continue;
        events.push_back({timeOfEvent(event),
                          tr("%1 · %2").arg(event["reason"].string(), about["name"].string()),
                          event["message"].string(), event["type"].text() == "Warning"});
    }
    std::ranges::stable_sort(events, std::greater(), &Moment::at);
}

} // namespace batchscope
