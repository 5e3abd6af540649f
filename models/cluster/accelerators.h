#pragma once

#include "models/cluster/records.h"

namespace batchscope {

/// Accelerators that are not whole devices.

enum class DeviceKind { Whole, Shared, Mig };
QString keyOf(DeviceKind kind);

/// What one unit of the resource is on that node, whose labels tell where its name does not.
DeviceKind deviceKindOf(const QString &resource, const NodeRecord *node);
/// The model of its accelerators, as its labels give it. Empty if they do not.
QString gpuModelOf(const NodeRecord &node);
/// What the pod holds, in whole GPUs: a replica is its share, and a MIG slice its sevenths.
double wholeGpusOf(const PodRecord &pod, const NodeRecord *node);

} // namespace batchscope
