#pragma once

#include "models/cluster/trends.h"
#include "models/history/historyplace.h"
#include "models/history/usagerows.h"

/// Reads history, whoever writes it.
namespace batchscope {

/// What it knows of the last minutes. Nothing if it cannot be read.
Trends recordedTrends(const HistoryPlace &place, double idlePercent, Timestamp now);

/// The rows of all the cluster's files, without the idle stretches that are shorter than `idleFor`.
Result<UsageRows> recordedUsage(const HistoryPlace &place, TimeRange range, Duration idleFor);

} // namespace batchscope
