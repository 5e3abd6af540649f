#pragma once

#include "models/cluster/decoders.h"
#include "models/cluster/queuerecords.h"

namespace batchscope::volcano {

QueueEntry decodePodGroup(Decoder &decoder, const JsonValue &object);
QueueRecord decodeQueue(Decoder &decoder, const JsonValue &object);

} // namespace batchscope::volcano
