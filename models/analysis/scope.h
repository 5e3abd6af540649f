#pragma once

#include "models/analysis/contextlabel.h"

namespace batchscope {

/// What a chart's caption says of its data.
struct Scope {
    ContextLabel context;
    QStringList namespaces; ///< Empty for all.
    Timestamp at;           ///< When the data was last known to be true.
    bool isStale = false;
    bool isPast = false;                  ///< It is a moment from history.
    std::optional<Duration> ageAsStandIn; ///< Set while it is shown until the live cluster has loaded.
};

} // namespace batchscope
