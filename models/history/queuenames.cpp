#include "models/history/queuenames.h"

namespace batchscope {

namespace {

struct QuotaOwner {
    QString queue;
    QString scheduler;
};

std::optional<QuotaOwner> quotaOwnerOf(const RecordedSpan &span)
{
    if (!span.what.startsWith(RecordedSpan::quota))
        return std::nullopt;
    // Kubernetes allows no space in a queue's name.
    const QString owner = span.what.sliced(RecordedSpan::quota.size());
    return QuotaOwner{owner.section(u' ', 0, 0), owner.section(u' ', 1)};
}

} // namespace

void QueueNames::note(const UsageRows &rows)
{
    for (const JobRun &job : rows.jobs)
        note(job.queue, job.scheduler);
    for (const RecordedSpan &span : rows.spans) {
        if (const std::optional<QuotaOwner> owner = quotaOwnerOf(span))
            note(owner->queue, owner->scheduler);
    }
}

void QueueNames::note(const QString &queue, const QString &scheduler)
{
    if (!queue.isEmpty() && !scheduler.isEmpty())
        m_schedulersByQueue[queue].insert(scheduler);
}

std::optional<QString> QueueNames::nameOf(const RecordedSpan &span) const
{
    const std::optional<QuotaOwner> owner = quotaOwnerOf(span);
    return owner ? std::optional(nameOf(owner->queue, owner->scheduler)) : std::nullopt;
}

QString QueueNames::nameOf(const QString &queue, const QString &scheduler) const
{
    const bool isShared = m_schedulersByQueue.value(queue).size() > 1;
    return isShared && !scheduler.isEmpty() ? u"%1 (%2)"_s.arg(queue, scheduler) : queue;
}

} // namespace batchscope
