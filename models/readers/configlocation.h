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

/// Finds the ConfigMap behind the file that `flag` names, through the container's volume mounts. It looks at
/// the container "manager", or else at the first container.
Result<ConfigLocation> locateConfig(const JsonValue &deployment, const QString &flag);
/// The image tag of the container "manager", or else of the first container. Without a tag, it is the
/// Deployment's version label.
QString versionOf(const JsonValue &deployment);

} // namespace batchscope
