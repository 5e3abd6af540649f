#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// Tells which of a scheduler's quotas count whole GPUs. The name alone is not enough, since the scheduler's
/// configuration may charge DRA claims to a quota of any name.
class GpuQuotas
{
public:
    GpuQuotas(const SchedulerState &scheduler, const Snapshot &snapshot);

    bool counts(const QString &resource) const;
    /// The names under which nodes offer a quota's resource: the resource itself, and the DeviceClasses that
    /// are charged to it.
    QList<ResourceName> devicesOf(const QString &resource) const;
    Quantity gpusIn(const ResourceList &amounts) const;

private:
    QHash<QString, QList<ResourceName>> m_classes; ///< The DeviceClasses charged to each quota resource.
};

} // namespace batchscope
