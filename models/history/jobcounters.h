#pragma once

#include "models/analysis/jobs.h"
#include "models/history/objectevent.h"

#include <mutex>

namespace batchscope {

/// Running totals of job events in several contexts, which never fall. A MultiKueue job is created and
/// deleted on its manager, and ends or restarts on its worker; either stands in where the other is not
/// followed. Any thread may call it.
class JobCounters
{
public:
    /// `patience` is how long one side's event waits for news from the other side.
    explicit JobCounters(Duration patience) : m_patience(patience) {}

    void add(const QString &context, const std::vector<ObjectEvent> &events, Timestamp now);
    /// Counts or drops the events that have waited long enough.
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
    QHash<JobAndEvent, Timestamp> m_accountedFor; ///< By the side that the event belongs to.
};

} // namespace batchscope
