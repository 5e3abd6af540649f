#pragma once

#include <QString>
#include <QStringList>

#include <string_view>

namespace batchscope {

using namespace Qt::StringLiterals;

/// Translates text that users see, for code outside a QObject.
QString tr(const char *source);

QString fromUtf8(std::string_view bytes);
std::string_view viewOf(const QByteArray &bytes);

/// Whether the character is a control character, changes the direction of text, or is forbidden in XML.
bool isUnsafeToShow(QChar character);
/// Turns untrusted text into one line that cannot control a terminal or reorder the text around it. The line
/// is cut to `maxLength`.
QString plainLine(const QString &text, qsizetype maxLength = 2000);

/// Returns untrusted text in full, with each unsafe character escaped as in JSON: \u001b. Tabs and line feeds
/// are kept. JSON keeps its meaning when it is passed through this function.
QString withControlsEscaped(const QString &text);

/// `text` with every occurrence of a secret masked.
QString redacted(QString text, const QStringList &secrets);

QString capitalised(const QString &text);

/// Whether the text is one word, or ends in a long word, which is taken to be a name. Names often differ only
/// at their ends, so such a text should be cut in its middle.
bool endsInName(QStringView text);
/// "a, b, c and 4 more".
QString shortList(const QStringList &names, qsizetype shown = 3);

/// The word as a POSIX shell would need it typed.
QString shellQuoted(const QString &word);

/// Turns the text into a short part of a file name. Only letters, digits and hyphens remain, so it cannot
/// lead to another folder.
QString asFileName(const QString &text);

QString productVersion();

/// Replaces spaces with underscores for use in a filter, because a filter is split into terms at spaces.
inline QString asFilterValue(QString value)
{
    return value.replace(u' ', u'_');
}

} // namespace batchscope
