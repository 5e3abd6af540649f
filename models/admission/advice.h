#pragma once

#include "models/admission/waiting.h"

namespace batchscope {

/// What an operator can do about the reason. Empty if there is nothing to do but wait.
QString adviceFor(const Reason &reason);

/// Like the function above, for one of `waiting`'s reasons. If the reason is a lack of nodes and an
/// autoscaler has asked for a node, the advice is to wait for that node.
QString adviceFor(const Reason &reason, const Waiting &waiting);
/// Whether enough GPUs are free for the pod, though on no single node.
bool isFragmentation(const Reason &reason);

} // namespace batchscope
