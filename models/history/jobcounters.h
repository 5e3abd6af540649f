#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/jobcounts.h"
#include "models/history/objectevent.h"

#include <mutex>

namespace batchscope {

/// Running totals of job events in several contexts. The totals never fall. For a MultiKueue job, its
/// creation and deletion count on its manager, and its end and restarts on its worker. If only one of the two
/// clusters is followed, all events count there. Any thread may use this class.
class JobCounters
{
public:
    /// `patience` is how long an event from the wrong side of a MultiKueue job waits for the same event from
    /// the side that should count it.
    explicit JobCounters(Duration patience) : m_patience(patience) {}

    void add(const QString &context, const std::vector<ObjectEvent> &events, Timestamp now);
    /// Drops the waiting events that the other side accounts for, and counts those that have waited long
    /// enough.
    void settle(const std::vector<AnalysisPtr> &clusters, Timestamp now);
    JobCounts of(const QString &context) const;

private:
    struct Doubtful {
        QString context;
        ObjectEvent event;
        Timestamp seenAt;
    };
    using JobAndEvent = std::pair<QString, QString>;

    void count(const QString &context, const ObjectEvent &event);

    Duration m_patience;
    mutable std::mutex m_mutex;
    QHash<QString, JobCounts> m_counts;
    std::vector<Doubtful> m_doubtful;
    /// When an event was counted on the side that it belongs to.
    QHash<JobAndEvent, Timestamp> m_accountedFor;
};

} // namespace batchscope
