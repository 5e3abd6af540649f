#pragma once

#include "models/cluster/snapshot.h"
#include "models/history/eventtracker.h"
#include "models/history/historystore.h"
#include "models/history/usagetracker.h"
#include "models/monitor/monitoroptions.h"

#include <QObject>
#include <QThreadPool>

namespace batchscope {

/// Turns what one context shows into history, and answers charts from there. SQL runs on a thread of its own,
/// so that a slow disk or a long query never holds up the live view.
class Recorder : public QObject
{
    Q_OBJECT

public:
    Recorder(Snapshot &snapshot, const MonitorOptions &options, const Cluster &cluster);
    /// Waits for what is still to be written.
    ~Recorder() override;

    void setPins(const QList<SeriesQuery> &pins) { m_pins = pins; }
    void observe(const std::vector<Observation> &observations);
    /// Its jobs, if they are all the cluster's, save walking the snapshot again.
    void noteAnalysis(const AnalysisPtr &analysis) { m_latest = analysis; }
    /// Records the time since the last call. `isLive` says whether the snapshot is current.
    void record(bool isLive);
    /// The time until the next `record` counts as not recorded. Unless it `keepsFile`, another process may
    /// take over.
    void interrupt(bool keepsFile);

    void query(const SeriesQuery &query, TimeRange range, const std::function<void(const SeriesSet &)> &done);
    const Source &source() const { return m_source; }

signals:
    void changed();

private:
    void observeLevels(TimeRange span);
    void noteWritten(const HistoryStore::Written &written);

    Snapshot &m_snapshot;
    Clock m_clock;
    Duration m_interval;
    bool m_writes;
    QList<SeriesQuery> m_pins;
    Timestamp m_startedAt;
    Timestamp m_eventsTakenAt;
    std::optional<Timestamp> m_coveredUntil;
    std::optional<Timestamp> m_nodesCoveredUntil;
    bool m_isReplaying = true;
    bool m_wantsFile = false;

    EventTracker m_events;
    UsageTracker m_usage;
    std::vector<Observation> m_pending;
    MonitorOptions::JobEventSink m_takeJobEvents;
    AnalysisPtr m_latest;
    Source m_source;

    QThreadPool m_sqlThread;
    std::unique_ptr<HistoryStore> m_store; ///< Touched only on m_sqlThread.
};

} // namespace batchscope
