#include "models/cluster/eventnotes.h"

namespace batchscope {
namespace {

/// Each operator has words of its own for a pod or a child that the API server refused.
bool tellsOfRefusal(const QString &reason)
{
    static const QStringList reasons{u"FailedCreate"_s,          u"FailedCreatePod"_s,
                                     u"FailedToCreateHeadPod"_s, u"FailedToCreateWorkerPod"_s,
                                     u"JobCreationFailed"_s,     u"TrainJobResourcesCreationFailed"_s};
    return reasons.contains(reason);
}

bool promisesNode(const QString &reason)
{
    return reason == u"TriggeredScaleUp" || reason == u"Nominated";
}

template <typename Key>
void keepLatest(QHash<Key, EventNotes::Note> &notes, const Key &key, const EventNotes::Note &note)
{
    EventNotes::Note &kept = notes[key];
    if (note.at >= kept.at)
        kept = note;
}

} // namespace

std::optional<Timestamp> timeOfEvent(const JsonValue &event)
{
    const std::optional<Timestamp> seen = std::max({event["lastTimestamp"].time(), event["eventTime"].time(),
                                                    event["series"]["lastObservedTime"].time()});
    return seen ? seen : event["metadata"]["creationTimestamp"].time();
}

void EventNotes::add(const JsonValue &list)
{
    for (const JsonValue &event : list["items"].items()) {
        const JsonValue about = event["involvedObject"];
        const Uid uid = about["uid"].string().toUtf8();
        const QString name = about["namespace"].string() + u'/' + about["name"].string();
        const Note note{event["reason"].string(), event["message"].string(), timeOfEvent(event)};
        // A ReplicaSet is named after its Deployment, with a hash at the end.
        if (tellsOfRefusal(note.reason) && about["kind"].text() == "ReplicaSet")
            keepLatest(refusedInDeployments, name.section(u'-', 0, -2), note);
        else if (tellsOfRefusal(note.reason) ||
                 (note.reason == u"MPIJobFailed" && note.message.contains(u"pod created failed")))
            keepLatest(refusedCreations, uid, note);
        else if (note.reason == u"FailedMount" || note.reason == u"FailedAttachVolume" ||
                 note.reason == u"FailedMapVolume")
            keepLatest(failedMounts, uid, note);
        else if (note.reason == u"FailedCreatePodSandBox" || note.reason == u"FailedPrepareDynamicResources")
            keepLatest(failedSandboxes, uid, note);
        else if (promisesNode(note.reason) || note.reason == u"NotTriggerScaleUp" ||
                 note.reason == u"FailedScaleUp")
            keepLatest(autoscaling, name, note);
        else if (note.message.startsWith(u"Preempted by pod "))
            preemptors.insert(uid, note.message.section(u' ', 3, 3).toUtf8());
    }
}

bool EventNotes::isNodeComingFor(const PodRecord &pod, Timestamp now) const
{
    if (autoscaling.isEmpty())
        return false;
    // By default the Cluster Autoscaler gives up on a node after this long.
    constexpr Duration longestProvisioning = 15min;
    const Note note = autoscaling.value(pod.qualifiedName());
    return promisesNode(note.reason) && now - note.at.value_or(now) <= longestProvisioning;
}

} // namespace batchscope
