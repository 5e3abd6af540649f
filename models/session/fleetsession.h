#pragma once

#include "models/fleet/fleet.h"
#include "models/session/fleetreader.h"
#include "models/session/session.h"
#include "models/session/unseenrecording.h"

namespace batchscope {

/// The window's view of the chosen contexts. While it is active, each that is not watched already is listed
/// once a minute, and only its summary is kept. Its arguments must outlive it.
class FleetSession : public QObject
{
    Q_OBJECT

public:
    FleetSession(Session &session, const UnseenRecording &unseen);

    void setActive(bool active);
    /// Now, and with another try at the contexts that are signed out.
    void refresh();
    /// Those of the group that the preferences name, else all.
    std::vector<KnownContext> chosenContexts() const;

    /// Its summary is made anew when the fleet is next shown. Until then it would only keep old jobs in
    /// memory.
    void forgetOpenContext() { m_summaries.remove(m_session.label().name); }

signals:
    void fleetChanged(const batchscope::FleetPtr &fleet);
    /// These are left out until their plugins are allowed. It has none while the view is not active.
    void consentWanted(const std::vector<batchscope::Context> &contexts);
    /// The short names of the chosen contexts whose history nothing records.
    void unrecordedFound(const QStringList &contexts);

private:
    void readRound();
    void summarise(const AnalysisPtr &analysis);
    void combineWithin(Duration wait);
    void combine();
    void findUnrecorded(std::vector<KnownContext> contexts);

    Session &m_session;
    const UnseenRecording &m_unseen;
    FleetReader m_reader;
    std::vector<ContextLabel> m_chosen;
    QHash<QString, SummaryPtr> m_summaries;
    QTimer m_nextRound;
    QTimer m_combineSoon;
    bool m_isCombining = false;
};

} // namespace batchscope
