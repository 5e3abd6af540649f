#pragma once

#include "app/commands/command.h"
#include "models/analysis/analysis.h"
#include "widgets/figures/figure.h"

namespace batchscope {

/// Reads what the figures draw, each thing once: a cluster, its history, the fleet, or usage.
/// Returns an analysis for each figure. Failures have been warned of.
std::optional<std::vector<AnalysisPtr>> readForFigures(const std::vector<Figure *> &figures,
                                                       const Invocation &invocation,
                                                       const Workspace &workspace);

} // namespace batchscope
