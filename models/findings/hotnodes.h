#pragma once

#include "models/cluster/listing.h"
#include "models/findings/finding.h"
#include "models/nodes/noderows.h"

namespace batchscope {

std::vector<Finding> findHotNodes(const Listing<NodeRow> &nodes, const LoadThresholds &thresholds);

} // namespace batchscope
