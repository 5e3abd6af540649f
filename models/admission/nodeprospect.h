#pragma once

#include "models/support/clock.h"
#include "models/support/text.h"

namespace batchscope {

/// What an autoscaler says of a node for a job that waits.
struct NodeProspect {
    /// Ordered so that the greatest value wins where a job has several prospects.
    enum class Outlook { Unknown, NotComing, Coming };

    Outlook outlook = Outlook::Unknown;
    QString autoscaler; ///< Its name, capitalized to begin a sentence.
    std::optional<Timestamp> since;
    QString account; ///< Batchscope's own explanation, in whole sentences.
    QString quoted;  ///< The autoscaler's own words.
    /// A source that cannot be read and could have told more. Empty if there is none.
    QLatin1StringView unread;
};

} // namespace batchscope
