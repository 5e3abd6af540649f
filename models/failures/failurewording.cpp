#include "models/failures/failurewording.h"

#include "models/support/format.h"
#include "models/support/text.h"

#include <QStringList>

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

using Basis = Failure::Basis;

/// "container main of pod llm-3 on gpu-7".
QString placeOf(const Failure &failure)
{
    const QString pod = failure.node.isEmpty() ? tr("pod %1").arg(failure.pod)
                                               : tr("pod %1 on %2").arg(failure.pod, failure.node);
    return failure.container.isEmpty() ? pod : tr("container %1 of %2").arg(failure.container, pod);
}

QString describeExit(const Failure &failure)
{
    constexpr qint64 segmentationFault = 139;
    if (failure.exitCode == segmentationFault)
        return tr("The %1 exited with code 139, which stands for a segmentation fault.")
            .arg(placeOf(failure));
    return failure.exitCode
               ? tr("The %1 exited with code %2.").arg(placeOf(failure), QString::number(*failure.exitCode))
               : tr("The %1 failed.").arg(placeOf(failure));
}

QString quoted(const QString &speaker, QString words)
{
    if (words.endsWith(u'.'))
        words.chop(1);
    return words.isEmpty() ? QString() : tr("%1 says: \"%2\".").arg(speaker, words);
}

QString describeEviction(const Failure &failure)
{
    switch (failure.cause) {
    case FailureCause::Deadline:
        return tr("Kueue stopped the job, because it ran for longer than its maximum execution time.");
    case FailureCause::Preempted:
        return failure.preemptor.isEmpty()
                   ? tr("Kueue preempted the job.")
                   : tr("Kueue preempted the job to admit %1.").arg(failure.preemptor);
    case FailureCause::NodeLost:
        return tr("Kueue evicted the job, because a node under it failed.");
    default:
        return failure.reason == u"PodsReadyTimeout"
                   ? tr("Kueue evicted the job, because its pods were not ready in time.")
                   : tr("Kueue evicted the job, with the reason %1.").arg(failure.reason);
    }
}

QString describeVerdict(const Failure &failure)
{
    if (failure.cause == FailureCause::Deadline)
        return tr("The job was active for longer than its deadline.");
    if (failure.cause == FailureCause::Configuration)
        return tr("Its operator refused the job as not valid.");
    if (failure.cause == FailureCause::Application)
        return tr("Its operator says that the job's program failed. No pod of that attempt was seen.");
    const QString opening = tr("The job failed, and no pod of its last attempt was seen to show why.");
    return failure.reason.isEmpty() ? opening
                                    : tr("%1 Its operator gives the reason %2.").arg(opening, failure.reason);
}

QString describeUnexplained(const Failure &failure)
{
    if (failure.reason == u"Deleted")
        return tr("The %1 was stopped by the pod's deletion. Nothing shows who asked for that.")
            .arg(placeOf(failure));
    if (failure.reason == u"ContainerStatusUnknown" || failure.reason == u"Unknown")
        return tr("The kubelet lost track of the %1, so its end is not known.").arg(placeOf(failure));
    if (failure.exitCode)
        return tr("%1 That says only that something sent it a signal.").arg(describeExit(failure));
    return failure.reason.isEmpty()
               ? describeExit(failure)
               : tr("The %1 failed with the reason %2.").arg(placeOf(failure), failure.reason);
}

QString describeConfiguration(const Failure &failure)
{
    if (failure.exitCode == exitCannotRun)
        return tr("%1 A shell uses that for a command that it cannot run.").arg(describeExit(failure));
    if (failure.exitCode == exitNoSuchCommand)
        return tr("%1 A shell uses that for a command or library that it cannot find.")
            .arg(describeExit(failure));
    return tr("The %1 could not be started.").arg(placeOf(failure));
}

QString describeStatus(const Failure &failure)
{
    const QString place = placeOf(failure);
    switch (failure.cause) {
    case FailureCause::Image:
        return tr("The image for the %1 could not be pulled before the attempt ended.").arg(place);
    case FailureCause::Deadline:
        return tr("The %1 was stopped at the pod's deadline.").arg(place);
    case FailureCause::Preempted:
        return failure.preemptor.isEmpty()
                   ? tr("The %1 was preempted.").arg(place)
                   : tr("The %1 was preempted to make room for %2.").arg(place, failure.preemptor);
    case FailureCause::NodeLost:
        return tr("The %1 was lost with its node.").arg(place);
    case FailureCause::Evicted:
        return failure.blame == Blame::Job
                   ? tr("The %1 was evicted for passing its own storage limit.").arg(place)
                   : tr("The %1 was evicted.").arg(place);
    case FailureCause::OutOfMemory:
        return tr("The %1 was killed for lack of memory (OOMKilled).").arg(place) +
               (failure.blame == Blame::Job ? QString()
                                            : tr(" It has no memory limit, so the node itself ran out."));
    case FailureCause::GpuFault:
        return tr("The kubelet refused the %1, because it could not give it healthy devices.").arg(place);
    case FailureCause::Configuration:
        return describeConfiguration(failure);
    case FailureCause::Application:
        return describeExit(failure) +
               (failure.isLogRead ? tr(" The end of its log matches no known fault of a GPU or the network.")
                                  : tr(" Its log was not read."));
    default:
        return describeUnexplained(failure);
    }
}

QStringList describeEvidence(const Failure &failure)
{
    const QString stopped =
        failure.pod.isEmpty() ? QString() : tr("The first to stop was the %1.").arg(placeOf(failure));
    switch (failure.basis) {
    case Basis::Queue:
        return {describeEviction(failure),
                failure.preemptor.isEmpty() ? quoted(tr("It"), failure.detail) : QString(), stopped};
    case Basis::Job:
        return {describeVerdict(failure), stopped, quoted(tr("Its kubelet"), failure.detail)};
    case Basis::Node:
        return {describeExit(failure), tr("Within 5 minutes of that, its node showed a GPU fault."),
                failure.detail};
    case Basis::Log:
        return {failure.pod.isEmpty() ? tr("The job failed.") : describeExit(failure),
                failure.detail.isEmpty() ? tr("Its output matches one of your log patterns.")
                                         : tr("Its output shows that %1.").arg(failure.detail)};
    case Basis::None:
        return {tr("The job failed. The version of Batchscope that recorded it kept no diagnosis.")};
    case Basis::Pod:
        break;
    }
    return {describeStatus(failure), quoted(tr("Its status"), failure.detail)};
}

QString describeOthers(const Failure &failure)
{
    if (failure.otherPods == 0 || failure.basis == Basis::Queue || failure.basis == Basis::Job)
        return {};
    QString others = tr("%1 in the same attempt.")
                         .arg(countOf(failure.otherPods, "other pod failed", "other pods failed"));
    if (failure.cause == FailureCause::Communication)
        return failure.unreadLogs == 0   ? tr("%1 No log shows another cause.").arg(others)
               : failure.unreadLogs == 1 ? tr("%1 The cause may be in the log that was not read.").arg(others)
                                         : tr("%1 The cause may be in the %2 logs that were not read.")
                                               .arg(others, formatCount(failure.unreadLogs));
    if (failure.cause == FailureCause::Application && !failure.isLogRead)
        return tr("%1 Without the logs, this one may be their victim.").arg(others);
    return others;
}

} // namespace

QString describe(const Failure &failure)
{
    if (failure.awaitsPods)
        return tr("The job's pods are still loading, and may show the cause.");
    QStringList sentences = describeEvidence(failure) << describeOthers(failure);
    sentences.removeAll(QString());
    return plainLine(sentences.join(u' '));
}

QString describeBlame(Blame blame)
{
    constexpr std::array sentences{
        QT_TR_NOOP("The cause lies with the job."), QT_TR_NOOP("The cause lies with the cluster."),
        QT_TR_NOOP("It is not known whether the cause lies with the job or the cluster.")};
    return tr(sentences.at(size_t(blame)));
}

QString summaryOf(const Failure &failure)
{
    if (failure.awaitsPods)
        return tr("The cause is still loading");
    if (failure.blame == Blame::Unknown)
        return labelOf(failure.cause);
    return (failure.blame == Blame::Job ? tr("%1 (the job's fault)") : tr("%1 (the cluster's fault)"))
        .arg(labelOf(failure.cause));
}

QString explainNoLog(const Failure &failure)
{
    if (failure.pod.isEmpty())
        return tr("No pod of that attempt is left.");
    if (!failure.exitCode || isStartFailure(failure.reason) || failure.reason == u"ContainerStatusUnknown")
        return tr("No container of that pod is known to have failed after it started.");
    return tr("That run's pod or log has been deleted. History keeps the end of a log only while the setting "
              "keepLogTails is on.");
}

QString adviceFor(const Failure &failure)
{
    if (failure.awaitsPods)
        return tr("Wait until the pods have loaded.");
    if (!failure.advice.isEmpty())
        return failure.advice;
    const bool isOwnFault = failure.blame == Blame::Job;
    switch (failure.cause) {
    case FailureCause::Image:
        return isOwnFault ? tr("Correct the image's name or tag.")
                          : tr("Check the image's name, the job's pull secret, and that the node reaches the "
                               "registry.");
    case FailureCause::Deadline:
        return tr("Raise the deadline, or find out why the job took longer than planned.");
    case FailureCause::Preempted:
        return tr("Let the job resume from checkpoints. To protect it, give it a higher priority, or quota "
                  "that is not borrowed.");
    case FailureCause::NodeLost:
        return tr("Run the job again. Check whether the node broke, was shut down, or was taken back by the "
                  "cloud.");
    case FailureCause::Evicted:
        if (failure.reason == u"EvictionByEvictionAPI")
            return tr("Run the job again. This is how a drain or an autoscaler empties a node, and a "
                      "PodDisruptionBudget can hold that off.");
        if (failure.blame == Blame::Unknown)
            return tr("Look at why its pods did not become ready. They may have lacked nodes, an image or a "
                      "volume.");
        return isOwnFault ? tr("Raise its limit of ephemeral storage, or write the data to a volume.")
                          : tr("Run the job again. If a node was short of something, compare what its pods "
                               "use with what they request.");
    case FailureCause::OutOfMemory:
        return isOwnFault ? tr("Raise the container's memory limit, or make it use less, as with fewer data "
                               "loader workers.")
                          : tr("Give the container a memory request and limit, and look at the other pods of "
                               "its node.");
    case FailureCause::GpuFault:
        if (failure.node.isEmpty())
            return tr("That pod has no GPU, so the fault is on a worker's node. Find the failing rank's host "
                      "in the log, and check its health.");
        return tr(
            "Check the node's health, and cordon it if the fault is still there. Then run the job again.");
    case FailureCause::GpuOutOfMemory:
        return tr("Lower the batch size, or use GPUs with more memory.");
    case FailureCause::Configuration:
        return tr("Check the job's command, and the Secrets and ConfigMaps that it names.");
    case FailureCause::Communication:
        return tr("Check the network between its nodes, and whether a rank hung. NCCL_DEBUG=INFO logs more "
                  "on the next run.");
    case FailureCause::Application:
        return isOwnFault ? tr("Tell the job's owner how it ended.")
                          : tr("Look for the end of the job's log, in your log store if the cluster no "
                               "longer gives it.");
    case FailureCause::Unknown:
        break;
    }
    if (failure.reason.startsWith(u"OutOf"))
        return tr("The kubelet had less room than the pod needs. Run the job again, and check that it names "
                  "no node itself.");
    return failure.pod.isEmpty()
               ? tr("Look at the job's events and its operator's log. While Batchscope records, it diagnoses "
                    "pods before they are deleted.")
               : tr("Look at the pod's events, and at the kernel log of its node around that time.");
}

} // namespace batchscope
