#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

/// The public format of `report -o json`, which docs/command-line.md describes. Fields may be added,
/// never renamed or removed.
QByteArray reportAsJson(const std::vector<AnalysisPtr> &clusters, Timestamp generatedAt);

} // namespace batchscope
