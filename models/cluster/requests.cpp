#include "models/cluster/requests.h"

#include <algorithm>

namespace batchscope {

namespace {

bool resizeIsInfeasible(const JsonValue &status)
{
    return std::ranges::any_of(status["conditions"].items(), [](const JsonValue &condition) {
        return condition["type"].text() == "PodResizePending" && condition["reason"].text() == "Infeasible";
    });
}

void addMember(ResourceList &sum, const JsonValue &amount)
{
    const ResourceName name(amount.key());
    sum.add(name, amountOf(name, amount).value_or(Quantity()));
}

ResourceList requestsOfRunning(const JsonValue &container, const JsonValue &statuses, bool isInfeasible)
{
    ResourceList asked = requestsIn(container["resources"]);
    for (const JsonValue &status : statuses.items()) {
        if (status["name"].text() != container["name"].text() || !status["resources"].exists())
            continue;
        ResourceList granted = resourcesIn(status["resources"]["requests"]);
        granted.raiseTo(resourcesIn(status["allocatedResources"]));
        for (const auto &[name, amount] : asked) {
            // Only CPU and memory can be resized.
            const bool isRefused =
                isInfeasible && (name == ResourceName::cpu() || name == ResourceName::memory());
            if (!isRefused && amount > granted[name])
                granted.set(name, amount);
        }
        return granted;
    }
    return asked;
}

} // namespace

std::optional<Quantity> amountOf(const ResourceName &name, const JsonValue &amount)
{
    return name.isDevice() ? amount.deviceCount() : amount.quantity();
}

ResourceList resourcesIn(const JsonValue &map)
{
    ResourceList sum;
    for (const JsonValue &amount : map.members())
        addMember(sum, amount);
    return sum;
}

ResourceList requestsIn(const JsonValue &resources)
{
    const JsonValue requests = resources["requests"];
    ResourceList sum = resourcesIn(requests);
    // The API server copies a limit into a missing request on pods, but not in templates.
    for (const JsonValue &limit : resources["limits"].members()) {
        if (!requests[limit.key()].exists())
            addMember(sum, limit);
    }
    return sum;
}

RequestParts RequestParts::of(const JsonValue &spec, const JsonValue &status)
{
    const bool isInfeasible = resizeIsInfeasible(status);
    RequestParts parts{.overhead = resourcesIn(spec["overhead"])};
    for (const JsonValue &container : spec["initContainers"].items()) {
        if (container["restartPolicy"].text() == "Always")
            parts.running += requestsOfRunning(container, status["initContainerStatuses"], isInfeasible);
        else
            parts.startup.raiseTo(parts.running + requestsIn(container["resources"]));
    }
    for (const JsonValue &container : spec["containers"].items())
        parts.running += requestsOfRunning(container, status["containerStatuses"], isInfeasible);

    // A pod-level limit stands in only for a resource that no container asks for.
    for (const auto &[name, limit] : resourcesIn(spec["resources"]["limits"])) {
        if (!parts.running.lists(name) && !parts.startup.lists(name))
            parts.podLevel.set(name, limit);
    }
    parts.podLevel.overlay(resourcesIn(spec["resources"]["requests"]));
    return parts;
}

ResourceList RequestParts::total() const
{
    ResourceList sum = running;
    sum.raiseTo(startup);
    sum.overlay(podLevel);
    return sum += overhead;
}

ResourceList effectiveRequests(const JsonValue &spec, const JsonValue &status)
{
    return RequestParts::of(spec, status).total();
}

std::optional<double> inBaseUnit(const QString &resource, const std::optional<Quantity> &amount)
{
    if (!amount)
        return std::nullopt;
    // KAI hands out fractions of a GPU.
    const bool hasFractions = resource == u"cpu" || resource == u"nvidia.com/gpu";
    return hasFractions ? amount->roundedToMillis() : amount->roundedToUnits();
}

} // namespace batchscope
