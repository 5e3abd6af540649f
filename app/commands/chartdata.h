#pragma once

#include "app/commands/command.h"
#include "models/credentials/contextdirectory.h"
#include "widgets/charts/chart.h"

namespace batchscope {

/// Reads the data that the charts need, and returns a figure for each chart. The first context and the fleet
/// are each read at most once. A figure is null, after a warning, if its data could not be read.
std::vector<FigurePtr> loadFigures(const std::vector<Chart> &charts,
                                   const std::vector<KnownContext> &contexts, const Invocation &invocation,
                                   const Workspace &workspace);

} // namespace batchscope
