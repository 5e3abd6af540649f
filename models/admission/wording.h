#pragma once

#include "models/admission/waiting.h"

/// Puts reasons into whole sentences. Text from the cluster comes out as plain lines.
namespace batchscope {

/// Every reason, then what the scheduler itself says, then what could not be read.
QString describe(const Waiting &waiting);

/// Whether a node is coming, and what its autoscaler says.
QString describe(const NodeProspect &prospect);
/// Only one reason. `scheduler` is the one whose queue the job is in.
QString describe(const Reason &reason, SchedulerId scheduler);

/// For a job that names a queue which will never take it, and that runs regardless.
QString describeRunningUnqueued(const Reason &reason, SchedulerId manager);

} // namespace batchscope
