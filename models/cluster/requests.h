#pragma once

#include "models/cluster/resourcelist.h"
#include "models/support/json.h"

namespace batchscope {

/// Converts an amount to a number of cores, bytes or devices.
std::optional<double> inBaseUnit(const QString &resource, const std::optional<Quantity> &amount);

/// Reads an amount of the resource. Empty if it cannot be read, or is not a believable number of devices.
std::optional<Quantity> amountOf(const ResourceName &name, const JsonValue &amount);

/// Reads a map from resource names to quantities.
ResourceList resourcesIn(const JsonValue &map);

/// Reads the requests in a container's `resources`. A limit stands in for a missing request.
ResourceList requestsIn(const JsonValue &resources);

/// A pod's requests in parts, for an operator that changes or adds a container before it makes the pod.
struct RequestParts {
    ResourceList running; ///< Containers and sidecars.
    ResourceList startup; ///< The peak while init containers run.
    ResourceList podLevel;
    ResourceList overhead;

    /// `status` lets a resize that is in progress be counted. Leave it out for a template.
    static RequestParts of(const JsonValue &spec, const JsonValue &status = {});
    ResourceList total() const;
};

/// What the scheduler sets aside for a pod. That is the sum of its containers and sidecars, or the peak
/// during start-up if that is higher. Pod-level requests replace that amount, and overhead is added.
ResourceList effectiveRequests(const JsonValue &spec, const JsonValue &status = {});

} // namespace batchscope
