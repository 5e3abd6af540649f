#include "models/metrics/matchers.h"

#include <QRegularExpression>

namespace batchscope {

namespace {

constexpr auto stringPattern = R"((?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`))"_L1;

/// Rewrites an expression token by token. PromQL reserves few words, so a name's role follows from its place:
/// where an operand is due, it is a metric unless a parenthesis or a grouping follows.
class Narrowing
{
public:
    Narrowing(const QString &expression, QString matchers) : m_matchers(std::move(matchers))
    {
        static const QRegularExpression token(
            uR"(#[^\n]*|%1|[\p{L}_:][\w:.]*|[\d.](?:[eE][-+]\d|[\w.])*|\S)"_s.arg(stringPattern),
            QRegularExpression::UseUnicodePropertiesOption);
        qsizetype end = 0;
        for (const QRegularExpressionMatch &match : token.globalMatch(expression)) {
            if (match.captured().startsWith(u'#'))
                continue;
            m_tokens.append({match.captured(), match.capturedStart() > end});
            end = match.capturedEnd();
        }
    }

    QString run()
    {
        while (m_next < m_tokens.size())
            takeOne();
        return m_text;
    }

private:
    struct Token {
        QString text;
        bool followsSpace = false;
    };

    QString peek() const { return m_tokens.value(m_next).text.toLower(); }

    QString copy()
    {
        const Token &token = m_tokens[m_next++];
        m_text += token.followsSpace && !m_text.isEmpty() ? u' ' + token.text : token.text;
        return token.text.toLower();
    }

    void copyThrough(QStringView last)
    {
        while (m_next < m_tokens.size() && copy() != last) {
        }
    }

    void takeBraces()
    {
        // VictoriaMetrics lets `or` begin another set of matchers.
        for (QString last = u"{"_s; m_next < m_tokens.size() && last != u"}"; last = copy()) {
            const bool endsSet = peek() == u"}" || (peek() == u"or" && u"\"'`"_s.contains(last.back()));
            if (endsSet)
                m_text += last == u"{" || last == u"," ? m_matchers : u',' + m_matchers;
        }
    }

    void takeName(const QString &name)
    {
        static const QStringList groupings{u"by"_s,       u"without"_s,    u"on"_s,
                                           u"ignoring"_s, u"group_left"_s, u"group_right"_s};
        if (groupings.contains(name)) {
            if (peek() == u"(")
                copyThrough(u")");
        } else if (!m_wantsOperand) {
            m_wantsOperand = name != u"keep_metric_names";
        } else if (name == u"inf" || name == u"nan") {
            m_wantsOperand = false;
        } else if (name != u"bool" && !QStringList{u"("_s, u"{"_s, u"by"_s, u"without"_s}.contains(peek())) {
            m_text += u'{' + m_matchers + u'}';
            m_wantsOperand = false;
        }
    }

    void takeOne()
    {
        const QString token = copy();
        const QChar first = token.front();
        if (first.isLetter() || first == u'_' || first == u':') {
            takeName(token);
            return;
        }
        if (first == u'{')
            takeBraces();
        else if (first == u'[')
            copyThrough(u"]");
        m_wantsOperand = !first.isDigit() && !u".\"'`{[)"_s.contains(first);
    }

    QString m_matchers;
    QList<Token> m_tokens;
    qsizetype m_next = 0;
    bool m_wantsOperand = true;
    QString m_text;
};

QString promQlString(QString text)
{
    return u'"' + text.replace(u'\\', u"\\\\"_s).replace(u'"', u"\\\""_s).replace(u'\n', u"\\n"_s) + u'"';
}

} // namespace

bool isLabelName(const QString &text)
{
    static const QRegularExpression form(uR"(\A[A-Za-z_]\w*\z)"_s);
    return form.match(text).hasMatch();
}

QString matcherOf(const QString &label, const QStringList &values)
{
    if (values.size() == 1)
        return label + u'=' + promQlString(values.first());
    // RE2 refuses the escapes that Qt would put before letters outside ASCII.
    static const QRegularExpression special(uR"(([\\.+*?()|\[\]{}^$]))"_s);
    return label + u"=~"_s +
           promQlString(QStringList(values).replaceInStrings(special, uR"(\\1)"_s).join(u'|'));
}

Result<QString> parseMatchers(const QString &text)
{
    static const QRegularExpression form(
        uR"(\A(?<one>(?!__name__\b)[A-Za-z_]\w*\s*(?:=~|!~|!=|=)\s*%1)(?:\s*,\s*(?&one))*(?=\s*,?\z))"_s.arg(
            stringPattern));
    QString bare = text.trimmed();
    if (bare.startsWith(u'{') && bare.endsWith(u'}'))
        bare = bare.sliced(1).chopped(1).trimmed();
    const QRegularExpressionMatch match = form.match(bare);
    if (!bare.isEmpty() && !match.hasMatch())
        return fail(tr("The selector must be label matchers with their values in quotes, as in "
                       "cluster=\"prod\",env!=\"test\". It cannot name a metric."));
    return match.captured();
}

QString narrowedBy(const QString &expression, const QString &matchers)
{
    return matchers.isEmpty() ? expression : Narrowing(expression, matchers).run();
}

} // namespace batchscope
