#pragma once

#include "models/cluster/snapshot.h"
#include "models/readers/poller.h"

namespace batchscope {

/// Reads the UID of kube-system. It tells that two addresses lead to one cluster, and that one address has
/// come to lead to another.
class IdentityPoller : public Poller
{
    Q_OBJECT

public:
    IdentityPoller(const ReadEnvironment &environment, Snapshot &snapshot);

    /// Whether the snapshot's `clusterId` is the server's, or is known to be unreadable.
    bool isSettled() const { return m_isSettled; }
    /// Reads the UID again, if it is readable. Until the answer, it is not settled.
    void verify();

    void pause(const Error &reason, std::optional<Timestamp> lastContact) override;

signals:
    /// It has become settled, or has learnt the UID.
    void identified();
    /// The server is of another cluster than the snapshot is. It stays unsettled from then on.
    void replaced();

private:
    void read() override;
    bool discardAfter(const Error & /*error*/) override { return false; }
    void note(const Result<QString> &id);

    Snapshot &m_snapshot;
    bool m_isSettled = false;
    int m_failures = 0;
};

} // namespace batchscope
