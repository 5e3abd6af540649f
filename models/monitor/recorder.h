#pragma once

#include "models/history/eventtracker.h"
#include "models/history/historyfile.h"
#include "models/monitor/monitoroptions.h"

namespace batchscope {

/// Writes what one context shows into history, and answers charts from there. Everything goes into memory
/// for an hour; the file gets what Batchscope charts itself, and what is pinned.
class Recorder
{
public:
    Recorder(Snapshot &snapshot, const MonitorOptions &options, const Cluster &cluster);

    void setPins(const QList<SeriesQuery> &pins) { m_pins = pins; }
    void observe(const std::vector<Observation> &observations);
    /// Records the time since the last call. `isLive` says whether the snapshot is current.
    void record(bool isLive);
    /// The time until the next `record` counts as not recorded.
    void interrupt() { m_coveredUntil.reset(); }

    SeriesSet query(const SeriesQuery &query, TimeRange range);
    const JobEventCounts &jobEventCounts() const { return m_counts; }
    Source source() const { return m_file.source(); }

private:
    void observeObjects(TimeRange span);
    bool isKept(const Observation &observation) const;
    void count(const std::vector<ObjectEvent> &events);

    Snapshot &m_snapshot;
    Clock m_clock;
    Duration m_interval;
    bool m_writes;
    std::function<std::vector<Observation>(Timestamp)> m_inventPast;
    QList<SeriesQuery> m_pins;
    Timestamp m_startedAt;
    Timestamp m_fileStartsAt;
    Timestamp m_eventsTakenAt;
    Timestamp m_memoryPrunedAt;
    std::optional<Timestamp> m_coveredUntil;
    EventTracker m_tracker;
    Result<std::unique_ptr<HistoryDatabase>> m_memory;
    HistoryFile m_file;
    std::vector<Observation> m_pending;
    JobEventCounts m_counts;
};

} // namespace batchscope
