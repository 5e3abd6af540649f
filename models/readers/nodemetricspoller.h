#pragma once

#include "models/api/discovery.h"
#include "models/cluster/snapshot.h"
#include "models/readers/poller.h"

namespace batchscope {

/// Reads node usage from metrics.k8s.io into the snapshot.
class NodeMetricsPoller : public Poller
{
    Q_OBJECT

public:
    static constexpr auto group = "metrics.k8s.io"_L1;

    NodeMetricsPoller(const ReadEnvironment &environment, Snapshot &snapshot);

    void locate(const Result<Discovery> &discovery);
    Source source() const override;

private:
    void read() override;
    bool discardAfter(const Error &error) override;
    Result<void> store(const JsonValue &list, std::optional<Timestamp> serverTime);
    void explainOutage(const Error &error);

    Snapshot &m_snapshot;
    std::optional<Result<Resource>> m_resource;
    qsizetype m_misshapen = 0;
};

} // namespace batchscope
