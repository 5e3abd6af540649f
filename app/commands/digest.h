#pragma once

#include "app/commands/command.h"

namespace batchscope {

/// Runs `export digest`, which writes a digest to the HTML or PDF file that --file names.
ExitStatus exportDigest(const Invocation &invocation, const Workspace &workspace);

} // namespace batchscope
