#include "models/readers/logrequest.h"

#include "models/api/resource.h"

namespace batchscope {

using namespace Qt::StringLiterals;

ApiRequest logRequest(const LogSource &source, int lines, bool follows)
{
    // limitBytes is never used, since it counts from the start of the tail and so cuts off the error.
    ApiRequest request{
        .path = Resource{{}, u"pods"_s, u"v1"_s}.path(source.namespaceName) + u'/' +
                encodeSegment(source.pod) + u"/log"_s,
        .query = {{u"container"_s, source.container}, {u"tailLines"_s, QString::number(lines)}},
        .kind = RequestKind::Log,
        .accept = "application/json, */*",
        .answerWithin = 10s,
        .longestSilence = follows ? Duration(24h) : 10s};
    if (source.isPrevious)
        request.query.append({u"previous"_s, u"true"_s});
    if (follows)
        request.query.append({u"follow"_s, u"true"_s});
    return request;
}

Error explainLogError(Error error, const QString &namespaceName)
{
    if (error.kind == ErrorKind::Forbidden)
        error.message =
            tr("It takes a role that allows get on pods/log in %1, such as optional-logs-role.yaml. %2")
                .arg(namespaceName, error.message);
    return error;
}

std::optional<Error> lossToldIn(QByteArrayView log)
{
    const bool isOneLine = !log.trimmed().contains('\n');
    if (isOneLine && (log.startsWith("unable to retrieve container logs for") ||
                      log.startsWith("failed to try resolving symlinks in path")))
        return Error{ErrorKind::NotFound, tr("The kubelet no longer has the log.")};
    return std::nullopt;
}

Result<std::vector<LoggingContainer>> containersIn(const JsonValue &list, const QString &pod)
{
    const std::vector<JsonValue> items = list["items"].items();
    const auto found =
        std::ranges::find(items, pod, [](const JsonValue &one) { return one["metadata"]["name"].string(); });
    if (found == items.end())
        return fail(ErrorKind::NotFound, tr("The pod has been deleted, and its logs with it."));

    std::vector<LoggingContainer> containers;
    for (const auto &[specs, statuses] : {std::pair("containers", "containerStatuses"),
                                          {"initContainers", "initContainerStatuses"},
                                          {"ephemeralContainers", "ephemeralContainerStatuses"}}) {
        for (const JsonValue &spec : (*found)["spec"][specs].items()) {
            const auto hasRunBefore = [&](const JsonValue &status) {
                return status["name"].text() == spec["name"].text() &&
                       status["lastState"]["terminated"].exists();
            };
            containers.push_back({spec["name"].string(),
                                  std::ranges::any_of((*found)["status"][statuses].items(), hasRunBefore)});
        }
    }
    const QString usual =
        (*found)["metadata"]["annotations"]["kubectl.kubernetes.io/default-container"].string();
    std::ranges::stable_partition(containers, [&](const LoggingContainer &one) { return one.name == usual; });
    return containers;
}

} // namespace batchscope
