#pragma once

#include "models/kubeconfig/context.h"
#include "models/support/json.h"

#include <QNetworkProxy>
#include <QNetworkReply>

/// Puts what went wrong on the wire into words.
namespace batchscope {

/// `body` is a Status, or whatever text or HTML a proxy sent.
Error httpFailure(int status, const QByteArray &body, const QByteArray &retryAfter);

Error redirectFailure(const QUrl &target, const Cluster &cluster);
/// The error for a Status object that arrived as a watch event.
Error statusFailure(const JsonValue &status);

Error transportFailure(const QNetworkReply &reply, const QList<QSslError> &tlsErrors, const Cluster &cluster,
                       const QNetworkProxy &proxy);

} // namespace batchscope
