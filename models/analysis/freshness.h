#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

/// How far what is on screen can be trusted.
struct Freshness {
    enum class Level { Waiting, Live, PartlyStale, Stale, Down };

    Level level = Level::Waiting;
    QString text; ///< "Live, 2 s ago", "Stale, 40 s old".
};

/// The data also counts as stale if the last contact was long before `now`. After the computer has slept, the
/// link's own state is as old as the data.
Freshness freshnessOf(const LinkStatus &link, const std::vector<Source> &sources, Timestamp now);

} // namespace batchscope
