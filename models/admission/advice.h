#pragma once

#include "models/admission/waiting.h"

namespace batchscope {

/// What an operator can do about the reason. Empty if there is nothing to do but wait.
QString adviceFor(const Reason &reason);

/// Whether enough GPUs are free for the pod, though on no single node.
bool isFragmentation(const Reason &reason);

} // namespace batchscope
