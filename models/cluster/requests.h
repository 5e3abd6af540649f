#pragma once

#include "models/cluster/records.h"

namespace batchscope {

/// Whether a resource is a count of whole accelerators.
bool isGpuResource(std::string_view name);

/// The accelerators in a map of resources, of whatever vendor. Nothing if one cannot be read.
std::optional<Quantity> gpusIn(const JsonValue &resourceList);

/// What the scheduler sets aside for a pod: containers and sidecars, or the peak during start-up, then
/// pod-level requests and overhead. `status` adds a resize in progress; a template has none.
Resources effectiveRequests(const JsonValue &spec, const JsonValue &status = {});

} // namespace batchscope
