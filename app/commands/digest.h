#pragma once

#include "app/commands/command.h"

namespace batchscope {

/// `export digest`.
ExitStatus exportDigest(const Invocation &invocation, const Workspace &workspace);

} // namespace batchscope
