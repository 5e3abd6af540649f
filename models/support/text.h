#pragma once

#include <QString>
#include <QStringList>

#include <string_view>

namespace batchscope {

using namespace Qt::StringLiterals;

/// Visible text, for code outside a QObject.
QString tr(const char *source);

QString fromUtf8(std::string_view bytes);
std::string_view viewOf(const QByteArray &bytes);

/// Whether a terminal obeys the character, it turns the direction of text, or XML forbids it.
bool isUnsafeToShow(QChar character);
/// Foreign text as one line that cannot steer a terminal or reorder its neighbours, cut to `maxLength`.
QString plainLine(const QString &text, qsizetype maxLength = 2000);

/// Foreign text in full, with each character that `plainLine` would drop written as in JSON: \u001b.
/// Tabs and line feeds stay. JSON that goes through this keeps its meaning.
QString withControlsEscaped(const QString &text);

/// `text` with every occurrence of a secret masked.
QString redacted(QString text, const QStringList &secrets);

QString capitalised(const QString &text);

/// Whether it is a name, or a phrase that ends in a long one. Names differ at their ends, so such a text is
/// cut in its middle.
bool endsInName(QStringView text);
/// "a, b, c and 4 more".
QString shortList(const QStringList &names, qsizetype shown = 3);

/// The word as a POSIX shell would need it typed.
QString shellQuoted(const QString &word);

/// The text as a short part of a file's name, which leads to no other folder.
QString asFileName(const QString &text);

QString productVersion();

/// A filter is split at spaces, so a value that has some stands there with underscores.
inline QString asFilterValue(QString value)
{
    return value.replace(u' ', u'_');
}

} // namespace batchscope
