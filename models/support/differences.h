#pragma once

#include <QHash>

namespace batchscope {

/// Calls `visit`, perhaps twice, with each key that only one of the two has, or whose values differ. It costs
/// nothing for a copy that has not been changed.
template <typename Key, typename Value, typename Visit>
void forEachDifference(const QHash<Key, Value> &one, const QHash<Key, Value> &other, Visit visit)
{
    if (one.isSharedWith(other))
        return;
    for (const auto &[from, to] : {std::pair(&one, &other), {&other, &one}}) {
        for (const auto &[key, value] : from->asKeyValueRange()) {
            if (const auto same = to->constFind(key); same == to->cend() || *same != value)
                visit(key);
        }
    }
}

} // namespace batchscope
