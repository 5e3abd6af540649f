#pragma once

#include "app/commands/command.h"
#include "app/commands/texttable.h"

#include <QJsonDocument>

namespace batchscope {

/// To standard output. Fails if it cannot be written whole, unless its reader has closed the pipe.
[[nodiscard]] ExitStatus printResult(const QByteArray &bytes);

/// JSON text with no character that a terminal would obey. Qt escapes only those that JSON requires.
QByteArray toJsonText(const QJsonDocument &document,
                      QJsonDocument::JsonFormat format = QJsonDocument::Indented);

/// Asks on the terminal. Anything but yes is no.
bool confirm(const QString &question);

/// These write one line to standard error, in which no text can steer the terminal.
void warn(const QString &message);
[[nodiscard]] ExitStatus failure(const QString &message);
[[nodiscard]] ExitStatus wrongUsage(const QString &message);

/// Breaks the text into plain lines for a terminal, at spaces.
QString wrapped(const QString &text, const QString &firstIndent = {});

/// One line for a pipe, which a terminal gets wrapped.
QString fitted(const QString &line);

/// The first line of what a command says about a period, and an empty one. `context` stands for all the
/// clusters.
QString periodHeading(const ContextLabel &context, size_t clusters, TimeRange range, const QString &coverage);

} // namespace batchscope
