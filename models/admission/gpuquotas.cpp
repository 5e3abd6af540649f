#include "models/admission/gpuquotas.h"

#include "models/devices/claimresolver.h"

namespace batchscope {

GpuQuotas::GpuQuotas(const SchedulerState &scheduler, const Snapshot &snapshot)
{
    if (!scheduler.quotaRules)
        return;
    const ClaimResolver claims(snapshot);
    QStringList mixed;
    for (const auto &[name, charge] : scheduler.quotaRules->deviceCharges.asKeyValueRange()) {
        const ResourceName deviceClass = claims.askOf({.deviceClass = name}).deviceClass;
        if (!charge.countsDevices || !deviceClass.isWholeGpu()) {
            mixed.append(charge.resource);
            continue;
        }
        // Leave out a class that serves the quota's own resource, since its devices are counted under that
        // resource.
        const std::optional<DeviceAsk> serving = claims.askServing(ResourceName(charge.resource));
        if (QList<ResourceName> &classes = m_classes[charge.resource];
            !serving || serving->deviceClass != deviceClass)
            classes.append(deviceClass);
    }
    for (const QString &resource : std::as_const(mixed))
        m_classes.remove(resource);
}

bool GpuQuotas::counts(const QString &resource) const
{
    return m_classes.contains(resource) || isGpuResource(resource.toStdString());
}

QList<ResourceName> GpuQuotas::devicesOf(const QString &resource) const
{
    return QList{ResourceName(resource)} + m_classes.value(resource);
}

Quantity GpuQuotas::gpusIn(const ResourceList &amounts) const
{
    Quantity gpus;
    for (const auto &[resource, amount] : amounts)
        gpus += resource.isWholeGpu() || m_classes.contains(resource.text()) ? amount : Quantity();
    return gpus;
}

} // namespace batchscope
