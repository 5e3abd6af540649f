#pragma once

#include "models/admission/waiting.h"

namespace batchscope {

/// What an operator can do about the reason. Empty if there is nothing to do but wait.
QString adviceFor(const Reason &reason);

/// The same for one of a wait's reasons, which a node that is coming may cure.
QString adviceFor(const Reason &reason, const Waiting &waiting);
/// Whether enough GPUs are free for the pod, though on no single node.
bool isFragmentation(const Reason &reason);

} // namespace batchscope
