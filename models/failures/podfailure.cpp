#include "models/failures/podfailure.h"

#include "models/devices/holdings.h"
#include "models/nodes/nodehealth.h"

#include <QRegularExpression>

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

void setCause(Failure &failure, FailureCause cause)
{
    failure.cause = cause;
    failure.blame = usualBlameFor(cause);
}

/// Whether the node is gone, or was not ready at that time.
bool wasLostAt(std::optional<Timestamp> time, const QString &name, const Snapshot &snapshot)
{
    const NodeRecord *node = snapshot.nodes.totals().byName.value(name);
    if (!node)
        return snapshot.source(sources::nodes).coverage == Coverage::All;
    return node->ready != true || (time && node->readinessSince() > time);
}

/// Whether the disruption really ended the pod. The scheduler may mark a pod and then spare it.
bool isDisrupted(const PodRecord &pod, const Snapshot &snapshot)
{
    return !pod.trouble->disruption.isEmpty() &&
           (pod.phase == PodPhase::Ended || pod.isTerminating || wasLostAt({}, pod.node, snapshot));
}

/// Why the cluster ended the pod, if it did.
std::optional<FailureCause> causeOfPod(const PodRecord &pod, const Snapshot &snapshot)
{
    const PodTrouble &trouble = *pod.trouble;
    const QString &reason = trouble.reason;
    const QString disruption = isDisrupted(pod, snapshot) ? trouble.disruption : QString();
    if (reason == u"DeadlineExceeded")
        return FailureCause::Deadline;
    if (disruption == u"PreemptionByScheduler" || reason == u"Preempting")
        return FailureCause::Preempted;
    if (disruption == u"DeletionByPodGC" || reason == u"NodeLost" || reason == u"Terminated" ||
        reason == u"NodeShutdown" ||
        (disruption == u"DeletionByTaintManager" && wasLostAt(trouble.disruptedAt, pod.node, snapshot)))
        return FailureCause::NodeLost;
    if (reason == u"Evicted" || !disruption.isEmpty())
        return FailureCause::Evicted;
    if (reason == u"UnexpectedAdmissionError" && trouble.message.contains(u"device", Qt::CaseInsensitive))
        return FailureCause::GpuFault;
    return std::nullopt;
}

void judgeContainer(Failure &failure, const ContainerTrouble &container)
{
    static const QRegularExpression noSuchImage(
        u"not found|NotFound|manifest unknown|invalid reference format"_s);
    const qint64 code = container.exitCode.value_or(0);

    constexpr qint64 killed = 137;
    constexpr qint64 terminated = 143;
    if (container.lacksImage()) {
        const bool isMisnamed =
            container.reason == u"InvalidImageName" || container.message.contains(noSuchImage);
        failure.cause = FailureCause::Image;
        failure.blame = isMisnamed ? Blame::Job : Blame::Unknown;
    } else if (container.reason == u"OOMKilled") {
        failure.cause = FailureCause::OutOfMemory;
        failure.blame = container.hasMemoryLimit ? Blame::Job : Blame::Unknown;
    } else if (!container.exitCode || isStartFailure(container.reason) || code == exitCannotRun ||
               code == exitNoSuchCommand) {
        setCause(failure, FailureCause::Configuration);
    } else if (code != killed && code != terminated && container.reason != u"ContainerStatusUnknown" &&
               container.reason != u"Unknown") {
        failure.cause = FailureCause::Application;
    }
}

void applyLog(Casualty &casualty, const ContainerTrouble &container, const Snapshot &snapshot, Timestamp now)
{
    Failure &failure = casualty.failure;
    const FailedRun run{{casualty.pod->namespaceName, failure.pod, container.name, container.isPreviousRun},
                        casualty.pod->uid,
                        failure.node,
                        container.finished};
    const LogNotes::Note *note = snapshot.logs.find(run, now);

    casualty.dependsOnLog = failure.cause > FailureCause::GpuFault && container.started;
    casualty.isLogTried = snapshot.logs.wasTried(run, now);
    failure.isLogRead = note && note->isRead;
    // What was read of a deleted pod's log is still at hand for a while.
    if (container.exitCode && container.started &&
        (failure.isLogRead || snapshot.pods.records().contains(run.pod)))
        casualty.log = run;
    failure.logLine =
        container.output.lastLine.isEmpty() && note ? note->lastLine : container.output.lastLine;
    if (failure.isLogRead && failure.cause == FailureCause::Application)
        failure.blame = Blame::Job;

    const LogClue *clue = container.output.clue.get();
    if (note && note->clue && (!clue || note->clue->rank < clue->rank))
        clue = note->clue.get();
    if (clue)
        applyClue(failure, *clue);
}

void applyGpuProblems(Failure &failure, const NodeRecord &node, const Snapshot &snapshot, Timestamp now)
{
    for (const NodeProblem &problem : healthOf(node, snapshot, now).problems) {
        if (problem.isAboutGpus && problem.severity == Health::Faulty && problem.since && failure.at &&
            std::chrono::abs(*problem.since - *failure.at) <= 5min) {
            setCause(failure, FailureCause::GpuFault);
            failure.basis = Failure::Basis::Node;
            failure.detail = problem.message;
            failure.advice.clear();
            return;
        }
    }
}

/// `container` is null if no container has ended.
Casualty casualtyOf(const PodRecord &pod, const ContainerTrouble *container, const Snapshot &snapshot)
{
    static const ContainerTrouble none;
    const ContainerTrouble &own = container ? *container : none;
    const PodTrouble &trouble = *pod.trouble;
    Casualty casualty{.failure = {.basis = Failure::Basis::Pod,
                                  .reason = own.reason,
                                  .detail = own.message,
                                  .pod = pod.name,
                                  .container = own.name,
                                  .node = pod.node,
                                  .exitCode = own.exitCode,
                                  .at = own.finished ? own.finished : trouble.disruptedAt},
                      .pod = &pod,
                      .hasRecovered = own.runsAgainSince.has_value(),
                      .isStuck = container && !own.exitCode};
    Failure &failure = casualty.failure;
    const Timestamp end = failure.at.value_or(
        std::max({pod.ended, trouble.lastChange, pod.started}).value_or(pod.created.value_or(Timestamp())));
    const std::optional<Timestamp> start = own.started ? own.started
                                           : own.exitCode && own.finished
                                               ? own.finished
                                               : std::max(trouble.runningSince, pod.started);
    failure.attempt = {std::min(start.value_or(end), end), end};
    failure.firstTrouble = end;
    const Timestamp heldFrom =
        own.restarts > 0 ? failure.attempt.from : std::min(pod.started.value_or(end), end);
    if (const std::optional<double> cards = cardsOf(pod, snapshot))
        failure.gpuHours = *cards * toSeconds(end - heldFrom) / toSeconds(1h);
    return casualty;
}

/// Makes the casualty of a pod that the cluster ended, or that failed although no container did.
Casualty casualtyOfPod(const PodRecord &pod, std::optional<FailureCause> cause, const NodeRecord *node,
                       const Snapshot &snapshot, Timestamp now)
{
    static const QRegularExpression overOwnLimit(
        u"exceeds the total limit of containers|exceeded its local ephemeral storage limit|Usage of EmptyDir volume"_s);
    const PodTrouble &trouble = *pod.trouble;
    const auto found = std::ranges::find_if(trouble.containers, [](const ContainerTrouble &one) {
        return one.exitCode && !one.isPreviousRun && !one.isSidecar;
    });
    const ContainerTrouble *container = found == trouble.containers.end() ? nullptr : &*found;
    Casualty casualty = casualtyOf(pod, container, snapshot);
    Failure &failure = casualty.failure;
    setCause(failure, cause.value_or(FailureCause::Unknown));
    failure.reason = trouble.reason.isEmpty() ? trouble.disruption : trouble.reason;
    failure.detail = trouble.message.isEmpty() ? trouble.disruptionMessage : trouble.message;
    if (cause == FailureCause::Evicted && failure.detail.contains(overOwnLimit))
        failure.blame = Blame::Job;
    // Date the trouble from the disruption, since the pod's peers may fail while it is still within its grace
    // period.
    if (cause && trouble.disruptedAt)
        failure.firstTrouble = std::min(failure.firstTrouble, *trouble.disruptedAt);
    // A node is marked about 50 seconds after it went silent, and its pods five minutes after that.
    if (cause == FailureCause::NodeLost && node && node->ready != true && node->readinessSince())
        failure.firstTrouble = std::min(failure.firstTrouble, *node->readinessSince() - 1min);
    if (container)
        applyLog(casualty, *container, snapshot, now);
    return casualty;
}

bool countsAsFailure(const ContainerTrouble &container, const PodRecord &pod)
{
    if (!container.isSidecar || !container.exitCode)
        return true;
    // The kubelet stops a sidecar at the pod's end, and starts it again before that.
    const auto isMain = [](const ContainerTrouble &one) { return !one.isSidecar; };
    return pod.isActive() && container.restarts > 0 && std::ranges::none_of(pod.trouble->containers, isMain);
}

} // namespace

void applyClue(Failure &failure, const LogClue &clue)
{
    // A pattern may refine an application error or explain an unknown end, but it does not overrule better
    // evidence.
    if (clue.cause > failure.cause && failure.cause != FailureCause::Application)
        return;
    failure.cause = clue.cause;
    failure.blame = clue.blame;
    failure.basis = Failure::Basis::Log;
    failure.detail = clue.meaning;
    failure.advice = clue.advice;
    failure.logLine = clue.line;
}

std::vector<Casualty> casualtiesOf(const PodRecord &pod, const Snapshot &snapshot, Timestamp now)
{
    const PodTrouble &trouble = *pod.trouble;
    const NodeRecord *node = snapshot.nodes.totals().byName.value(pod.node);
    const std::optional<FailureCause> cause = causeOfPod(pod, snapshot);
    const auto lacksImage = std::ranges::find_if(trouble.containers, &ContainerTrouble::lacksImage);
    if (cause && (cause != FailureCause::Deadline || lacksImage == trouble.containers.end()))
        return {casualtyOfPod(pod, cause, node, snapshot, now)};

    std::vector<Casualty> casualties;
    for (const ContainerTrouble &container : trouble.containers) {
        if (!countsAsFailure(container, pod))
            continue;
        Casualty &casualty = casualties.emplace_back(casualtyOf(pod, &container, snapshot));
        Failure &failure = casualty.failure;
        judgeContainer(failure, container);
        casualty.isStuck &= !pod.failed;
        // How a program exits on SIGTERM says nothing of why it was stopped.
        casualty.wasStopped = trouble.deletedAt && container.finished >= trouble.deletedAt &&
                              failure.cause > FailureCause::OutOfMemory;
        if (casualty.wasStopped) {
            setCause(failure, FailureCause::Unknown);
            failure.reason = u"Deleted"_s;
        }
        applyLog(casualty, container, snapshot, now);
        if (node && pod.devices && failure.cause > FailureCause::GpuFault && !casualty.wasStopped)
            applyGpuProblems(failure, *node, snapshot, now);
    }
    if (casualties.empty() && pod.failed) {
        casualties.push_back(casualtyOfPod(pod, cause, node, snapshot, now));
        casualties.back().wasStopped = pod.isTerminating && trouble.reason.isEmpty();
    }
    return casualties;
}

} // namespace batchscope
