#include "models/history/queuenames.h"

namespace batchscope {

std::optional<QuotaOwner> QuotaOwner::of(const RecordedSpan &span)
{
    if (!span.what.startsWith(RecordedSpan::quota))
        return std::nullopt;
    // Kubernetes allows no space in a queue's name.
    const QString owner = span.what.sliced(RecordedSpan::quota.size());
    return QuotaOwner{owner.section(u' ', 0, 0), owner.section(u' ', 1)};
}

void QueueNames::note(const UsageRows &rows, TimeRange range)
{
    for (const JobRun &job : rows.jobs) {
        if (!job.scheduler.isEmpty() && job.created < range.to && job.ended >= range.from)
            m_schedulersByQueue[job.queue].insert(job.scheduler);
    }
    for (const RecordedSpan &span : rows.spans) {
        const std::optional<QuotaOwner> owner = QuotaOwner::of(span);
        if (!owner || span.span.from >= range.to || span.span.to <= range.from)
            continue;
        if (owner->scheduler.isEmpty())
            m_addedUp.insert(owner->queue);
        else
            m_schedulersByQueue[owner->queue].insert(owner->scheduler);
    }
}

QString QueueNames::nameOf(const QString &queue, const QString &scheduler) const
{
    const bool isSplit = m_schedulersByQueue.value(queue).size() > 1 && !m_addedUp.contains(queue);
    return isSplit && !scheduler.isEmpty() ? u"%1 (%2)"_s.arg(queue, scheduler) : queue;
}

} // namespace batchscope
