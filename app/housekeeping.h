#pragma once

#include "widgets/pages/page.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace batchscope {

/// Gives back the memory that the window no longer needs.
class Housekeeping
{
public:
    /// Pages drop their rows only if there are at least this many jobs. With fewer, the memory saved is not
    /// worth losing a page's scroll position.
    static constexpr size_t manyJobs = 20'000;

    explicit Housekeeping(Duration every = 10s);

    /// Call this when the page has been given the analysis. If there are many jobs, the page drops its rows
    /// soon after it goes out of sight. Otherwise it would keep an old copy of each row that the cluster has
    /// since replaced.
    void noteShown(Page &page, const Analysis &analysis);
    /// Call this when a page has been given `jobs` rows that are not from an analysis. If they are many,
    /// `dropRows` is called soon after the page goes out of sight.
    void noteShown(Page &page, size_t jobs, std::function<void()> dropRows);

private:
    struct Expiry {
        QDeadlineTimer due;
        std::function<void()> dropRows;
    };

    void tidy();

    QTimer m_timer;
    QHash<Page *, Expiry> m_rowsExpire;
};

} // namespace batchscope
