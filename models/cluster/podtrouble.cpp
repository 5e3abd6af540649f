#include "models/cluster/podtrouble.h"

#include "models/cluster/failure.h"
#include "models/cluster/jobrules.h"
#include "models/support/limits.h"
#include "models/support/logtext.h"

#include <QRegularExpression>

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

/// Empty for a time in 1970, which is how a container that never started is dated.
std::optional<Timestamp> realTime(const JsonValue &value)
{
    const std::optional<Timestamp> time = value.time();
    return time > Timestamp(std::chrono::years(1)) ? time : std::nullopt;
}

bool isImageReason(QAnyStringView reason)
{
    return reason == u"ErrImagePull" || reason == u"ImagePullBackOff" || reason == u"InvalidImageName" ||
           reason == u"ErrImageNeverPull";
}

std::optional<ContainerTrouble> readContainerTrouble(const JsonValue &status, const LogPatterns &patterns)
{
    const JsonValue state = status["state"];
    if (const JsonValue waiting = state["waiting"]; waiting.exists()) {
        const QString reason = waiting["reason"].string();
        if (isImageReason(reason) || reason == u"CreateContainerConfigError")
            return ContainerTrouble{.reason = reason,
                                    .message =
                                        plainLine(waiting["message"].string(), limits::quotedCharacters)};
    }

    const bool isPrevious = !state["terminated"].exists();
    const JsonValue end = (isPrevious ? status["lastState"] : state)["terminated"];
    const qint64 exitCode = end["exitCode"].integer().value_or(0);
    if (exitCode == 0 && end["reason"].text() != "OOMKilled")
        return std::nullopt;

    ContainerTrouble trouble{.isPreviousRun = isPrevious,
                             .restarts = status["restartCount"].integer().value_or(0),
                             .runsAgainSince = realTime(state["running"]["startedAt"]),
                             .exitCode = exitCode,
                             .reason = end["reason"].string(),
                             .output = QuotedOutput::of(end["message"].text(), patterns),
                             .started = realTime(end["startedAt"]),
                             .finished = realTime(end["finishedAt"])};
    // A container that never ran has printed nothing, so these words are the runtime's.
    // Some versions of runc go on to quote a variable's value, which may be a secret.
    static const QRegularExpression variable(u"(?<=environment variable).*"_s);
    if (isStartFailure(trouble.reason))
        trouble.message = plainLine(end["message"].string(), limits::quotedCharacters).remove(variable);
    if (isStartFailure(trouble.reason) || trouble.reason == u"ContainerStatusUnknown")
        trouble.output.lastLine.clear();
    return trouble;
}

void addContainerTroubles(PodTrouble &trouble, const JsonValue &pod, bool areInit,
                          const LogPatterns &patterns)
{
    for (const JsonValue &status :
         pod["status"][areInit ? "initContainerStatuses" : "containerStatuses"].items()) {
        std::optional<ContainerTrouble> container = readContainerTrouble(status, patterns);
        if (!container)
            continue;
        container->name = status["name"].string();
        container->hasMemoryLimit = pod["spec"]["resources"]["limits"]["memory"].exists();
        for (const JsonValue &spec : pod["spec"][areInit ? "initContainers" : "containers"].items()) {
            if (spec["name"].text() != status["name"].text())
                continue;
            container->isSidecar = areInit && spec["restartPolicy"].text() == "Always";
            container->hasMemoryLimit |= spec["resources"]["limits"]["memory"].exists();
        }
        trouble.containers.push_back(*std::move(container));
    }
}

} // namespace

QuotedOutput QuotedOutput::of(std::string_view text, const LogPatterns &patterns)
{
    const QString log = plainLog(text);
    const std::optional<LogClue> clue = patterns.find(log);
    return {plainLine(lastLinesOf(log, 1).value(0), limits::quotedCharacters),
            clue ? std::make_shared<const LogClue>(*clue) : nullptr};
}

bool ContainerTrouble::lacksImage() const
{
    return !exitCode && isImageReason(reason);
}

const ContainerTrouble *PodTrouble::loopingAt(Timestamp now) const
{
    const auto found = std::ranges::find_if(containers, [now](const ContainerTrouble &one) {
        return one.restarts >= 3 && std::max(one.finished, one.runsAgainSince) > now - 10min;
    });
    return found == containers.end() ? nullptr : &*found;
}

std::optional<PodTrouble> PodTrouble::read(const JsonValue &pod, const LogPatterns &patterns)
{
    const JsonValue status = pod["status"];
    PodTrouble trouble;
    addContainerTroubles(trouble, pod, true, patterns);
    addContainerTroubles(trouble, pod, false, patterns);
    const JsonValue disruption = trueCondition(pod, "DisruptionTarget");
    if (trouble.containers.empty() && !disruption.exists() && status["phase"].text() != "Failed" &&
        status["reason"].text() != "NodeLost")
        return std::nullopt;

    trouble.reason = status["reason"].string();
    trouble.message = plainLine(status["message"].string(), limits::quotedCharacters);
    if (disruption.exists()) {
        trouble.disruption =
            disruption["reason"].text().empty() ? disruption["type"].string() : disruption["reason"].string();
        trouble.disruptionMessage = plainLine(disruption["message"].string(), limits::quotedCharacters);
        trouble.disruptedAt = disruption["lastTransitionTime"].time();
    }
    // The deletion timestamp is the end of the grace period, so subtract that period.
    if (const std::optional<Timestamp> due = pod["metadata"]["deletionTimestamp"].time())
        trouble.deletedAt = *due - 1s * smallCount(pod["metadata"]["deletionGracePeriodSeconds"]).value_or(0);
    for (const JsonValue &condition : status["conditions"].items())
        trouble.lastChange = std::max(trouble.lastChange, realTime(condition["lastTransitionTime"]));
    for (const JsonValue &container : status["containerStatuses"].items())
        trouble.runningSince =
            std::max(trouble.runningSince, realTime(container["state"]["running"]["startedAt"]));
    return trouble;
}

} // namespace batchscope
