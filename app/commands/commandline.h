#pragma once

#include "app/commands/command.h"

namespace batchscope {

/// Parses the arguments, makes the kind of application that the command needs, and runs it.
ExitStatus runCommandLine(int argc, char **argv);

} // namespace batchscope
