#include "widgets/charts/figures/tilelayout.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace batchscope {
namespace {

constexpr double widestTile = 150;
constexpr double headingHeight = 19;
constexpr double narrowestHeading = 110;
constexpr double groupGap = 5;

QSizeF pitchFor(double width)
{
    // Narrow tiles are square. A tile that is wide enough for text is wider than it is tall.
    constexpr double widestSquare = 26;
    return {width, width <= widestSquare ? width : std::max(widestSquare, width * 0.5)};
}

/// Lays the groups out in this many columns, with small groups sharing a line. Empty if they do not fit.
std::optional<TileLayout> tryLayout(const std::vector<size_t> &sizes, const QRectF &area, size_t columns,
                                    bool headings)
{
    const QSizeF pitch = pitchFor(area.width() / double(columns));
    const double gap = std::clamp(pitch.width() / 9, 0.4, 5.0);
    const double above = headings ? headingHeight : 0;

    TileLayout layout;
    size_t column = 0;
    double top = area.top();
    double bottom = top;
    for (const size_t size : sizes) {
        const auto forHeading = headings ? size_t(std::ceil(narrowestHeading / pitch.width())) : 0;
        const size_t span = std::min(std::max(size, forHeading), columns);
        if (column > 0 && column + span > columns) {
            column = 0;
            top = bottom + (headings ? groupGap : 0);
        }
        const size_t lines = (size + columns - 1) / columns;
        bottom = std::max(bottom, top + above + pitch.height() * double(lines));
        if (bottom > area.bottom() + gap)
            return std::nullopt;

        const double left = area.left() + pitch.width() * double(column);
        layout.groups.push_back({{left, top, pitch.width() * double(span), above}});
        column += span + (pitch.width() < 40 ? 1 : 0);
    }
    // Make the tiles only once the layout is known to fit, since most tries fail.
    for (size_t index = 0; TileLayout::Group & group : layout.groups) {
        const size_t size = sizes[index++];
        group.tiles.reserve(size);
        for (size_t i = 0; i < size; ++i) {
            const size_t line = i / columns;
            group.tiles.emplace_back(group.heading.left() + pitch.width() * double(i % columns),
                                     group.heading.bottom() + pitch.height() * double(line),
                                     pitch.width() - gap, pitch.height() - gap);
        }
    }
    return layout;
}

void stretchToBottom(TileLayout &layout, const QRectF &area)
{
    double bottom = area.top() + 1;
    for (const TileLayout::Group &group : layout.groups)
        bottom = std::max(bottom, group.tiles.empty() ? 0 : group.tiles.back().bottom());
    const double factor = std::max(area.height() / (bottom - area.top()), 1.0);
    const auto moved = [&](double y) { return area.top() + (y - area.top()) * factor; };
    for (TileLayout::Group &group : layout.groups) {
        group.heading.moveBottom(moved(group.heading.bottom()));
        for (QRectF &tile : group.tiles)
            tile = {tile.left(), moved(tile.top()), tile.width(), tile.height() * factor};
    }
}

} // namespace

TileLayout TileLayout::fit(const std::vector<size_t> &groupSizes, const QRectF &area, bool fills)
{
    if (area.isEmpty())
        return {};
    for (const bool headings : {true, false}) {
        const double narrowestTile = headings ? 3 : 0.5;
        for (auto columns = fills ? size_t(1) : size_t(std::ceil(area.width() / widestTile));
             area.width() / double(columns) >= narrowestTile; columns += 1 + columns / 50) {
            std::optional<TileLayout> layout = tryLayout(groupSizes, area, columns, headings);
            if (layout && fills)
                stretchToBottom(*layout, area);
            if (layout)
                return *layout;
        }
    }
    return {};
}

} // namespace batchscope
