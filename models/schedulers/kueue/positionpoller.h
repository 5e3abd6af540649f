#pragma once

#include "models/api/discovery.h"
#include "models/api/pacedgets.h"
#include "models/cluster/snapshot.h"
#include "models/readers/poller.h"

namespace batchscope::kueue {

/// Asks Kueue's visibility API for the order of each queue in which a Workload waits. That order also follows
/// fair sharing, which no object shows.
class PositionPoller : public Poller
{
    Q_OBJECT

public:
    PositionPoller(const ReadEnvironment &environment, const Snapshot &snapshot, SchedulerState &state);

    void locate(const Result<Discovery> &discovery);
    Source source() const override;
    void noteSources() override;

private:
    struct Round;

    void read() override;
    void cancel() override { m_gets.reset(); }
    bool discardAfter(const Error &error) override;
    std::vector<ApiRequest> plan(Round &round, const QString &version) const;
    bool areQueuesLoaded() const;

    const Snapshot &m_snapshot;
    SchedulerState &m_state;
    std::optional<Result<QString>> m_version;
    bool m_awaitsQueues = false;
    std::unique_ptr<PacedGets> m_gets;
};

} // namespace batchscope::kueue
