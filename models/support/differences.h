#pragma once

#include <QHash>

namespace batchscope {

/// Calls `visit` with each key that only one of the two hashes has, or whose values differ. A key may be
/// visited twice. Returns at once if one hash is an unchanged copy of the other.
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
