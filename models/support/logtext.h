#pragma once

#include <QString>
#include <QStringList>

namespace batchscope {

/// A container's output as text that cannot steer a terminal. Escape sequences go, and of a line that
/// rewrites itself, as a progress bar does, only the last state stays. A very long line loses its middle.
QString plainLog(QByteArrayView bytes);

/// The last whole lines that fit into that many bytes of UTF-8.
QString endOfLog(const QString &log, qsizetype mostBytes);
/// The last `count` lines that are not blank.
QStringList lastLinesOf(const QString &log, qsizetype count);

} // namespace batchscope
