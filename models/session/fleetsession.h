#pragma once

#include "models/fleet/fleet.h"
#include "models/session/fleetreader.h"
#include "models/session/session.h"

namespace batchscope {

/// The window's view of the chosen contexts. While it is active, each but the open one is listed once a
/// minute, and only its summary is kept. The session must outlive it.
class FleetSession : public QObject
{
    Q_OBJECT

public:
    explicit FleetSession(Session &session);

    void setActive(bool active);
    /// Now, and with another try at the contexts that are signed out.
    void refresh();
    /// Those of the group that the preferences name, else all.
    std::vector<KnownContext> chosenContexts() const;

signals:
    void fleetChanged(const batchscope::FleetPtr &fleet);
    /// These are left out until their plugins are allowed. It has none while the view is not active.
    void consentWanted(const std::vector<batchscope::Context> &contexts);

private:
    void readRound();
    void combine();

    Session &m_session;
    FleetReader m_reader;
    std::vector<ContextLabel> m_chosen;
    QHash<QString, SummaryPtr> m_summaries;
    QTimer m_nextRound;
    QTimer m_combineSoon;
    bool m_isCombining = false;
};

} // namespace batchscope
