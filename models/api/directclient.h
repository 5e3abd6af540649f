#pragma once

#include "models/api/request.h"
#include "models/kubeconfig/context.h"

/// Servers that are not a cluster's API, such as a /metrics URL or a Prometheus. They are read through an
/// ApiClient of their own, so that no context's credential can reach them.
namespace batchscope {

/// Refuses a URL with a password in it, which would be stored in the settings.
Result<QUrl> parseDirectUrl(const QString &text);

/// A context for the URL's server, which trusts the system's root certificates and has no credential.
Context directContext(const QUrl &url);

/// Asks for a /metrics page in either text format.
ApiRequest metricsRequest(const QString &path);
ApiRequest metricsRequest(const QUrl &url);

} // namespace batchscope
