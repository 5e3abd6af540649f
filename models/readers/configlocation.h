#pragma once

#include "models/support/json.h"
#include "models/support/result.h"

namespace batchscope {

/// Where a Deployment reads its configuration.
struct ConfigLocation {
    QString namespaceName;
    QString deployment;
    QString configMap; ///< Empty when it runs on its built-in defaults.
    QString key;

    QString path() const;
};

/// Follows the flag that names the file through the volume mounts of the container "manager", or else the
/// first.
Result<ConfigLocation> locateConfig(const JsonValue &deployment, const QString &flag);
/// The tag of that container's image, else the Deployment's version label.
QString versionOf(const JsonValue &deployment);

} // namespace batchscope
