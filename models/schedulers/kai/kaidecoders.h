#pragma once

#include "models/cluster/decoders.h"
#include "models/cluster/queuerecords.h"

namespace batchscope::kai {

/// Its state is only what its last condition says, which may be out of date.
QueueEntry decodePodGroup(Decoder &decoder, const JsonValue &object);
QueueRecord decodeQueue(Decoder &decoder, const JsonValue &object);

QString queueLabelOf(const JsonValue &object);
/// Null for a pod of another scheduler.
std::shared_ptr<const PodGang> gangOf(const JsonValue &pod);

} // namespace batchscope::kai
