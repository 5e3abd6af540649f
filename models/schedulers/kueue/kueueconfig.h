#pragma once

#include "models/cluster/schedulerconfig.h"
#include "models/support/result.h"

namespace batchscope {

/// The integrations that the document turns on. An empty document gives Kueue's default.
Result<Integrations> parseKueueConfig(const QByteArray &yaml);

} // namespace batchscope
