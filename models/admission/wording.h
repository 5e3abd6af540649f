#pragma once

#include "models/admission/waiting.h"

namespace batchscope {

/// One sentence on what the job asks for, what is free, and what blocks it.
QString describe(const Waiting &waiting);

/// A sentence on only one of its reasons, as a finding gives it.
QString describe(const Reason &reason, const Waiting &waiting);

/// For a job that names a queue which will never take it, and that runs regardless.
QString describeRunningUnqueued(const Reason &reason, SchedulerId manager, std::optional<qint64> gpusAsked);

/// "Asks for 8 GPUs", which opens each of these sentences.
QString describeAsking(std::optional<qint64> gpus);

} // namespace batchscope
