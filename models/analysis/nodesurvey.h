#pragma once

#include "models/analysis/provenance.h"
#include "models/cluster/listing.h"
#include "models/nodes/noderows.h"

namespace batchscope {

/// A cluster's nodes with their load, and the thresholds that it was judged by.
struct NodeSurvey {
    Provenance from;
    Listing<NodeRow> nodes; ///< By name.
    NodeTotals totals;
    LoadThresholds thresholds;
};

} // namespace batchscope
