#include "app/housekeeping.h"

#include "models/support/platform/posix.h"

#include <QThreadPool>

namespace batchscope {

Housekeeping::Housekeeping(Duration every)
{
    m_timer.callOnTimeout([this] { tidy(); });
    m_timer.start(every);
}

void Housekeeping::noteShown(Page &page, const Analysis &analysis)
{
    // The pages that can show the past are those with an analysis' rows. Queues keeps every job, whatever the
    // filter.
    if (analysis.queueMembers.jobs.size() >= manyJobs && page.showsPast())
        m_rowsExpire.insert(&page, QDeadlineTimer(m_timer.intervalAsDuration()));
    else
        m_rowsExpire.remove(&page);
}

void Housekeeping::tidy()
{
    m_rowsExpire.removeIf([](const auto &entry) {
        const bool isDue = entry.value().hasExpired() && !entry.key()->isVisible();
        if (isDue)
            entry.key()->dropRows();
        return isDue;
    });
    // A past moment or a what-if leaves its room in the heap of a thread that may not need it again.
    QThreadPool::globalInstance()->start(returnFreeMemory);
}

} // namespace batchscope
