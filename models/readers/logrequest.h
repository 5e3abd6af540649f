#pragma once

#include "models/api/request.h"
#include "models/cluster/lognotes.h"

namespace batchscope {

ApiRequest logRequest(const LogSource &source, int lines, bool follows);

/// Names the permission that a refusal is about.
Error explainLogError(Error error, const QString &namespaceName);
/// A kubelet that has lost a log answers with success, and says so in the log's place.
std::optional<Error> lossToldIn(QByteArrayView log);

/// The containers of the pod of that name in a PodList, with the one that kubectl would choose first.
Result<std::vector<LoggingContainer>> containersIn(const JsonValue &list, const QString &pod);

} // namespace batchscope
