#pragma once

#include "models/moments/pastanalysis.h"
#include "models/session/workspace.h"

namespace batchscope {

/// The demo has no history file. This reads a copy of its cluster that stands still at that time, and keeps
/// of it what history would. It blocks meanwhile.
Result<RecordedMoment> simulateDemoMoment(const Workspace &workspace, const QString &context, Timestamp at,
                                          Timestamp now);

} // namespace batchscope
