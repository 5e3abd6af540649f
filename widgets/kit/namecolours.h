#pragma once

#include <QList>
#include <QString>

namespace batchscope {

/// The index of `Theme::nameColour` for each of the names of one chart. `kind` is what they name, such as
/// pools.
///
/// No two get the same. A name keeps its colour in every chart, in the window and in exports, because the
/// choice is kept in the cache folder. It gets another only when it meets a name that has the same.
QList<int> nameColoursOf(const QString &kind, const QStringList &names);

} // namespace batchscope
