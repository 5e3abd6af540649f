#pragma once

#include "models/cluster/records.h"

namespace batchscope {

/// Whether a resource is a count of whole accelerators.
bool isGpuResource(std::string_view name);

/// In cores, bytes or devices.
std::optional<double> inBaseUnit(const QString &resource, const std::optional<Quantity> &amount);

/// Of a container's `resources`, where a limit stands in for a missing request.
Resources requestsIn(const JsonValue &resources);

/// The accelerators in a map of resources, of whatever vendor. Nothing if one cannot be read.
std::optional<Quantity> gpusIn(const JsonValue &resourceList);

/// What the scheduler sets aside for a pod: containers and sidecars, or the peak during start-up, then
/// pod-level requests and overhead. `status` adds a resize in progress; a template has none.
Resources effectiveRequests(const JsonValue &spec, const JsonValue &status = {});

/// By the same rule, for each accelerator resource apart.
QMap<QString, qint64> deviceRequests(const JsonValue &spec);

} // namespace batchscope
