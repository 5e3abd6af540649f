#pragma once

#include "tests/fixtures/controlplane.h"

namespace batchscope::test {

/// A real API server with 2,000 nodes, 50,000 pods of 10,000 Jobs, and 20,000 more Jobs whose Workloads wait
/// in 200 ClusterQueues. 2,000 of the pods have DRA claims, and 1,000 have failed.
class BacklogCluster : public ControlPlane
{
public:
    static constexpr int nodes = 2000;
    static constexpr int releasedJobs = 10'000;
    static constexpr int waitingJobs = 20'000;

    BacklogCluster();

    /// The paths of its lists that hold any object.
    static QStringList lists();
    /// In turn, a Workload leaves its queue, a pod is deleted, and a ClusterQueue's use of its quota changes.
    void change(int number) const;

private:
    void createKueues(const QString &kind, const QString &name, const QString &fields);
    void addNodes();
    void addQueues();
    void addReleasedJobs();

    FakeServer m_metrics;
};

} // namespace batchscope::test
