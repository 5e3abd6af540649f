#pragma once

#include "app/commands/command.h"
#include "app/commands/texttable.h"

#include <QJsonDocument>

namespace batchscope {

/// Writes to standard output. Fails if the bytes cannot all be written, unless the reader has closed the
/// pipe.
[[nodiscard]] ExitStatus printResult(const QByteArray &bytes);

/// JSON text with no character that a terminal would obey. Qt escapes only those that JSON requires.
QByteArray toJsonText(const QJsonDocument &document,
                      QJsonDocument::JsonFormat format = QJsonDocument::Indented);

/// Asks on the terminal. Anything but yes is no.
bool confirm(const QString &question);

/// `warn`, `failure` and `wrongUsage` each write one line to standard error, with no character that a
/// terminal would obey.
void warn(const QString &message);
[[nodiscard]] ExitStatus failure(const QString &message);
[[nodiscard]] ExitStatus wrongUsage(const QString &message);

/// Breaks the text into plain lines for a terminal, at spaces.
QString wrapped(const QString &text, const QString &firstIndent = {});

/// Ends the line with a line break. If the output is a terminal, it also wraps the line to fit.
QString fitted(const QString &line);

/// Returns the heading of a command's output about a period, followed by a blank line. `context` stands for
/// all the clusters, and its name is shown only if `clusters` is 1.
QString periodHeading(const ContextLabel &context, size_t clusters, TimeRange range, const QString &coverage);

} // namespace batchscope
