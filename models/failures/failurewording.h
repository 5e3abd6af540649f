#pragma once

#include "models/cluster/failure.h"

namespace batchscope {

/// Puts a Failure into words. None of these functions quotes the job's log.

/// Sentences on what happened, to which pod, and what shows it.
QString describe(const Failure &failure);
/// "The cause lies with the job."
QString describeBlame(Blame blame);
/// "Out of memory (the job's fault)".
QString summaryOf(const Failure &failure);
/// Says why there is no log to show, for a failure whose pod cannot be asked for one.
QString explainNoLog(const Failure &failure);
/// What to do next.
QString adviceFor(const Failure &failure);

} // namespace batchscope
