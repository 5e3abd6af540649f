#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// Which of a scheduler's quotas count whole GPUs. Its configuration may charge claims to a quota of any
/// name.
class GpuQuotas
{
public:
    GpuQuotas(const SchedulerState &scheduler, const Snapshot &snapshot);

    bool counts(const QString &resource) const;
    /// What nodes offer of it: the resource itself, or the DeviceClasses that are charged to it.
    QList<ResourceName> devicesOf(const QString &resource) const;
    Quantity gpusIn(const ResourceList &amounts) const;

private:
    QHash<QString, QList<ResourceName>> m_classes; ///< By the quota's resource.
};

} // namespace batchscope
