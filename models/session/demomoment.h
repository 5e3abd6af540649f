#pragma once

#include "models/moments/pastanalysis.h"
#include "models/session/workspace.h"

namespace batchscope {

/// Makes a past moment for the demo, which has no history file. It reads a copy of the cluster that stands
/// still at `at`, and keeps what history would keep. It blocks until that is done.
Result<RecordedMoment> simulateDemoMoment(const Workspace &workspace, const QString &context, Timestamp at,
                                          Timestamp now);

} // namespace batchscope
