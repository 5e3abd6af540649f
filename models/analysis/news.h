#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

/// Tells what is new in one context since it was last asked. What is there at first is no news.
class News
{
public:
    struct Notice {
        QString title;
        QString body;
    };

    std::optional<Notice> take(const Analysis &analysis, const Preferences &wanted);

private:
    bool m_hasBaseline = false;
    QHash<QString, Timestamp> m_findingsSeenAt;
    QSet<Uid> m_failed;
};

} // namespace batchscope
