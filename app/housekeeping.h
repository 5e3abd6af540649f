#pragma once

#include "widgets/pages/page.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace batchscope {

/// Gives back the memory that the window no longer needs.
class Housekeeping
{
public:
    /// On a smaller cluster, old rows cost too little to give up a page's scroll position for.
    static constexpr size_t manyJobs = 20'000;

    explicit Housekeeping(Duration every = 10s);

    /// The page has just been given the analysis. A page that is behind others keeps its last rows, while the
    /// cluster replaces them one by one. So it drops them soon, if they are many.
    void noteShown(Page &page, const Analysis &analysis);
    /// The same, for a page whose rows come from elsewhere.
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
