#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

/// Makes desktop notifications about one context's new findings and failed jobs. Whatever the first settled
/// analysis has does not count as new.
class News
{
public:
    struct Notice {
        QString title;
        QString body;
    };

    /// A notice of what is new since the last call. Empty if nothing is.
    std::optional<Notice> take(const Analysis &analysis, const Preferences &wanted);

private:
    bool m_hasBaseline = false;
    QHash<QString, Timestamp> m_findingsSeenAt;
    QSet<Uid> m_failed;
};

} // namespace batchscope
