#include "models/cluster/deviceselection.h"

#include <QRegularExpression>

namespace batchscope {

namespace {

/// Blanks the expression's string literals and comments, so that only its structure is left.
QString skeletonOf(QString expression)
{
    static const QRegularExpression opaque(uR"('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|//[^\n]*)"_s);
    for (const QRegularExpressionMatch &match : opaque.globalMatch(QString(expression)))
        expression.replace(match.capturedStart(), match.capturedLength(),
                           QString(match.capturedLength(), u'_'));
    return expression;
}

/// Splits the expression at each top-level &&. It stays whole if the top level also has || or ?:, which bind
/// less tightly.
QStringList conjunctsOf(const QString &expression)
{
    const QString skeleton = skeletonOf(expression);
    QStringList parts;
    qsizetype start = 0;
    int depth = 0;
    for (qsizetype at = 0; at < skeleton.size(); ++at) {
        const QStringView rest = QStringView(skeleton).sliced(at);
        depth += QStringView(u"([{").contains(rest.front())   ? 1
                 : QStringView(u")]}").contains(rest.front()) ? -1
                                                              : 0;
        if (depth == 0 && (rest.startsWith(u"||") || rest.startsWith(u'?')))
            return {expression.trimmed()};
        if (depth == 0 && rest.startsWith(u"&&")) {
            parts.append(expression.sliced(start, at - start).trimmed());
            start = ++at + 1;
        }
    }
    return parts << expression.sliced(start).trimmed();
}

bool isInParentheses(const QString &term)
{
    static const QRegularExpression whole(uR"(\A(\((?:[^()]++|(?1))*+\))\z)"_s);
    return term.startsWith(u'(') && skeletonOf(term).contains(whole);
}

DeviceSelection selectionOfTerm(const QString &term)
{
    static const QRegularExpression onDriver(uR"(\Adevice\.driver\s*==\s*(['"])([^'"\\]+)\1\z)"_s);
    static const QRegularExpression onAttribute(
        uR"(\Adevice\.attributes\[\s*(['"])([^'"\\]+)\1\s*\]\.(\w+)\s*==\s*(?:(['"])([^'"\\]*)\4|(0|-?[1-9]\d*|true|false))\z)"_s);
    if (const QRegularExpressionMatch match = onDriver.match(term); match.hasMatch())
        return {.driver = match.captured(2)};
    if (const QRegularExpressionMatch match = onAttribute.match(term); match.hasMatch())
        return {.attributes = {{match.captured(2) + u'/' + match.captured(3),
                                match.hasCaptured(6) ? match.captured(6) : literalOf(match.captured(5))}}};
    return {.hasUnreadTerms = term != u"true"};
}

void narrowByTerms(DeviceSelection &selection, const QString &expression, int levelsLeft)
{
    for (const QString &term : conjunctsOf(expression)) {
        if (levelsLeft > 0 && isInParentheses(term))
            narrowByTerms(selection, term.sliced(1, term.size() - 2), levelsLeft - 1);
        else
            selection.narrowBy(selectionOfTerm(term));
    }
}

} // namespace

void DeviceSelection::narrowBy(const QString &expression)
{
    // The API server refuses a longer expression, and real ones do not nest parentheses more deeply.
    constexpr qsizetype longest = qsizetype(10) * 1024;
    constexpr int deepest = 8;
    if (expression.size() > longest)
        hasUnreadTerms = true;
    else
        narrowByTerms(*this, expression, deepest);
}

void DeviceSelection::narrowBy(const DeviceSelection &other)
{
    hasUnreadTerms |= other.hasUnreadTerms;
    isContradictory |=
        other.isContradictory || (!driver.isEmpty() && !other.driver.isEmpty() && driver != other.driver);
    if (driver.isEmpty())
        driver = other.driver;
    for (const auto &[name, value] : other.attributes.asKeyValueRange()) {
        if (attributes.contains(name))
            isContradictory |= attributes[name] != value;
        else
            attributes.insert(name, value);
    }
}

QString DeviceSelection::textOf(QLatin1StringView attribute) const
{
    return attributes.value(driver + u'/' + attribute).mid(1);
}

QString DeviceSelection::key() const
{
    QString text = driver + (hasUnreadTerms ? u'?' : u' ') + (isContradictory ? u'!' : u' ');
    for (const auto &[name, value] : attributes.asKeyValueRange())
        text += u'\n' + name + u'=' + value;
    return text;
}

} // namespace batchscope
