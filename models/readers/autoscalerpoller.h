#pragma once

#include "models/cluster/snapshot.h"
#include "models/readers/poller.h"

namespace batchscope {

/// Reads the ConfigMap in which the Cluster Autoscaler keeps its status. That is often the only place that
/// shows a failed scale-up.
class AutoscalerPoller : public Poller
{
    Q_OBJECT

public:
    AutoscalerPoller(const ReadEnvironment &environment, Snapshot &snapshot);

private:
    void read() override;
    bool discardAfter(const Error &error) override;

    Snapshot &m_snapshot;
};

} // namespace batchscope
