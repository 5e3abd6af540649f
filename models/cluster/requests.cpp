#include "models/cluster/requests.h"

namespace batchscope {
namespace {

using namespace std::string_view_literals;

constexpr std::array gpuResources{"nvidia.com/gpu"sv,       "amd.com/gpu"sv,     "google.com/tpu"sv,
                                  "huawei.com/Ascend910"sv, "habana.ai/gaudi"sv, "aws.amazon.com/neuron"sv,
                                  "gpu.intel.com/i915"sv,   "gpu.intel.com/xe"sv};

Resources operator+(const Resources &left, const Resources &right)
{
    return {left.cpu + right.cpu, left.memory + right.memory, left.gpus + right.gpus};
}

Resources larger(const Resources &left, const Resources &right)
{
    return {std::max(left.cpu, right.cpu), std::max(left.memory, right.memory),
            std::max(left.gpus, right.gpus)};
}

void addTo(Resources &sum, const JsonValue &amount)
{
    const std::string_view name = amount.key();
    Quantity *total = name == "cpu"         ? &sum.cpu
                      : name == "memory"    ? &sum.memory
                      : isGpuResource(name) ? &sum.gpus
                                            : nullptr;
    if (total)
        *total += amount.quantity().value_or(Quantity());
}

Resources readList(const JsonValue &resourceList)
{
    Resources sum;
    for (const JsonValue &amount : resourceList.members())
        addTo(sum, amount);
    return sum;
}

Resources specRequests(const JsonValue &container)
{
    return requestsIn(container["resources"]);
}

bool resizeIsInfeasible(const JsonValue &status)
{
    return std::ranges::any_of(status["conditions"].items(), [](const JsonValue &condition) {
        return condition["type"].text() == "PodResizePending" && condition["reason"].text() == "Infeasible";
    });
}

Resources runningRequests(const JsonValue &container, const JsonValue &statuses, bool infeasible)
{
    for (const JsonValue &status : statuses.items()) {
        if (status["name"].text() != container["name"].text() || !status["resources"].exists())
            continue;
        const Resources granted =
            larger(readList(status["resources"]["requests"]), readList(status["allocatedResources"]));
        return infeasible ? granted : larger(granted, specRequests(container));
    }
    return specRequests(container);
}

} // namespace

bool isGpuResource(std::string_view name)
{
    return std::ranges::find(gpuResources, name) != gpuResources.end();
}

std::optional<Quantity> gpusIn(const JsonValue &resourceList)
{
    Quantity sum;
    for (const JsonValue &amount : resourceList.members()) {
        if (!isGpuResource(amount.key()))
            continue;
        const std::optional<Quantity> gpus = amount.quantity();
        if (!gpus)
            return std::nullopt;
        sum += *gpus;
    }
    return sum;
}

Resources effectiveRequests(const JsonValue &spec, const JsonValue &status)
{
    const bool infeasible = resizeIsInfeasible(status);
    Resources sidecars;
    Resources startup;
    for (const JsonValue &container : spec["initContainers"].items()) {
        if (container["restartPolicy"].text() == "Always")
            sidecars = sidecars + runningRequests(container, status["initContainerStatuses"], infeasible);
        else
            startup = larger(startup, sidecars + specRequests(container));
    }
    Resources running = sidecars;
    for (const JsonValue &container : spec["containers"].items())
        running = running + runningRequests(container, status["containerStatuses"], infeasible);

    Resources total = larger(running, startup);
    const JsonValue podLevel = spec["resources"]["requests"];
    total.cpu = podLevel["cpu"].quantity().value_or(total.cpu);
    total.memory = podLevel["memory"].quantity().value_or(total.memory);
    return total + readList(spec["overhead"]);
}

Resources requestsIn(const JsonValue &resources)
{
    const JsonValue requests = resources["requests"];
    Resources sum = readList(requests);
    // The API server copies a limit into a missing request on pods, but not in templates.
    for (const JsonValue &limit : resources["limits"].members()) {
        if (!requests[limit.key()].exists())
            addTo(sum, limit);
    }
    return sum;
}

std::optional<double> inBaseUnit(const QString &resource, const std::optional<Quantity> &amount)
{
    if (!amount)
        return std::nullopt;
    return resource == u"cpu" ? double(amount->millis()) / 1000 : double(amount->units());
}

} // namespace batchscope
