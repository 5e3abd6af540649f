#pragma once

#include "models/cluster/snapshot.h"
#include "models/monitor/poller.h"

namespace batchscope {

/// Finds the pods that the Cluster Autoscaler or Karpenter is adding a node for, from their events.
/// It asks only while some pod has no node.
class AutoscalerPoller : public Poller
{
    Q_OBJECT

public:
    AutoscalerPoller(const ReadEnvironment &environment, Snapshot &snapshot);

    void noteSources() override;
    Source source() const override;

private:
    void read() override;
    void readReasons(QStringList reasons, const QSet<QString> &found);
    bool discardAfter(const Error &error) override;

    Snapshot &m_snapshot;
    std::optional<bool> m_anyUnplaced;
    bool m_hasAsked = false;
};

} // namespace batchscope
