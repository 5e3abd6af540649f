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
    // Only the pages that can show the past hold an analysis' rows. The jobs are counted in `queueMembers`,
    // because the Queues page keeps every job, whatever the namespace filter.
    if (page.showsPast())
        noteShown(page, analysis.queueMembers.jobs.size(), [&page] { page.dropRows(); });
}

void Housekeeping::noteShown(Page &page, size_t jobs, std::function<void()> dropRows)
{
    if (jobs >= manyJobs)
        m_rowsExpire.insert(&page, {QDeadlineTimer(m_timer.intervalAsDuration()), std::move(dropRows)});
    else
        m_rowsExpire.remove(&page);
}

void Housekeeping::tidy()
{
    m_rowsExpire.removeIf([](const auto &entry) {
        const bool isDue = entry.value().due.hasExpired() && !entry.key()->isVisible();
        if (isDue)
            entry.value().dropRows();
        return isDue;
    });
    // Return free memory to the system. Reading a past moment or playing a what-if leaves free memory in the
    // heap of a thread that may never need it again.
    QThreadPool::globalInstance()->start(returnFreeMemory);
}

} // namespace batchscope
