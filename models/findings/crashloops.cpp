#include "models/findings/crashloops.h"

#include "models/failures/failurewording.h"
#include "models/support/format.h"

namespace batchscope {

std::optional<Finding> findCrashLoop(const Job &job, const Failure *failure, Timestamp now)
{
    const PodRecord *pod = job.crashingPod;
    if (!pod || job.state != JobState::Restarting)
        return std::nullopt;
    const ContainerTrouble *looping = pod->trouble ? pod->trouble->loopingAt(now) : nullptr;
    const bool backsOff = pod->waiting && pod->waiting->keepsCrashing;
    if (!backsOff && !looping)
        return std::nullopt;
    const QString restarts =
        tr("The container %1 of pod %2 has restarted %3.")
            .arg(plainLine(backsOff ? pod->waiting->container : looping->name), plainLine(pod->name),
                 countOf(backsOff ? pod->waiting->restarts : looping->restarts, "time", "times"));
    return Finding{.kind = FindingKind::CrashLoop,
                   .subject = job.record->qualifiedName(),
                   .message =
                       failure ? tr("%1 Its last failure: %2.").arg(restarts, summaryOf(*failure)) : restarts,
                   .nextStep = failure ? adviceFor(*failure) : tr("Read that container's previous log."),
                   .gpus = job.gpusHeld.value_or(0),
                   .since = pod->started,
                   .job = job.record->uid};
}

} // namespace batchscope
