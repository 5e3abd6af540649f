#include "models/admission/startupobstacles.h"

namespace batchscope {
namespace {

/// Classifies the reason that the kubelet gives for a container that it cannot run.
Cause causeOfKubeletWord(const QString &word)
{
    static const QStringList ofImages{u"ErrImagePull"_s,
                                      u"ImagePullBackOff"_s,
                                      u"InvalidImageName"_s,
                                      u"ErrImageNeverPull"_s,
                                      u"ImageInspectError"_s,
                                      u"RegistryUnavailable"_s,
                                      u"SignatureValidationFailed"_s};
    static const QStringList ofConfiguration{u"CreateContainerConfigError"_s, u"CreateContainerError"_s,
                                             u"RunContainerError"_s};
    if (ofImages.contains(word))
        return Cause::ImagePull;
    return ofConfiguration.contains(word) ? Cause::ContainerConfig : Cause::StartFailed;
}

Reason startupReasonOf(const PodRecord &pod, const Snapshot &snapshot)
{
    // If the node is lost, that is the obstacle, whatever its kubelet said last.
    const NodeRecord *node = snapshot.nodes.totals().byName.value(pod.node);
    const Source &nodes = snapshot.source(sources::nodes);
    if (node ? node->ready == false : nodes.isCurrent() && nodes.coverageOf({}) == Coverage::All)
        return {.cause = node ? Cause::NodeLost : Cause::NodeGone,
                .subject = pod.name,
                .place = pod.node,
                .pods = 1};

    const PodWait &wait = *pod.waiting;
    Reason reason{
        .subject = pod.name, .place = pod.node, .detail = wait.reason, .quoted = wait.message, .pods = 1};
    const auto quoting = [&reason](Cause cause, const EventNotes::Note &note) {
        reason.cause = cause;
        reason.detail = note.reason;
        reason.quoted = note.message;
        return reason;
    };
    if (wait.keepsCrashing) {
        reason.count = wait.restarts;
        reason.exitCode = wait.lastExitCode;
        return quoting(Cause::CrashLoop, {.reason = wait.container});
    }
    if (!wait.container.isEmpty() && !wait.runsInitContainer) {
        reason.cause = causeOfKubeletWord(wait.reason);
        return reason;
    }

    // The kubelet mounts the volumes first, and then makes the sandbox. So a sandbox failure overrides a
    // mount failure, and neither counts once the sandbox exists.
    const EventNotes &events = snapshot.events;
    if (!wait.hasSandbox && events.failedSandboxes.contains(pod.uid))
        return quoting(Cause::StartFailed, events.failedSandboxes[pod.uid]);
    if (!wait.hasSandbox && events.failedMounts.contains(pod.uid))
        return quoting(Cause::VolumeMount, events.failedMounts[pod.uid]);
    return quoting(Cause::Initializing, {.reason = wait.container});
}

} // namespace

std::vector<Reason> findStartupObstacles(const std::vector<const PodRecord *> &waitingPods,
                                         const Snapshot &snapshot)
{
    std::vector<Reason> reasons;
    for (const PodRecord *pod : waitingPods) {
        if (pod->node.isEmpty())
            continue;
        Reason reason = startupReasonOf(*pod, snapshot);
        if (const auto same = std::ranges::find(reasons, reason.cause, &Reason::cause); same != reasons.end())
            ++same->pods;
        else
            reasons.push_back(std::move(reason));
    }
    std::ranges::sort(reasons, {}, &Reason::cause);
    return reasons;
}

} // namespace batchscope
