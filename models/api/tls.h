#pragma once

#include "models/credentials/execplugin.h"

#include <QSslConfiguration>

namespace batchscope {

/// Makes the TLS settings for a cluster: the trusted certificates, and the client certificate if the
/// credential has one.
Result<QSslConfiguration> makeTlsConfiguration(const Cluster &cluster, const Credential &credential);

} // namespace batchscope
