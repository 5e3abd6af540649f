#include "models/cluster/accelerators.h"

#include <QRegularExpression>

namespace batchscope {

namespace {

constexpr auto nvidiaGpu = "nvidia.com/gpu"_L1;

int replicasOn(const NodeRecord &node)
{
    return std::max({node.labels.value(u"nvidia.com/gpu.replicas"_s).toInt(),
                     node.labels.value(u"cloud.google.com/gke-max-shared-clients-per-gpu"_s).toInt(), 1});
}

/// Of a mode such as cpx_nps4. These are the numbers of an MI300X.
int partitionsIn(const QString &mode)
{
    static const QMap<QString, int> byMode{{u"dpx"_s, 2}, {u"tpx"_s, 3}, {u"qpx"_s, 4}, {u"cpx"_s, 8}};
    return byMode.value(mode.left(3).toLower(), 1);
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

/// How many units of the resource the node offers for each card, or for each MIG slice.
double unitsPerCard(const QString &resource, const NodeRecord *node)
{
    if (resource.startsWith(u"amd.com/") && resource != u"amd.com/gpu")
        return partitionsIn(resource.section(u'/', 1));
    if (!node)
        return 1;
    const auto over = [&](int cards) {
        const ResourceName name(resource);
        const Quantity capacity = node->allocatable[name] + node->unhealthy[name];
        return cards > 0 ? std::max(capacity.approximately() / cards, 1.0) : 1;
    };
    if (resource.startsWith(u"nvidia.com/"))
        return std::max(double(replicasOn(*node)), over(node->hamiCards));
    if (resource == u"amd.com/gpu")
        return partitionsIn(node->labels.value(u"amd.com/compute-memory-partition"_s));
    return resource.startsWith(u"gpu.intel.com/") ? over(intelCardsOn(*node)) : 1;
}

/// The compute slices of a MIG profile such as 3g.40gb. 0 for a resource that is none.
int migSlicesOf(const QString &resource, const NodeRecord *node)
{
    static const QRegularExpression profile(uR"((?:\A|mig-)(\d)g\.\d)"_s,
                                            QRegularExpression::CaseInsensitiveOption);
    QString name = resource;
    // Under the "single" strategy, slices go by the name of whole GPUs.
    if (resource == nvidiaGpu && node)
        name = node->labels.value(u"cloud.google.com/gke-gpu-partition-size"_s,
                                  node->labels.value(u"nvidia.com/gpu.product"_s));
    return name.contains(u"g.") ? profile.match(name).captured(1).toInt() : 0;
}

} // namespace

QString keyOf(DeviceKind kind)
{
    return std::array{u"whole"_s, u"shared"_s, u"mig"_s}.at(size_t(kind));
}

DeviceKind deviceKindOf(const QString &resource, const NodeRecord *node)
{
    if (resource.startsWith(u"nvidia.com/mig-") || migSlicesOf(resource, node) > 0)
        return DeviceKind::Mig;
    const bool isWhole = isGpuResource(resource.toStdString()) && unitsPerCard(resource, node) <= 1;
    return isWhole ? DeviceKind::Whole : DeviceKind::Shared;
}

QString gpuModelOf(const NodeRecord &node)
{
    static const std::array labels{u"nvidia.com/gpu.product"_s,
                                   u"amd.com/gpu.product-name"_s,
                                   u"cloud.google.com/gke-accelerator"_s,
                                   u"cloud.google.com/gke-tpu-accelerator"_s,
                                   u"karpenter.k8s.aws/instance-gpu-name"_s,
                                   u"k8s.amazonaws.com/accelerator"_s};
    for (const QString &label : labels) {
        if (QString model = node.labels.value(label); !model.isEmpty())
            return model;
    }
    return {};
}

double wholeGpusOf(const PodRecord &pod, const NodeRecord *node)
{
    constexpr double slicesPerGpu = 7;
    double gpus = 0;
    if (!pod.devices)
        return gpus;
    for (const auto &[name, amount] : pod.requests) {
        if (!name.isDevice())
            continue;
        const QString &resource = name.text();
        const qint64 count = amount.units();
        const DeviceKind kind = deviceKindOf(resource, node);
        const double size = kind == DeviceKind::Mig ? migSlicesOf(resource, node) / slicesPerGpu : 1;
        // Other parts, such as the cores of a Neuron device, are no known share of a card.
        if (name.isWholeGpu() || resource.startsWith(u"nvidia.com/") || resource.startsWith(u"amd.com/"))
            gpus += double(count) * size / unitsPerCard(resource, node);
    }
    return gpus;
}

} // namespace batchscope
