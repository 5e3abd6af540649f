#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

/// How far what is on screen can be trusted.
struct Freshness {
    enum class Level { Waiting, Live, PartlyStale, Stale, Down };

    Level level = Level::Waiting;
    QString text; ///< "Live, 2 s ago", "Stale, 40 s old".
};

/// Goes by `now` as well as by the link's word, which after a sleep is as old as the data.
Freshness freshnessOf(const LinkStatus &link, const std::vector<Source> &sources, Timestamp now);

} // namespace batchscope
