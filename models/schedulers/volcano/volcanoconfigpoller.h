#pragma once

#include "models/api/discovery.h"
#include "models/cluster/snapshot.h"
#include "models/readers/configlocation.h"
#include "models/readers/poller.h"
#include "models/schedulers/volcano/volcanoloadprobe.h"

namespace batchscope {

/// Reads the ConfigMap of Volcano's scheduler into the snapshot. It also checks whether the load-aware
/// plugins have data to go by.
class VolcanoConfigPoller : public Poller
{
    Q_OBJECT

public:
    /// `prometheus` may be null.
    VolcanoConfigPoller(const ReadEnvironment &environment, Snapshot &snapshot, SchedulerState &state,
                        Prometheus *prometheus);

    void locate(const Result<Discovery> &discovery);
    Source source() const override;

private:
    void read() override;
    void cancel() override;
    bool discardAfter(const Error &error) override;
    void readConfigMap(const ConfigLocation &location);

    void store(const VolcanoConfig &config, const ConfigLocation &location);

    const Snapshot &m_snapshot;
    SchedulerState &m_state;
    VolcanoLoadProbe m_probe;
    std::optional<bool> m_installed;
};

} // namespace batchscope
