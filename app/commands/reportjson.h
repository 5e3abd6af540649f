#pragma once

#include "app/commands/command.h"
#include "models/analysis/analysis.h"
#include "models/fleet/fleet.h"

namespace batchscope {

/// Prints the public format of `report -o json`, which docs/command-line.md describes. Fields may be added,
/// but never renamed or removed. `fleet` is null for a single context.
[[nodiscard]] ExitStatus printReportAsJson(const std::vector<AnalysisPtr> &clusters, const Fleet *fleet,
                                           Timestamp generatedAt);

} // namespace batchscope
