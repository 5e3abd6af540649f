#pragma once

#include <QRectF>

#include <vector>

namespace batchscope {

/// Groups of equal tiles, each under a heading, with the tiles as large as an area allows.
struct TileLayout {
    struct Group {
        QRectF heading; ///< Empty where there is no room for headings.
        std::vector<QRectF> tiles;
    };
    std::vector<Group> groups;

    static TileLayout fit(const std::vector<size_t> &groupSizes, const QRectF &area);
};

} // namespace batchscope
