#pragma once

#include "models/support/clock.h"
#include "models/support/text.h"

namespace batchscope {

/// What an autoscaler says of a node for a job that waits.
struct NodeProspect {
    /// From the least telling to the most.
    enum class Outlook { Unknown, NotComing, Coming };

    Outlook outlook = Outlook::Unknown;
    QString autoscaler; ///< As the subject of a sentence.
    std::optional<Timestamp> since;
    QString account;          ///< Whole sentences.
    QString quoted;           ///< The autoscaler's own words.
    QLatin1StringView unread; ///< A source that could have told more.
};

} // namespace batchscope
