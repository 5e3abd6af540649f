#pragma once

#include "models/cluster/schedulerconfig.h"
#include "models/support/result.h"

#include <QUrl>

namespace batchscope {

constexpr qint64 stockOvercommitPercent = 120;

struct VolcanoConfig {
    LoadPlugins loadPlugins;
    QuotaRules quotaRules;
    QUrl metricsAddress; ///< Without any user, password or query.
    /// The configuration has the form of Volcano 1.8.1 and before, which read other Prometheus series.
    bool isOlder = false;
};

/// Reads the plugins for load and for queues. The `metrics` block may hold a password, which is not kept.
Result<VolcanoConfig> parseVolcanoConfig(const QByteArray &yaml);

} // namespace batchscope
