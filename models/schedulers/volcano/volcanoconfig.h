#pragma once

#include "models/cluster/schedulerconfig.h"
#include "models/support/result.h"

namespace batchscope {

/// Reads the `usage` and `rescheduling` plugins. Keeps nothing of the `metrics` block but whether it can
/// work, since that may hold a password.
Result<LoadPlugins> parseVolcanoConfig(const QByteArray &yaml);

} // namespace batchscope
