#pragma once

#include "models/admission/waiting.h"

/// Puts reasons into whole sentences. Text from the cluster comes out as plain lines.
namespace batchscope {

/// Describes every reason, then what the scheduler itself says, then what could not be read.
QString describe(const Waiting &waiting);

/// Whether a node is coming, and what its autoscaler says.
QString describe(const NodeProspect &prospect);
/// Describes a single reason. `scheduler` owns the queue that the job is in.
QString describe(const Reason &reason, SchedulerId scheduler);

/// Describes a job that runs although the queue that it names will never take it.
QString describeRunningUnqueued(const Reason &reason, SchedulerId manager);

} // namespace batchscope
