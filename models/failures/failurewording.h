#pragma once

#include "models/cluster/failure.h"

namespace batchscope {

/// None of these has any text of the job's log.

/// Sentences on what happened, to which pod, and what shows it.
QString describe(const Failure &failure);
/// "The cause lies with the job."
QString describeBlame(Blame blame);
/// "Out of memory (the job's fault)".
QString summaryOf(const Failure &failure);
/// For a failure whose pod cannot be asked for a log.
QString explainNoLog(const Failure &failure);
/// What to do next.
QString adviceFor(const Failure &failure);

} // namespace batchscope
