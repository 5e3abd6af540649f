#include "models/cluster/eventnotes.h"

namespace batchscope {
namespace {

/// Whether the reason means that the API server refused a pod or a child object. Each operator has its own
/// word for that.
bool tellsOfRefusal(const QString &reason)
{
    static const QStringList reasons{u"FailedCreate"_s,          u"FailedCreatePod"_s,
                                     u"FailedToCreateHeadPod"_s, u"FailedToCreateWorkerPod"_s,
                                     u"JobCreationFailed"_s,     u"TrainJobResourcesCreationFailed"_s};
    return reasons.contains(reason);
}

bool isOfAutoscaler(const JsonValue &event)
{
    const std::string_view reason = event["reason"].text();
    // kube-scheduler has events of this reason too, which say nothing of new nodes.
    if (reason == "FailedScheduling")
        return event["source"]["component"].text() == "karpenter" ||
               event["reportingComponent"].text() == "karpenter";
    return reason == "TriggeredScaleUp" || reason == "NotTriggerScaleUp" || reason == "FailedScaleUp" ||
           reason == "Nominated";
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
        const Note note{event["reason"].string(), event["message"].string(), timeOfEvent(event),
                        event["firstTimestamp"].time()};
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
        else if (isOfAutoscaler(event))
            keepLatest(autoscaling, uid.isEmpty() ? name.toUtf8() : uid, note);
        else if (note.message.startsWith(u"Preempted by pod "))
            preemptors.insert(uid, note.message.section(u' ', 3, 3).toUtf8());
    }
}

EventNotes::Note EventNotes::autoscalersNoteOn(const PodRecord &pod) const
{
    if (autoscaling.isEmpty())
        return {};
    const Note own = autoscaling.value(pod.uid);
    const Note ofName = autoscaling.value(pod.qualifiedName().toUtf8());
    return own.reason.isEmpty() || ofName.at > own.at ? ofName : own;
}

} // namespace batchscope
