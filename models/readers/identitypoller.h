#pragma once

#include "models/cluster/snapshot.h"
#include "models/readers/poller.h"

namespace batchscope {

/// Reads the UID of the namespace kube-system, which identifies a cluster. The UID shows when two addresses
/// lead to the same cluster, and when an address starts to lead to a different cluster.
class IdentityPoller : public Poller
{
    Q_OBJECT

public:
    IdentityPoller(const ReadEnvironment &environment, Snapshot &snapshot);

    /// Whether the snapshot's `clusterId` is the server's, or is known to be unreadable.
    bool isSettled() const { return m_isSettled; }
    /// Reads the UID again, if it was read before. `isSettled` is false until the answer arrives.
    void verify();

    void pause(const Error &reason, std::optional<Timestamp> lastContact) override;

signals:
    /// `isSettled` has become true, or the UID has been read for the first time.
    void identified();
    /// The server belongs to a different cluster than the snapshot does. `isSettled` stays false from then
    /// on.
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
