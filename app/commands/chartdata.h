#pragma once

#include "app/commands/command.h"
#include "models/credentials/contextdirectory.h"
#include "widgets/charts/chart.h"

namespace batchscope {

/// Reads what the charts draw, each thing once: the first context and its history, the fleet, or usage.
/// Returns a figure for each chart. It is null, after a warning, where its data could not be read.
std::vector<FigurePtr> loadFigures(const std::vector<Chart> &charts,
                                   const std::vector<KnownContext> &contexts, const Invocation &invocation,
                                   const Workspace &workspace);

} // namespace batchscope
