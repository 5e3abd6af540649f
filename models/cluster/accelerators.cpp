#include "models/cluster/accelerators.h"

#include "models/cluster/gpudrivers.h"

#include <QRegularExpression>

#include <array>
#include <cmath>

namespace batchscope {

namespace {

constexpr auto nvidiaGpu = "nvidia.com/gpu"_L1;

double capacityOf(const NodeRecord &node, const ResourceName &resource)
{
    return (node.allocatable[resource] + node.unhealthy[resource]).approximately();
}

int labelledCardsOn(const NodeRecord &node)
{
    return node.labels.value(u"nvidia.com/gpu.count"_s).toInt();
}

/// How many pods may share each card or slice behind one of NVIDIA's resources.
int replicasOf(const QString &resource, const NodeRecord &node)
{
    // Where only some of the cards are shared, the shared ones are offered under a name that ends in
    // ".shared".
    if (!resource.endsWith(u".shared") && capacityOf(node, ResourceName(resource + u".shared"_s)) > 0)
        return 1;
    const QString base = resource.endsWith(u".shared") ? resource.section(u'.', 0, -2) : resource;
    return std::max({node.labels.value(base + u".replicas"_s).toInt(),
                     node.labels.value(u"cloud.google.com/gke-max-shared-clients-per-gpu"_s).toInt(), 1});
}

int intelCardsOn(const NodeRecord &node)
{
    if (const int count = node.labels.value(u"gpu.intel.com/device.count"_s).toInt(); count > 0)
        return count;
    int cards = 0;
    for (const auto &[label, value] : node.labels.asKeyValueRange()) {
        if (label.startsWith(u"gpu.intel.com/device-id.") && label.endsWith(u".count"))
            cards += value.toUShort();
    }
    return cards;
}

/// Describes a resource that divides `cards` physical cards into `units` equal units.
DeviceUnit partOf(const ResourceName &resource, double cards, double units)
{
    if (cards > 0 && units > cards)
        return {resource, DeviceKind::Shared, cards / units};
    if (resource.isWholeGpu())
        return {resource, DeviceKind::Whole, 1};
    return {resource, DeviceKind::Shared, cards > 0 && units > 0 ? std::optional(1.0) : std::nullopt};
}

DeviceUnit nvidiaUnitOf(const ResourceName &resource, const NodeRecord &node)
{
    const QString &name = resource.text();
    const QString model = node.labels.value(u"nvidia.com/gpu.product"_s);
    const int replicas = replicasOf(name, node);
    // Under the "single" strategy, slices go by the name of whole GPUs.
    const QString profile = name.startsWith(nvidiaGpu)
                                ? node.labels.value(u"cloud.google.com/gke-gpu-partition-size"_s, model)
                                : name;
    if (const std::optional<double> share =
            profile.contains(u"g.") ? shareOfProfile(profile, model) : std::nullopt)
        return {resource, DeviceKind::Mig, *share / replicas};
    if (!name.startsWith(nvidiaGpu))
        return {resource, DeviceKind::Mig};
    if (node.isRegistered && node.registeredCards.isEmpty())
        return {resource, DeviceKind::Shared};
    if (node.isRegistered)
        return partOf(resource, double(node.registeredCards.size()), capacityOf(node, resource));
    // A renamed resource has replicas, even where no label says how many.
    return replicas > 1 ? partOf(resource, 1, replicas)
                        : partOf(resource, labelledCardsOn(node),
                                 resource.isWholeGpu() ? 0 : capacityOf(node, resource));
}

DeviceUnit workOutUnit(const ResourceName &resource, const NodeRecord &node)
{
    const QString &name = resource.text();
    if (name.startsWith(u"nvidia.com/"))
        return nvidiaUnitOf(resource, node);
    if (name.startsWith(u"amd.com/")) {
        const QString mode = name == u"amd.com/gpu" ? node.labels.value(u"amd.com/compute-memory-partition"_s)
                                                    : name.section(u'/', 1);
        return partOf(resource, shareOfProfile(mode).value_or(0), 1);
    }
    if (name.startsWith(u"gpu.intel.com/"))
        return partOf(resource, intelCardsOn(node), capacityOf(node, resource));
    if (name == u"volcano.sh/vgpu-number")
        return partOf(resource, double(node.registeredCards.size()), capacityOf(node, resource));
    if (name == u"aws.amazon.com/neuroncore")
        return partOf(resource, capacityOf(node, ResourceName(u"aws.amazon.com/neuron"_s)),
                      capacityOf(node, resource));
    return partOf(resource, 0, 0);
}

/// Counts the physical cards of a node that offers replicas or slices. NVIDIA's label counts cards,
/// partitioned ones included, except where slices are offered under the name of whole GPUs.
std::optional<qint64> nvidiaCardsOnSharedNode(const NodeRecord &node, std::optional<double> byUnits)
{
    const auto isMig = [](const DeviceUnit &unit) { return unit.kind == DeviceKind::Mig; };
    const auto isSingle = [&](const DeviceUnit &unit) {
        return isMig(unit) && unit.resource.text().startsWith(nvidiaGpu);
    };
    if (!node.registeredCards.isEmpty())
        return node.registeredCards.size();
    if (std::ranges::any_of(node.partUnits, isSingle))
        return std::nullopt;
    if (labelledCardsOn(node) > 0)
        return labelledCardsOn(node);
    // A card need not be cut into all the slices that it has room for.
    return byUnits && std::ranges::none_of(node.partUnits, isMig) ? std::optional(std::llround(*byUnits))
                                                                  : std::nullopt;
}

} // namespace

QString keyOf(DeviceKind kind)
{
    return std::array{u"whole"_s, u"shared"_s, u"mig"_s}.at(size_t(kind));
}

void readRegisteredCards(NodeRecord &node, const JsonValue &annotations)
{
    QList<RegisteredCard> &cards = node.registeredCards;
    for (const std::string_view key : {"hami.io/node-nvidia-register", "volcano.sh/node-vgpu-register"}) {
        const JsonValue registration = annotations[key];
        if (!cards.isEmpty() || registration.text().empty())
            continue;
        node.isRegistered = true;
        if (registration.text().starts_with('[')) {
            JsonParser parser;
            for (const JsonValue &card : parser.parse(registration.text()).value_or(JsonValue()).items())
                cards.append({card["id"].string(), double(card["devmem"].integer().value_or(0)),
                              card["type"].string()});
            continue;
        }
        // The older form is "UUID,slots,MiB,…:" for each card.
        for (const QString &card : registration.string().split(u':', Qt::SkipEmptyParts)) {
            if (const QStringList fields = card.split(u','); fields.size() > 2)
                cards.append({fields[0], double(fields[2].toUInt())});
        }
    }
}

QList<DeviceUnit> partUnitsOf(const NodeRecord &node)
{
    QList<DeviceUnit> units;
    for (const ResourceList::Entry &offered : node.allocatable) {
        if (!offered.name.isDevice())
            continue;
        // A resource that a node has stopped offering stays in its status, with an amount of 0.
        if (const DeviceUnit unit = workOutUnit(offered.name, node);
            unit.kind != DeviceKind::Whole &&
            (offered.name.isWholeGpu() || capacityOf(node, offered.name) > 0))
            units.append(unit);
    }
    return units;
}

DeviceUnit unitOf(const ResourceName &resource, const NodeRecord *node)
{
    static const NodeRecord unknown;
    const NodeRecord &host = node ? *node : unknown;
    if (const auto known = std::ranges::find(host.partUnits, resource, &DeviceUnit::resource);
        known != host.partUnits.end())
        return *known;
    return resource.isWholeGpu() && host.allocatable.lists(resource)
               ? DeviceUnit{resource, DeviceKind::Whole, 1}
               : workOutUnit(resource, host);
}

QStringView vendorOf(const ResourceName &resource)
{
    const QStringView name = resource.text();
    return name.startsWith(u"volcano.sh/") ? QStringView(u"nvidia.com") : name.left(name.indexOf(u'/'));
}

std::optional<qint64> cardsBehindResources(const NodeRecord &node, QStringView vendor)
{
    std::optional<double> cards = 0;
    bool hasParts = false;
    for (const ResourceList::Entry &offered : node.allocatable) {
        // Neuron cores are those of the devices that the node offers beside them.
        if (!offered.name.isDevice() || vendorOf(offered.name) != vendor ||
            offered.name.text().endsWith(u"/neuroncore"))
            continue;
        if (node.unreadable.contains(offered.name))
            return std::nullopt;
        const double capacity = capacityOf(node, offered.name);
        if (capacity == 0)
            continue;
        const DeviceUnit unit = unitOf(offered.name, &node);
        hasParts |= unit.kind != DeviceKind::Whole;
        cards = cards && unit.cards ? std::optional(*cards + capacity * *unit.cards) : std::nullopt;
    }
    if (hasParts && vendor == u"nvidia.com")
        return nvidiaCardsOnSharedNode(node, cards);
    // Round up, because a card with fewer partitions than we assume is still a whole card.
    constexpr double roundingError = 1e-6;
    return cards ? std::optional(qint64(std::ceil(*cards - roundingError))) : std::nullopt;
}

const QStringList &gpuModelLabels()
{
    static const QStringList labels{u"nvidia.com/gpu.product"_s,
                                    u"amd.com/gpu.product-name"_s,
                                    u"cloud.google.com/gke-accelerator"_s,
                                    u"cloud.google.com/gke-tpu-accelerator"_s,
                                    u"karpenter.k8s.aws/instance-gpu-name"_s,
                                    u"k8s.amazonaws.com/accelerator"_s};
    return labels;
}

QString gpuModelIn(const QMap<QString, QString> &nodeLabels)
{
    for (const QString &label : gpuModelLabels()) {
        if (QString model = nodeLabels.value(label); !model.isEmpty())
            return model;
    }
    return {};
}

} // namespace batchscope
