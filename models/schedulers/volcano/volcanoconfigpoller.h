#pragma once

#include "models/api/discovery.h"
#include "models/cluster/snapshot.h"
#include "models/readers/configlocation.h"
#include "models/readers/poller.h"

namespace batchscope {

/// Reads the configuration that Volcano's scheduler mounts into the snapshot.
class VolcanoConfigPoller : public Poller
{
    Q_OBJECT

public:
    VolcanoConfigPoller(const ReadEnvironment &environment, SchedulerState &state);

    void locate(const Result<Discovery> &discovery);

private:
    void read() override;
    bool discardAfter(const Error &error) override;
    void readConfigMap(const ConfigLocation &location);

    SchedulerState &m_state;
    std::optional<bool> m_installed;
};

} // namespace batchscope
