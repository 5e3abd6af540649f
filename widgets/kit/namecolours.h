#pragma once

#include <QList>
#include <QString>

namespace batchscope {

/// Returns an index for `Theme::nameColour` for each name in one chart. `kind` says what the names are of,
/// such as pools.
///
/// The names get different colours, as long as there are enough. A name keeps its colour in every chart, in
/// the window and in exports, because the choice is stored in the cache folder. A name gets a new colour if
/// it appears together with a name that has the same colour.
QList<int> nameColoursOf(const QString &kind, const QStringList &names);

} // namespace batchscope
