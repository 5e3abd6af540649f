#pragma once

#include "models/api/serverclock.h"
#include "models/cluster/snapshot.h"
#include "models/history/eventtracker.h"
#include "models/history/forecasttracker.h"
#include "models/history/historystore.h"
#include "models/history/outcometracker.h"
#include "models/history/usagetracker.h"
#include "models/monitor/monitoroptions.h"

#include <QElapsedTimer>
#include <QObject>
#include <QThreadPool>

namespace batchscope {

/// Turns what one context shows into history, and answers charts from there. SQL runs on a thread of its own,
/// so that a slow disk or a long query never holds up the live view.
class Recorder : public QObject
{
    Q_OBJECT

public:
    /// The jobs and the clock must outlive it.
    Recorder(Snapshot &snapshot, FollowedJobs &jobs, const MonitorOptions &options, const HistoryOwner &owner,
             const ServerClock &clock, OutcomeTracker::FindTail findTail);
    /// Waits for what is still to be written.
    ~Recorder() override;

    void setPinnedMetrics(const QStringList &metrics) { m_pinnedMetrics = metrics; }
    void setUnseen(bool isUnseen) { m_isUnseen = isUnseen; }
    void observe(const std::vector<Observation> &observations);

    /// Call this once the snapshot's `clusterId` has been read, or found to be unreadable. No file is written
    /// before that.
    void noteCluster();
    /// Records the time since the last call. `analysis` covers the whole cluster, and is null unless the
    /// snapshot is current. It is kept as a moment only if `isLoaded`, since until then its jobs may seem to
    /// lack their pods.
    void record(const AnalysisPtr &analysis, bool isLoaded, bool keepsLogText);
    /// Call this when the server is lost. The time until the next live `record` counts as not recorded.
    void noteOutage();

    /// Whether a large write is under way. Such a write takes much memory, so other large work should wait
    /// for its end.
    bool isWritingMuch() const { return m_largeWrites > 0; }

    void query(const SeriesQuery &query, TimeRange range, const std::function<void(const SeriesSet &)> &done);
    void listEvents(const EventQuery &query,
                    const std::function<void(const std::vector<ObjectEvent> &)> &done);
    Source source() const;

signals:
    void changed();
    /// A write has finished without changing the state of `source()`, so nothing needs publishing at once.
    void refreshed();
    /// History has received every job of the cluster, including those that ended before the recording began.
    void wroteAllJobs();

private:
    void interrupt();
    void noteSource(const Source &source);
    void observeLevels(const Analysis &analysis, TimeRange span);
    bool areNodesDue(size_t nodes, Timestamp now) const;
    void noteWritten(const HistoryStore::Written &written);

    Snapshot &m_snapshot;
    FollowedJobs &m_jobs;
    const ServerClock &m_clock;
    Duration m_interval;
    bool m_writes;
    bool m_isUnseen;
    QStringList m_pinnedMetrics;
    QElapsedTimer m_sinceStart;
    std::optional<Timestamp> m_eventsTakenAt;
    std::optional<Timestamp> m_coveredUntil;
    std::optional<Timestamp> m_nodesCoveredUntil;
    bool m_isReplaying = true;
    bool m_isCutOff = false;
    bool m_hasMoment = false; ///< Whether the last live record was kept as a moment.
    int m_largeWrites = 0;

    EventTracker m_events;
    UsageTracker m_usage;
    OutcomeTracker m_outcomes;
    ForecastTracker m_forecasts;
    std::vector<Observation> m_pending;
    MonitorOptions::JobEventSink m_takeJobEvents;

    Source m_source;

    QThreadPool m_sqlThread;
    std::unique_ptr<HistoryStore> m_store; ///< Touched only on m_sqlThread.
};

} // namespace batchscope
