#pragma once

#include "models/support/json.h"

namespace batchscope {

struct KueueConfig {
    QStringList frameworks;
    QStringList externalFrameworks; ///< As "Kind.version.group".
    QString origin;                 ///< Where it was read, as a phrase.
};

/// Where a Kueue Deployment reads its configuration.
struct KueueConfigLocation {
    QString namespaceName;
    QString deployment;
    QString configMap; ///< Empty when it runs on its built-in defaults.
    QString key;
};

/// Follows the manager's --config flag through its volume mounts.
Result<KueueConfigLocation> locateKueueConfig(const JsonValue &deployment);

/// The integrations that the document turns on. An empty document gives Kueue's default.
Result<KueueConfig> parseKueueConfig(const QByteArray &yaml);

} // namespace batchscope
