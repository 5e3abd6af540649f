#include "models/analysis/jobdetail.h"

#include "models/jobs/families.h"

namespace batchscope {

JobDetail detailOf(const Snapshot &snapshot, const Uid &job)
{
    Families families(snapshot);
    const auto family =
        std::ranges::find(families.all(), job, [](const Family &one) { return one.job().uid; });
    if (family == families.all().end())
        return {};
    const JobRecord &record = family->job();
    JobDetail detail{.namespaceName = record.namespaceName};
    for (const Family &one : families.all()) {
        if (one.top == &*family)
            detail.members.insert(one.job().uid);
    }
    std::optional<Timestamp> firstPod;
    for (const auto &pod : snapshot.pods.records()) {
        if (pod->namespaceName != record.namespaceName || families.topOf(pod->uid) != &*family)
            continue;
        detail.pods.push_back(pod);
        detail.members.insert(pod->uid);
        firstPod =
            firstPod && pod->started ? std::min(firstPod, pod->started) : std::max(firstPod, pod->started);
    }
    std::ranges::sort(detail.pods, {}, &PodRecord::name);

    const auto note = [&](std::optional<Timestamp> at, const QString &title, const QString &more = {}) {
        if (at)
            detail.timeline.push_back({at, title, more});
    };
    note(record.created, tr("Created"));
    if (const WorkloadRecord *workload = family->workload.get()) {
        detail.members.insert(workload->uid);
        note(workload->created, tr("Queued"), workload->queue);
        note(workload->admittedAt, tr("Admitted"), workload->clusterQueue);
        note(workload->evictedAt, tr("Evicted"), workload->evictionReason);
    }
    if (family->podGroup)
        detail.members.insert(family->podGroup->uid);
    note(record.started, tr("Started"));
    note(firstPod, tr("First pod started"));
    note(record.stateSince, labelOf(record.ownState));
    std::ranges::stable_sort(detail.timeline, {}, &JobDetail::Moment::at);
    return detail;
}

void JobDetail::addEvents(const JsonValue &list)
{
    for (const JsonValue &event : list["items"].items()) {
        const JsonValue about = event["involvedObject"];
        if (!members.contains(about["uid"].string().toUtf8()))
            continue;
        events.push_back({std::max({event["lastTimestamp"].time(), event["eventTime"].time(),
                                    event["metadata"]["creationTimestamp"].time()}),
                          tr("%1 · %2").arg(event["reason"].string(), about["name"].string()),
                          event["message"].string(), event["type"].text() == "Warning"});
    }
    std::ranges::stable_sort(events, std::greater(), &Moment::at);
}

} // namespace batchscope
