#pragma once

#include "models/kubeconfig/context.h"

#include <QNetworkProxy>
#include <QProcessEnvironment>

namespace batchscope {

/// The cluster's proxy-url, else what HTTPS_PROXY, HTTP_PROXY and NO_PROXY say, by Go's rules.
Result<QNetworkProxy> chooseProxy(const Cluster &cluster, const QProcessEnvironment &environment);

} // namespace batchscope
