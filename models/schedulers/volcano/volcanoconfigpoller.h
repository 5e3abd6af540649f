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
    static constexpr auto group = "scheduling.volcano.sh"_L1;

    VolcanoConfigPoller(const ReadEnvironment &environment, Snapshot &snapshot);

    void locate(const Result<Discovery> &discovery);

private:
    void read() override;
    bool discardAfter(const Error &error) override;
    void readConfigMap(const ConfigLocation &location);

    Snapshot &m_snapshot;
    std::optional<bool> m_installed;
};

} // namespace batchscope
