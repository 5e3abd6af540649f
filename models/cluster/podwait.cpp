#include "models/cluster/podwait.h"

#include "models/cluster/jobrules.h"

#include <QRegularExpression>

namespace batchscope {
namespace {

constexpr auto crashLoop = "CrashLoopBackOff"_L1;

void noteCause(SchedulerComplaint &complaint, const QString &cause)
{
    static const QRegularExpression shortage(uR"(\AInsufficient (\S+)\z)"_s);
    static const QRegularExpression placement(
        uR"(Pod's node affinity|untolerated taint|had taint|were unschedulable|\[NodeAffinity\]|node selector)"_s);
    static const QRegularExpression volume(
        u"persistentvolumeclaim|available persistent volumes|ephemeral volume"_s,
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression claim(u"resourceclaim|allocate all claims|device class"_s,
                                          QRegularExpression::CaseInsensitiveOption);
    if (const QRegularExpressionMatch match = shortage.match(cause); match.hasMatch())
        complaint.lacking.append(match.captured(1));
    else if (cause == u"Too many pods")
        complaint.lacking.append(u"pods"_s);
    else if (cause.contains(placement))
        complaint.blamesPlacement = true;
    else if (cause.contains(volume))
        complaint.blamesVolume = true;
    else if (cause.contains(claim))
        complaint.blamesClaim = true;
    else
        complaint.blamesOther = true;
}

PodWait waitForNode(const JsonValue &pod)
{
    const JsonValue scheduled = conditionOf(pod, "PodScheduled");
    PodWait wait{
        .reason = scheduled["reason"].string(),
        .message = scheduled["message"].string(),
        .since = scheduled["lastTransitionTime"].time(),
        .placement = std::make_shared<const Placement>(Placement::read(pod["spec"])),
        .schedulerName = pod["spec"]["schedulerName"].string(),
        .provisioningRequest =
            pod["metadata"]["annotations"]["autoscaling.x-k8s.io/consume-provisioning-request"].string(),
        .nominatedNode = pod["status"]["nominatedNodeName"].string()};
    wait.complaint = SchedulerComplaint::read(wait.message);
    for (const JsonValue &gate : pod["spec"]["schedulingGates"].items())
        wait.gates.append(gate["name"].string());
    return wait;
}

/// Why the container cannot run. Empty if it runs, has ended for good, or is only being set up.
std::optional<PodWait> troubleOf(const JsonValue &container, bool isRestartedOnFailure)
{
    const JsonValue waiting = container["state"]["waiting"];
    const JsonValue ended = container["state"]["terminated"];
    const qint64 restarts = container["restartCount"].integer().value_or(0);
    // After each crash the kubelet shows the end for a moment, before it shows the back-off again.
    const bool hasCrashedAgain =
        isRestartedOnFailure && restarts > 0 && ended["exitCode"].integer().value_or(0) != 0;
    const std::string_view word = waiting["reason"].text();
    if (!hasCrashedAgain && (word.empty() || word == "ContainerCreating" || word == "PodInitializing"))
        return std::nullopt;

    PodWait wait{.reason = hasCrashedAgain ? crashLoop : fromUtf8(word),
                 .message = waiting["message"].string(),
                 .container = container["name"].string(),
                 .restarts = restarts};
    wait.keepsCrashing = wait.reason == crashLoop;
    wait.lastExitCode =
        (hasCrashedAgain ? ended : container["lastState"]["terminated"])["exitCode"].integer();
    return wait;
}

} // namespace

SchedulerComplaint SchedulerComplaint::read(const QString &message)
{
    // A full stop and a space end the causes. What follows is about preemption.
    static const QRegularExpression form(uR"(\A0/\d+ nodes are (?:un)?available: (.*?)(?:\.\s|\.?\z))"_s);
    static const QRegularExpression nextCause(uR"((?:\A|, )\d+ )"_s);
    SchedulerComplaint complaint;
    if (message.isEmpty())
        return complaint;
    const QRegularExpressionMatch match = form.match(message);
    const QString causes = match.hasMatch() ? match.captured(1) : message;
    complaint.countsNodes =
        match.hasMatch() && message.contains(u"nodes are available") && causes.indexOf(nextCause) == 0;
    for (const QString &cause : causes.split(nextCause, Qt::SkipEmptyParts))
        noteCause(complaint, cause);
    return complaint;
}

std::optional<PodWait> PodWait::read(const JsonValue &pod, bool isRunning)
{
    if (!isRunning && pod["spec"]["nodeName"].text().empty())
        return waitForNode(pod);

    const bool isRestarted = pod["spec"]["restartPolicy"].text() != "Never";
    const std::vector<JsonValue> initContainers = pod["status"]["initContainerStatuses"].items();
    const std::vector<JsonValue> containers = pod["status"]["containerStatuses"].items();
    for (const std::vector<JsonValue> *list : {&initContainers, &containers}) {
        for (const JsonValue &container : *list) {
            if (std::optional<PodWait> trouble = troubleOf(container, isRestarted))
                return trouble;
        }
    }
    if (isRunning)
        return std::nullopt;

    PodWait wait{.hasSandbox = trueCondition(pod, "PodReadyToStartContainers").exists()};
    if (!containers.empty())
        wait.reason = containers.front()["state"]["waiting"]["reason"].string();
    // Sidecars run too, so the pod is waiting for the last init container that runs.
    for (const JsonValue &container : initContainers) {
        if (container["state"]["running"].exists()) {
            wait.container = container["name"].string();
            wait.runsInitContainer = wait.hasSandbox = true;
        }
    }
    return wait;
}

} // namespace batchscope
