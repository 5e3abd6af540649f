#pragma once

#include "models/cluster/resourcelist.h"
#include "models/support/json.h"

namespace batchscope {

/// In cores, bytes or devices.
std::optional<double> inBaseUnit(const QString &resource, const std::optional<Quantity> &amount);

/// Nothing if it cannot be read, or is not a believable number of devices.
std::optional<Quantity> amountOf(const ResourceName &name, const JsonValue &amount);

/// Of a map from resources' names to quantities.
ResourceList resourcesIn(const JsonValue &map);

/// Of a container's `resources`, where a limit stands in for a missing request.
ResourceList requestsIn(const JsonValue &resources);

/// A pod's requests in parts, for an operator that changes or adds a container before it makes the pod.
struct RequestParts {
    ResourceList running; ///< Containers and sidecars.
    ResourceList startup; ///< The peak while init containers run.
    ResourceList podLevel;
    ResourceList overhead;

    /// `status` adds a resize in progress. A template has none.
    static RequestParts of(const JsonValue &spec, const JsonValue &status = {});
    ResourceList total() const;
};

/// What the scheduler sets aside for a pod: containers and sidecars, or the peak during start-up, then
/// pod-level requests and overhead.
ResourceList effectiveRequests(const JsonValue &spec, const JsonValue &status = {});

} // namespace batchscope
