#include "models/items/columnfit.h"

#include <algorithm>
#include <numeric>

namespace batchscope {

namespace {

/// The width that a column is sure to get before any further optional column is given room.
int fairWidthOf(const ColumnWish &wish, int room)
{
    return std::min(wish.wanted, std::max(wish.least, wish.isName ? room / 3 : room / 9));
}

/// Takes `excess` from the widths. Each column gives in proportion to what it has above its least width.
void squeeze(std::vector<int> &widths, const std::vector<ColumnWish> &wishes, int excess)
{
    const auto slackOf = [&](size_t i) { return std::max(widths[i] - wishes[i].least, 0); };
    int slack = 0;
    for (size_t i = 0; i < widths.size(); ++i)
        slack += slackOf(i);
    for (size_t i = 0; i < widths.size() && slack > 0; ++i) {
        const int own = slackOf(i);
        const int taken = std::min(own, int(1LL * excess * own / slack));
        widths[i] -= taken;
        excess -= taken;
        slack -= own;
    }
}

} // namespace

std::vector<int> fitColumns(const std::vector<ColumnWish> &wishes, int room)
{
    std::vector<int> widths(wishes.size());
    int left = room;
    for (const bool optional : {false, true}) {
        for (size_t i = 0; i < wishes.size(); ++i) {
            if (const int fair = fairWidthOf(wishes[i], room);
                wishes[i].isOptional == optional && (!optional || fair <= left))
                left -= widths[i] = fair;
        }
    }
    if (left < 0) {
        squeeze(widths, wishes, -left);
        return widths;
    }
    // Spare room goes to the name column first, and then to the columns that lack the least.
    std::vector<size_t> order(wishes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(
        order, {}, [&](size_t i) { return std::pair(!wishes[i].isName, wishes[i].wanted - widths[i]); });
    for (const size_t i : order) {
        const int more = widths[i] > 0 ? std::min(wishes[i].wanted - widths[i], left) : 0;
        widths[i] += more;
        left -= more;
    }
    return widths;
}

} // namespace batchscope
