#pragma once

#include "models/nodes/nodedetail.h"
#include "models/nodes/noderows.h"
#include "widgets/kit/twolinelist.h"

namespace batchscope {

/// A node's GPUs for its detail: each card with its reading, and the tenants of one that is shared.
/// `detail` is empty until it has been fetched.
std::vector<TwoLineList::Row> gpuRows(const NodeRow &node, const std::optional<NodeDetail> &detail);

} // namespace batchscope
