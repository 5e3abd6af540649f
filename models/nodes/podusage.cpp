#include "models/nodes/podusage.h"

namespace batchscope {

void PodUsage::add(const JsonValue &answer)
{
    for (const JsonValue &item : answer["items"].exists() ? answer["items"].items() : std::vector{answer}) {
        LoadWindow::Load sum;
        const std::vector<JsonValue> containers = item["containers"].items();
        bool known = !containers.empty();
        for (const JsonValue &container : containers) {
            const std::optional<Quantity> cpu = container["usage"]["cpu"].quantity();
            const std::optional<Quantity> memory = container["usage"]["memory"].quantity();
            known &= cpu >= Quantity() && memory >= Quantity();
            sum.cores += cpu.value_or(Quantity()).approximately();
            sum.bytes += memory.value_or(Quantity()).approximately();
        }
        if (known)
            pods.insert(item["metadata"]["namespace"].string() + u'/' + item["metadata"]["name"].string(),
                        sum);
    }
}

std::optional<LoadWindow::Load> PodUsage::of(const PodRecord &pod) const
{
    const auto found = pods.constFind(pod.qualifiedName());
    return found == pods.cend() ? std::nullopt : std::optional(*found);
}

} // namespace batchscope
