#pragma once

#include "models/history/usagerows.h"

#include <QSet>

namespace batchscope {

/// The queue whose quota a span records.
struct QuotaOwner {
    QString queue;
    QString scheduler; ///< Empty in format version 2, which added up the queues of one name.

    /// Empty if the span does not record a quota.
    static std::optional<QuotaOwner> of(const RecordedSpan &span);
};

/// Gives recorded queues the names that usage groups them by. A queue goes by its own name, unless two
/// schedulers have a queue of that name. Then each gets its scheduler's too, as in "default (Volcano)".
class QueueNames
{
public:
    /// All rows must be noted before a name is asked for. Only the rows that touch `range` count.
    void note(const UsageRows &rows, TimeRange range);
    QString nameOf(const QString &queue, const QString &scheduler) const;

private:
    QHash<QString, QSet<QString>> m_schedulersByQueue;
    /// The queues whose quota was recorded as one sum for some of the range, which cannot be taken apart.
    QSet<QString> m_addedUp;
};

} // namespace batchscope
