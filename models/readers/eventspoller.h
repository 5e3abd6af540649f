#pragma once

#include "models/api/pacedgets.h"
#include "models/cluster/snapshot.h"
#include "models/readers/poller.h"

namespace batchscope {

/// Reads the events that tell why pods never come or never start, and whether a node is coming. Events are
/// costly to list, so it asks only for the namespaces of the jobs that need them.
class EventsPoller : public Poller
{
    Q_OBJECT

public:
    EventsPoller(const ReadEnvironment &environment, Snapshot &snapshot);

    /// Sets the namespaces whose events are needed. Returns true the first time that any are needed, when the
    /// source changes to loading.
    bool want(const QSet<QString> &namespaces);
    Source source() const override;

private:
    void read() override;
    void cancel() override;
    bool discardAfter(const Error &error) override;
    /// An empty namespace stands for the whole cluster.
    void readIn(const QStringList &namespaces);
    void keep(const EventNotes &notes);

    Snapshot &m_snapshot;
    QSet<QString> m_wanted;
    QSet<QString> m_asked; ///< The namespaces that the last reading asked for.
    bool m_wasEverWanted = false;
    bool m_isReading = false;
    QTimer m_soon;
    std::unique_ptr<PacedGets> m_gets;
};

} // namespace batchscope
