#include "models/support/settingscheck.h"

#include "models/support/json.h"
#include "models/support/kubenames.h"
#include "models/support/settings.h"

#include <QJsonArray>
#include <QRegularExpression>

#include <cmath>

namespace batchscope {
namespace {

/// Describes the values that are valid under one key.
struct Shape {
    enum class Type { Single, Record, List, Map };

    QString key;
    QString expected; ///< Describes a valid value, worded to follow "… must be".
    std::function<bool(const QJsonValue &)> accepts;
    Type type = Type::Single;
    std::vector<Shape> parts; ///< A record's fields, or the one shape of all items of a list or map.
};

Shape flag(const QString &key)
{
    return {key, tr("true or false, without quotes"), &QJsonValue::isBool};
}

Shape textThat(const QString &key, const QString &expected, const std::function<bool(const QString &)> &holds)
{
    return {key, expected,
            [holds](const QJsonValue &value) { return value.isString() && holds(value.toString()); }};
}

Shape text(const QString &key = {})
{
    return {key, tr("text, in quotes"), &QJsonValue::isString};
}

/// A tenant's name is often a number, which people write without quotes.
Shape headerValue()
{
    return {{}, tr("text, in quotes"), [](const QJsonValue &value) {
                return value.isString() || value.toInteger(-1) >= 0;
            }};
}

Shape oneOf(const QString &key, const QStringList &words)
{
    return textThat(key, tr("one of: %1").arg(words.join(u", ")),
                    [words](const QString &word) { return words.contains(word); });
}

Shape numberUpTo(const QString &key, int most)
{
    return {key, tr("a number from 0 to %1, without quotes").arg(most), [most](const QJsonValue &value) {
                return value.isDouble() && value.toDouble() >= 0 && value.toDouble() <= most;
            }};
}

Shape countUpTo(const QString &key, qint64 most)
{
    return {key, tr("a whole number from 1 to %1, without quotes").arg(most),
            [most](const QJsonValue &value) { return value.toInteger() >= 1 && value.toInteger() <= most; }};
}

Shape record(const QString &key, std::vector<Shape> fields)
{
    return {key, tr("an object, in braces"), &QJsonValue::isObject, Shape::Type::Record, std::move(fields)};
}

Shape mapOf(const QString &key, const Shape &item)
{
    return {key, tr("an object, in braces"), &QJsonValue::isObject, Shape::Type::Map, {item}};
}

Shape listOf(const QString &key, const Shape &item)
{
    return {key, tr("a list, in square brackets"), &QJsonValue::isArray, Shape::Type::List, {item}};
}

Shape contextShape()
{
    const Shape namespaceName = textThat({}, tr("the name of one namespace"), [](const QString &name) {
        return parseNamespaces(name) == QStringList{name};
    });
    const Shape colour = textThat(u"colour"_s, tr("a colour such as \"#d1452b\""), [](const QString &value) {
        static const QRegularExpression form(uR"(\A(#[[:xdigit:]]{3,8}|[a-zA-Z]*)\z)"_s);
        return form.match(value).hasMatch();
    });
    const Shape time = textThat({}, tr("a time such as \"2026-12-21T09:00:00Z\""), [](const QString &value) {
        return parseRfc3339(value.toStdString()).has_value();
    });
    const Shape pin =
        record({}, {text(u"metric"_s), oneOf(u"mode"_s, pinModeKeys()), numberUpTo(u"quantile"_s, 1),
                    flag(u"histogram"_s), mapOf(u"filter"_s, text()), listOf(u"groupBy"_s, text()),
                    oneOf(u"aggregation"_s, aggregationKeys()), text(u"query"_s), text(u"chart"_s),
                    text(u"title"_s), text(u"unit"_s), flag(u"wide"_s)});
    const Shape board = record({}, {text(u"name"_s), listOf(u"charts"_s, pin)});
    return record(
        {},
        {text(u"alias"_s), colour, listOf(u"groups"_s, text()), listOf(u"namespaces"_s, namespaceName),
         flag(u"importDeclined"_s), flag(u"scraping"_s), listOf(u"scrapeTargets"_s, text()),
         text(u"kueueServiceAccount"_s), listOf(u"boards"_s, board), listOf(u"pins"_s, pin),
         flag(u"record"_s), mapOf(u"snoozed"_s, time), text(u"nodeMetric"_s), flag(u"keepLogTails"_s),
         record(u"load"_s, {numberUpTo(u"hotPercent"_s, 100), numberUpTo(u"coldPercent"_s, 100),
                            numberUpTo(u"idlePercent"_s, 100), numberUpTo(u"idleMinutes"_s, 24h / 1min)}),
         record(u"prometheus"_s, {text(u"address"_s), text(u"tokenCommand"_s), flag(u"tokenInKeychain"_s),
                                  text(u"context"_s), text(u"selector"_s), mapOf(u"headers"_s, headerValue()),
                                  text(u"username"_s), text(u"caFile"_s)})});
}

const Shape &settingsShape()
{
    static const Shape shape = record(
        {},
        {{u"version"_s, tr("a number"), &QJsonValue::isDouble},
         record(u"history"_s, {countUpTo(u"days"_s, mostHistory.retention.count()),
                               countUpTo(u"mebibytes"_s, mostHistory.mebibytes)}),
         oneOf(u"theme"_s, themeKeys()),
         record(u"notify"_s, {flag(u"findings"_s), flag(u"failedJobs"_s)}),
         text(u"teamLabel"_s),
         text(u"fleetGroup"_s),
         mapOf(u"contexts"_s, contextShape()),
         listOf(u"ownerKeys"_s, text()),
         listOf(u"views"_s, record({}, {text(u"name"_s), oneOf(u"page"_s, pageKeys()), text(u"filter"_s),
                                        text(u"framework"_s), text(u"state"_s), text(u"reason"_s),
                                        listOf(u"namespaces"_s, text()), flag(u"deleted"_s), text(u"by"_s),
                                        text(u"since"_s), text(u"until"_s)})),
         record(u"prices"_s, {text(u"currency"_s), mapOf(u"gpuHour"_s, numberUpTo({}, Prices::highest))})});
    return shape;
}

class Inspection
{
public:
    explicit Inspection(bool givesDays) : m_givesDays(givesDays) {}

    void check(const QJsonValue &value, const Shape &shape, const QStringList &path)
    {
        if (!shape.accepts(value)) {
            note(path, tr("must be %1").arg(shape.expected));
        } else if (shape.type == Shape::Type::List) {
            for (int number = 1; const auto &item : value.toArray())
                check(item, shape.parts.front(), path + QStringList{QString::number(number++)});
        } else if (shape.type != Shape::Type::Single) {
            for (const QString &key : value.toObject().keys())
                checkMember(value[key], shape, path + QStringList{key});
        }
    }

    void checkRepeats(const JsonValue &value, const QStringList &path)
    {
        QSet<QString> seen;
        for (const JsonValue &member : value.members()) {
            const QStringList below = path + QStringList{fromUtf8(member.key())};
            if (seen.contains(below.last())) {
                note(below, tr("is given twice, and only the last one counts"));
                m_mistakes.back().isRepeat = true;
            }
            seen.insert(below.last());
            checkRepeats(member, below);
        }
        for (int number = 1; const JsonValue &item : value.items())
            checkRepeats(item, path + QStringList{QString::number(number++)});
    }

    void note(const QStringList &path, const QString &cause, bool mayConcernHistory = false)
    {
        m_mistakes.push_back(
            {plainLine(path.join(u'.'), 200), cause, mayConcernHistory || path.value(0) == u"history"});
    }

    const std::vector<SettingsMistake> &mistakes() const { return m_mistakes; }

private:
    void checkMember(const QJsonValue &value, const Shape &parent, const QStringList &path)
    {
        const QString &key = path.last();
        const auto field = parent.type == Shape::Type::Map
                               ? parent.parts.begin()
                               : std::ranges::find(parent.parts, key, &Shape::key);
        if (field != parent.parts.end()) {
            check(value, *field, path);
            return;
        }
        QStringList known;
        for (const Shape &one : parent.parts)
            known.append(one.key);
        // The unknown key may be a misspelt or misplaced history limit. The default limit would then delete
        // history that the operator meant to keep.
        const bool mayBeHistory =
            (path.size() == 1 && !m_givesDays) || key == u"history" || key == u"days" || key == u"mebibytes";
        note(path, tr("is not a setting. The keys there are %1").arg(known.join(u", ")), mayBeHistory);
    }

    bool m_givesDays;
    std::vector<SettingsMistake> m_mistakes;
};

} // namespace

std::vector<SettingsMistake> findSettingsMistakes(const QJsonObject &content, const QByteArray &text)
{
    Inspection inspection(!content.value(u"history")[u"days"].isUndefined());
    inspection.check(content, settingsShape(), {});
    JsonParser parser;
    inspection.checkRepeats(parser.parse(viewOf(text)).value_or(JsonValue()), {});

    const QJsonValue contexts = content.value(u"contexts");
    for (const QString &name : contexts.toObject().keys()) {
        const QJsonValue load = contexts[name][u"load"];
        const double hot = load[u"hotPercent"].toDouble(LoadRules().hotPercent);
        const double cold = load[u"coldPercent"].toDouble(LoadRules().coldPercent);
        if (cold >= hot)
            inspection.note(
                {u"contexts"_s, name, u"load"_s},
                tr("needs a coldPercent below its hotPercent, and has %1 and %2").arg(cold).arg(hot));
    }
    return inspection.mistakes();
}

} // namespace batchscope
