#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"
#include "models/readers/poller.h"

namespace batchscope {

/// Finds the pods that the Cluster Autoscaler or Karpenter is adding a node for, from their events.
/// Events are costly to list, so it asks only while a finding says that a pod has no room.
class AutoscalerPoller : public Poller
{
    Q_OBJECT

public:
    AutoscalerPoller(const ReadEnvironment &environment, Snapshot &snapshot);

    /// Returns true the first time that it has reason to ask, which makes it a source that is loading.
    bool noteFindings(const Analysis &analysis);
    Source source() const override;

private:
    void read() override;
    void readReasons(QStringList reasons, const QSet<QString> &found);
    bool discardAfter(const Error &error) override;

    Snapshot &m_snapshot;
    bool m_isNeeded = false;
    bool m_wasEverNeeded = false;
};

} // namespace batchscope
