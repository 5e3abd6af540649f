#pragma once

#include "models/support/json.h"

namespace batchscope {

struct KueueConfig {
    QStringList frameworks;
    QStringList externalFrameworks; ///< As "Kind.version.group".
    QString origin;                 ///< Where it was read, as a phrase.
};

/// The integrations that the document turns on. An empty document gives Kueue's default.
Result<KueueConfig> parseKueueConfig(const QByteArray &yaml);

} // namespace batchscope
