#include "models/cluster/accelerators.h"

#include <QRegularExpression>

namespace batchscope {

namespace {

constexpr auto nvidiaGpu = "nvidia.com/gpu"_L1;

int replicasOn(const NodeRecord *node)
{
    if (!node)
        return 1;
    return std::max({node->labels.value(u"nvidia.com/gpu.replicas"_s).toInt(),
                     node->labels.value(u"cloud.google.com/gke-max-shared-clients-per-gpu"_s).toInt(), 1});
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
    if (resource == nvidiaGpu)
        return replicasOn(node) > 1 ? DeviceKind::Shared : DeviceKind::Whole;
    return isGpuResource(resource.toStdString()) ? DeviceKind::Whole : DeviceKind::Shared;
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
        if (resource.startsWith(u"nvidia.com/"))
            gpus += double(count) * size / replicasOn(node);
        else if (kind == DeviceKind::Whole)
            gpus += double(count);
    }
    return gpus;
}

} // namespace batchscope
