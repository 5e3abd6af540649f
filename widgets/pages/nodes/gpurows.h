#pragma once

#include "models/nodes/nodedetail.h"
#include "models/nodes/noderows.h"
#include "widgets/kit/twolinelist.h"

namespace batchscope {

/// Returns the rows of the GPUs section of a node's detail: each card with its reading, followed by its
/// tenants if the card is shared. `detail` is empty until it has been fetched.
std::vector<TwoLineList::Row> gpuRows(const NodeRow &node, const std::optional<NodeDetail> &detail);

} // namespace batchscope
