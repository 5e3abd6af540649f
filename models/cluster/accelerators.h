#pragma once

#include "models/cluster/records.h"

namespace batchscope {

/// Accelerators that are not whole devices.

enum class DeviceKind { Whole, Shared, Mig };
QString keyOf(DeviceKind kind);

/// Whether a resource counts accelerators, or replicas or slices of them.
bool isDeviceResource(std::string_view name);
/// What one unit of the resource is on that node, whose labels tell where its name does not.
DeviceKind deviceKindOf(const QString &resource, const NodeRecord *node);
/// What the pod holds, in whole GPUs: a replica is its share, and a MIG slice its sevenths.
double wholeGpusOf(const PodRecord &pod, const NodeRecord *node);

} // namespace batchscope
