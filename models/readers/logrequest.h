#pragma once

#include "models/api/request.h"
#include "models/cluster/lognotes.h"

namespace batchscope {

ApiRequest logRequest(const LogSource &source, int lines, bool follows);

/// Adds the missing permission to the message of a Forbidden error. Other errors are returned unchanged.
Error explainLogError(Error error, const QString &namespaceName);
/// An error if the text is the kubelet's notice that it has lost the log, which it sends with a status of
/// success. Otherwise empty.
std::optional<Error> lossToldIn(QByteArrayView log);

/// The containers of the named pod in a PodList. kubectl's default container comes first.
Result<std::vector<LoggingContainer>> containersIn(const JsonValue &list, const QString &pod);

} // namespace batchscope
