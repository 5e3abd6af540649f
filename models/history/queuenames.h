#pragma once

#include "models/history/usagerows.h"

#include <QSet>

namespace batchscope {

/// Gives recorded queues the names that usage groups them by. A queue goes by its own name, so that it adds
/// up with rows that were recorded without a scheduler. Only where two schedulers have a queue of one name
/// does each get its scheduler's too, as in "default (Volcano)".
class QueueNames
{
public:
    /// All rows are noted before any name is asked for.
    void note(const UsageRows &rows);

    QString nameOf(const JobRun &job) const { return nameOf(job.queue, job.scheduler); }
    /// Nothing for a span that is no queue's quota.
    std::optional<QString> nameOf(const RecordedSpan &span) const;

private:
    void note(const QString &queue, const QString &scheduler);
    QString nameOf(const QString &queue, const QString &scheduler) const;

    QHash<QString, QSet<QString>> m_schedulersByQueue;
};

} // namespace batchscope
