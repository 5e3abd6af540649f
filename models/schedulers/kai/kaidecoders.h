#pragma once

#include "models/cluster/decoders.h"
#include "models/cluster/queuerecords.h"

namespace batchscope::kai {

/// The entry's state comes from the PodGroup's last condition, which may be out of date. `settle` corrects it
/// from the pods.
QueueEntry decodePodGroup(Decoder &decoder, const JsonValue &object);
QueueRecord decodeQueue(Decoder &decoder, const JsonValue &object);

QString queueLabelOf(const JsonValue &object);
/// The gang that the pod names. Null for a pod of another scheduler.
std::shared_ptr<const PodGang> gangOf(const JsonValue &pod);

} // namespace batchscope::kai
