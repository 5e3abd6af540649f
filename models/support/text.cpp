#include "models/support/text.h"

#include <QCoreApplication>
#include <QRegularExpression>

namespace batchscope {
bool isUnsafeToShow(QChar character)
{
    const char16_t code = character.unicode();
    const bool isControl = code < 0x20 || (code >= 0x7f && code <= 0x9f);
    const bool turnsDirection = code == 0x061c || code == 0x200e || code == 0x200f ||
                                (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return isControl || turnsDirection || code >= 0xfffe;
}

QString tr(const char *source)
{
    return QCoreApplication::translate("batchscope", source);
}

QString fromUtf8(std::string_view bytes)
{
    return QString::fromUtf8(bytes.data(), qsizetype(bytes.size()));
}

std::string_view viewOf(const QByteArray &bytes)
{
    return {bytes.constData(), size_t(bytes.size())};
}

QString plainLine(const QString &text, qsizetype maxLength)
{
    QString line = text.left(maxLength);
    // The cut may have split a character in two.
    if (!line.isEmpty() && line.back().isHighSurrogate())
        line.chop(1);
    for (QChar &character : line) {
        if (isUnsafeToShow(character))
            character = u' ';
    }
    line = std::move(line).simplified();
    return text.size() > maxLength ? line + u'…' : line;
}

QString withControlsEscaped(const QString &text)
{
    const auto needsEscape = [](QChar one) { return isUnsafeToShow(one) && one != u'\n' && one != u'\t'; };
    if (std::ranges::none_of(text, needsEscape))
        return text;
    QString escaped;
    for (const QChar character : text) {
        if (needsEscape(character))
            escaped += uR"(\u)"_s + QString::number(character.unicode(), 16).rightJustified(4, u'0');
        else
            escaped += character;
    }
    return escaped;
}

QString redacted(QString text, const QStringList &secrets)
{
    // Masking "1" or "on" would only garble the message.
    constexpr qsizetype shortestSecret = 6;
    for (const QString &secret : secrets) {
        if (secret.size() >= shortestSecret)
            text.replace(secret, u"[hidden]"_s);
    }
    return text;
}

QString capitalised(const QString &text)
{
    return text.left(1).toUpper() + text.mid(1);
}

bool endsInName(QStringView text)
{
    constexpr qsizetype longestWord = 20;
    const qsizetype space = text.lastIndexOf(u' ');
    return space < 0 || text.size() - space > longestWord;
}

QString shortList(const QStringList &names, qsizetype shown)
{
    if (names.size() <= shown)
        return names.join(u", ");
    return tr("%1 and %2 more").arg(names.first(shown).join(u", "), QString::number(names.size() - shown));
}

QString shellQuoted(const QString &word)
{
    static const QRegularExpression harmless(uR"(\A[A-Za-z0-9_@%+=:,./-]+\z)"_s);
    if (harmless.match(word).hasMatch())
        return word;
    return u'\'' + QString(word).replace(u'\'', uR"('\'')"_s) + u'\'';
}

QString productVersion()
{
    return QString::fromLatin1(BATCHSCOPE_VERSION);
}

QString asFileName(const QString &text)
{
    static const QRegularExpression others(uR"([^\p{L}\p{N}]+)"_s);
    // A file name may have 255 bytes, and may hold up to three such parts. A letter can take several bytes.
    constexpr qsizetype mostBytes = 60;
    QString name = text.split(others, Qt::SkipEmptyParts).join(u'-').left(mostBytes);
    while (name.toUtf8().size() > mostBytes)
        name.chop(name.back().isLowSurrogate() ? 2 : 1);
    return name.isEmpty() ? u"unnamed"_s : name;
}

} // namespace batchscope
