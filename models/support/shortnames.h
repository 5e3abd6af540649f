#pragma once

#include <QStringList>

namespace batchscope {

/// Shortens the text to `width` characters. A phrase is cut at its end, and a name in its middle. If the
/// shortened name would look like one of `others`, the part in which they differ is kept.
QString cutTo(const QString &text, qsizetype width, const QStringList &others = {});

} // namespace batchscope
