#include "models/cluster/requests.h"

#include "models/cluster/accelerators.h"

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

bool resizeIsInfeasible(const JsonValue &status)
{
    return std::ranges::any_of(status["conditions"].items(), [](const JsonValue &condition) {
        return condition["type"].text() == "PodResizePending" && condition["reason"].text() == "Infeasible";
    });
}

struct RequestReader {
    std::string_view device; ///< What counts as `gpus`. Empty for whole accelerators of every vendor.

    void addTo(Resources &sum, const JsonValue &amount) const
    {
        const std::string_view name = amount.key();
        const bool isDevice = device.empty() ? isGpuResource(name) : name == device;
        if (Quantity *total = name == "cpu"      ? &sum.cpu
                              : name == "memory" ? &sum.memory
                              : isDevice         ? &sum.gpus
                                                 : nullptr)
            *total += (isDevice ? amount.deviceCount() : amount.quantity()).value_or(Quantity());
    }

    Resources ofList(const JsonValue &resourceList) const
    {
        Resources sum;
        for (const JsonValue &amount : resourceList.members())
            addTo(sum, amount);
        return sum;
    }

    Resources ofResources(const JsonValue &resources) const
    {
        const JsonValue requests = resources["requests"];
        Resources sum = ofList(requests);
        // The API server copies a limit into a missing request on pods, but not in templates.
        for (const JsonValue &limit : resources["limits"].members()) {
            if (!requests[limit.key()].exists())
                addTo(sum, limit);
        }
        return sum;
    }

    Resources ofRunning(const JsonValue &container, const JsonValue &statuses, bool infeasible) const
    {
        const Resources asked = ofResources(container["resources"]);
        for (const JsonValue &status : statuses.items()) {
            if (status["name"].text() != container["name"].text() || !status["resources"].exists())
                continue;
            const Resources granted =
                larger(ofList(status["resources"]["requests"]), ofList(status["allocatedResources"]));
            return infeasible ? granted : larger(granted, asked);
        }
        return asked;
    }

    Resources ofPod(const JsonValue &spec, const JsonValue &status) const
    {
        const bool infeasible = resizeIsInfeasible(status);
        Resources sidecars;
        Resources startup;
        for (const JsonValue &container : spec["initContainers"].items()) {
            if (container["restartPolicy"].text() == "Always")
                sidecars = sidecars + ofRunning(container, status["initContainerStatuses"], infeasible);
            else
                startup = larger(startup, sidecars + ofResources(container["resources"]));
        }
        Resources running = sidecars;
        for (const JsonValue &container : spec["containers"].items())
            running = running + ofRunning(container, status["containerStatuses"], infeasible);

        Resources total = larger(running, startup);
        const JsonValue podLevel = spec["resources"]["requests"];
        total.cpu = podLevel["cpu"].quantity().value_or(total.cpu);
        total.memory = podLevel["memory"].quantity().value_or(total.memory);
        return total + ofList(spec["overhead"]);
    }
};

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
        const std::optional<Quantity> gpus = amount.deviceCount();
        if (!gpus)
            return std::nullopt;
        sum += *gpus;
    }
    return sum;
}

Resources effectiveRequests(const JsonValue &spec, const JsonValue &status)
{
    return RequestReader().ofPod(spec, status);
}

QMap<QString, qint64> deviceRequests(const JsonValue &spec)
{
    QMap<QString, qint64> counts;
    for (const std::string_view list : {"containers", "initContainers"}) {
        for (const JsonValue &container : spec[list].items()) {
            for (const std::string_view field : {"requests", "limits"}) {
                for (const JsonValue &amount : container["resources"][field].members()) {
                    if (isDeviceResource(amount.key()) && !counts.contains(fromUtf8(amount.key())))
                        counts.insert(fromUtf8(amount.key()),
                                      RequestReader{amount.key()}.ofPod(spec, {}).gpus.units());
                }
            }
        }
    }
    counts.removeIf([](QMap<QString, qint64>::iterator entry) { return entry.value() <= 0; });
    return counts;
}

Resources requestsIn(const JsonValue &resources)
{
    return RequestReader().ofResources(resources);
}

std::optional<double> inBaseUnit(const QString &resource, const std::optional<Quantity> &amount)
{
    if (!amount)
        return std::nullopt;
    return resource == u"cpu" ? amount->roundedToMillis() : amount->roundedToUnits();
}

} // namespace batchscope
