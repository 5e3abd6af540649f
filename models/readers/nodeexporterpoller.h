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
    Source source() const override;

private:
    struct Gathered {
        QHash<QString, Labels> namesByInstance;
        QHash<QString, NodeSample> byInstance;
        bool isPartial = false;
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
    bool m_wasPartial = false; ///< Whether the last stored reading came from an incomplete answer.
    Prometheus::CallPointer m_query;
};

} // namespace batchscope
