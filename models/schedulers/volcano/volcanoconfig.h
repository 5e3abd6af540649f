#pragma once

#include "models/cluster/schedulerconfig.h"
#include "models/support/result.h"

namespace batchscope {

constexpr qint64 stockOvercommitPercent = 120;

struct VolcanoConfig {
    LoadPlugins loadPlugins;
    QuotaRules quotaRules;
};

/// Reads the plugins for load and for queues. Keeps nothing of the `metrics` block but whether it can work,
/// since that may hold a password.
Result<VolcanoConfig> parseVolcanoConfig(const QByteArray &yaml);

} // namespace batchscope
