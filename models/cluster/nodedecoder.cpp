// How a Decoder reads nodes.

#include "models/cluster/accelerators.h"
#include "models/cluster/decoders.h"
#include "models/cluster/requests.h"

#include <QRegularExpression>

namespace batchscope {
namespace {

using namespace std::string_view_literals;

constexpr std::array poolLabels{"karpenter.sh/nodepool"sv, "cloud.google.com/gke-nodepool"sv,
                                "eks.amazonaws.com/nodegroup"sv, "kubernetes.azure.com/agentpool"sv,
                                "node.kubernetes.io/instance-type"sv};

/// The kubelet counts an unhealthy device in its capacity, and leaves it out of what it offers.
ResourceList unhealthyDevicesOf(const JsonValue &capacity, const NodeRecord &node)
{
    ResourceList unhealthy;
    for (const auto &[name, amount] : resourcesIn(capacity)) {
        const std::optional<Quantity> offered = node.offered(name);
        if (name.text().contains(u'/') && offered && amount > *offered)
            unhealthy.set(name, amount - *offered);
    }
    return unhealthy;
}

bool isVirtualNode(const NodeRecord &node)
{
    return node.labels.value(u"type"_s) == u"virtual-kubelet" ||
           node.labels.value(u"liqo.io/type"_s) == u"virtual-node" ||
           std::ranges::count(node.taints, u"virtual-kubelet.io/provider"_s, &Taint::key) > 0;
}

} // namespace

NodeRecord Decoder::node(const JsonValue &object)
{
    NodeRecord node;
    const JsonValue checked = identify(object, node);
    const JsonValue status = checked["status"];
    for (const std::string_view label : poolLabels) {
        if (node.pool.isEmpty())
            node.pool = shared(checked["metadata"]["labels"][label]);
    }
    node.hasAllocatable = status["allocatable"].isObject();
    for (const JsonValue &member : status["allocatable"].members()) {
        const ResourceName name(member.key());
        const std::optional<Quantity> amount = amountOf(name, member);
        node.allocatable.set(name, amount.value_or(Quantity()));
        if (!amount)
            node.unreadable.append(name);
    }
    node.allocatable = shared(node.allocatable);
    node.unhealthy = unhealthyDevicesOf(object["status"]["capacity"], node);
    for (const JsonValue &condition : status["conditions"].items()) {
        if (condition["type"].text() == "Ready")
            node.ready = condition["status"].text() == "True";
        node.conditions.push_back({shared(condition["type"]), shared(condition["status"]),
                                   shared(condition["message"]), condition["lastTransitionTime"].time(),
                                   shared(condition["reason"])});
    }
    for (const JsonValue &address : status["addresses"].items())
        node.addresses.append(address["address"].string());
    node.cordoned = checked["spec"]["unschedulable"].boolean() == true;
    for (const JsonValue &taint : checked["spec"]["taints"].items())
        node.taints.push_back(Taint::read(taint));
    for (const JsonValue &label : checked["metadata"]["labels"].members())
        node.labels.insert(shared(fromUtf8(label.key())), shared(label));
    node.isVirtual = isVirtualNode(node);
    readRegisteredCards(node, object["metadata"]["annotations"]);
    node.partUnits = partUnitsOf(node);
    return node;
}

} // namespace batchscope
