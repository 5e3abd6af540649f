#pragma once

#include "models/cluster/snapshot.h"
#include "models/monitor/poller.h"

namespace batchscope {

/// Reads the UID of kube-system, which tells that two addresses lead to one cluster.
class IdentityPoller : public Poller
{
    Q_OBJECT

public:
    IdentityPoller(const ReadEnvironment &environment, Snapshot &snapshot);

private:
    void read() override;
    bool discardAfter(const Error & /*error*/) override { return false; }

    Snapshot &m_snapshot;
};

} // namespace batchscope
