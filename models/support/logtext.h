#pragma once

#include <QString>
#include <QStringList>

namespace batchscope {

/// Turns a container's output into text that cannot control a terminal. Escape sequences are removed. A line
/// that rewrites itself, as a progress bar does, keeps only its last state. A very long line loses its
/// middle.
QString plainLog(QByteArrayView bytes);

/// The last whole lines that fit into that many bytes of UTF-8.
QString endOfLog(const QString &log, qsizetype mostBytes);
/// The last `count` lines that are not blank.
QStringList lastLinesOf(const QString &log, qsizetype count);

} // namespace batchscope
