#pragma once

#include "models/fleet/fleet.h"
#include "models/session/fleetreader.h"
#include "models/session/session.h"
#include "models/session/unseenrecording.h"

namespace batchscope {

/// The window's view of the chosen contexts. While the view is active, each context that is not already
/// watched is listed once a minute, and only its summary is kept. The constructor's arguments must outlive
/// this object.
class FleetSession : public QObject
{
    Q_OBJECT

public:
    FleetSession(Session &session, const UnseenRecording &unseen);

    void setActive(bool active);
    /// Reads the contexts at once, and tries again those that are signed out.
    void refresh();
    /// The contexts of the group that the preferences name, or all contexts if that group has none.
    std::vector<KnownContext> chosenContexts() const;

    /// Drops the open context's summary, which would only keep old jobs in memory. It is made again when the
    /// fleet is next shown.
    void forgetOpenContext() { m_summaries.remove(m_session.label().name); }

signals:
    void fleetChanged(const batchscope::FleetPtr &fleet);
    /// These contexts are left out until their exec plugins are allowed. The list is empty when the view
    /// stops being active.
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
