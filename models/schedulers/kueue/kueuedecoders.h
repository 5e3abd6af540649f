#pragma once

#include "models/cluster/decoders.h"
#include "models/cluster/queuerecords.h"

namespace batchscope::kueue {

QueueEntry decodeWorkload(Decoder &decoder, const JsonValue &object);
/// A LocalQueue, ClusterQueue or Cohort.
QueueRecord decodeQueue(Decoder &decoder, const JsonValue &object);
FlavorRecord decodeFlavor(Decoder &decoder, const JsonValue &object);
AdmissionCheckRecord decodeAdmissionCheck(Decoder &decoder, const JsonValue &object);

QString queueLabelOf(const JsonValue &job);
MultiKueueRole roleOf(const JsonValue &job);
/// Null for a pod that has none of Kueue's labels.
std::shared_ptr<const PodQueueing> queueingOf(const JsonValue &pod);

} // namespace batchscope::kueue
