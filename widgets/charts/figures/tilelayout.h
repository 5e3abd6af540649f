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

    /// Lays out groups of these sizes within `area`. With `fills`, the tiles grow until they reach the
    /// bottom, however few they are.
    static TileLayout fit(const std::vector<size_t> &groupSizes, const QRectF &area, bool fills = false);
};

} // namespace batchscope
