#pragma once

#include "models/cluster/snapshot.h"
#include "models/readers/poller.h"
#include "models/readers/prometheus.h"

namespace batchscope {

/// Reads node usage from node-exporter's series in the context's Prometheus, while metrics.k8s.io gives none.
class NodeExporterPoller : public Poller
{
    Q_OBJECT

public:
    NodeExporterPoller(const ReadEnvironment &environment, Snapshot &snapshot, Prometheus &prometheus);

    void noteSources() override;

private:
    struct Gathered {
        QHash<QString, QString> nodeByInstance;
        QHash<QString, NodeSample> byInstance;
    };

    void read() override;
    void cancel() override { m_query.reset(); }
    bool discardAfter(const Error &error) override;
    void ask(size_t step);
    Result<void> store();

    Snapshot &m_snapshot;
    Prometheus &m_prometheus;
    std::optional<bool> m_isNeeded;
    Gathered m_gathered;
    std::unique_ptr<ApiCall> m_query;
};

} // namespace batchscope
