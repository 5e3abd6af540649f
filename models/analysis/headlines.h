#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

/// One of the Overview's large figures.
struct Headline {
    QString id;
    QString value;
    QString caption;
    QString basis; ///< For a tooltip.
};

/// Always the same ones, in the same order.
std::vector<Headline> headlinesOf(const Analysis &analysis);

} // namespace batchscope
