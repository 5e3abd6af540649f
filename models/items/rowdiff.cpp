#include "models/items/rowdiff.h"

#include "models/support/prefetch.h"

#include <QHash>

namespace batchscope {

RowDiff RowDiff::between(const std::vector<QByteArray> &oldKeys, const std::vector<QByteArray> &newKeys)
{
    QHash<QByteArrayView, int> newPositions;
    newPositions.reserve(qsizetype(newKeys.size()));
    for (int i = 0; const QByteArray &key : fetchingAhead(newKeys, &QByteArray::constData))
        newPositions.insert(key, i++);

    RowDiff diff;
    diff.destination.reserve(oldKeys.size());
    std::vector<bool> kept(newKeys.size());
    for (const QByteArray &key : fetchingAhead(oldKeys, &QByteArray::constData)) {
        const int position = newPositions.value(key, -1);
        if (position >= 0 && !kept[size_t(position)]) {
            kept[size_t(position)] = true;
            diff.destination.push_back(position);
        } else {
            diff.removed.push_back(int(diff.destination.size()));
            diff.destination.push_back(int(newKeys.size() + diff.removed.size() - 1));
        }
    }
    for (size_t i = 0; i < newKeys.size(); ++i) {
        if (!kept[i]) {
            diff.added.push_back(int(i));
            diff.destination.push_back(int(i));
        }
    }
    diff.moves = !std::ranges::is_sorted(diff.destination);
    return diff;
}

} // namespace batchscope
