#pragma once

#include <QStringList>

namespace batchscope {

/// Cut to that many characters: a phrase at its end, and a name in its middle. Where that would make a name
/// look like one of `others`, it keeps the part in which they differ.
QString cutTo(const QString &text, qsizetype width, const QStringList &others = {});

} // namespace batchscope
