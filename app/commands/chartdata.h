#pragma once

#include "app/commands/command.h"
#include "models/analysis/analysis.h"
#include "models/credentials/contextdirectory.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// Reads what the figures draw, each thing once: the first context and its history, the fleet, or usage.
/// Returns an analysis for each figure; null, with a warning, where that could not be read.
std::vector<AnalysisPtr> readForFigures(const std::vector<Figure *> &figures,
                                        const std::vector<KnownContext> &contexts,
                                        const Invocation &invocation, const Workspace &workspace);

} // namespace batchscope
