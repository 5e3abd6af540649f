#include "models/support/settings.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace batchscope {
namespace {

const QStringList &modeKeys()
{
    static const QStringList keys{u"value"_s, u"increase"_s, u"rate"_s, u"quantile"_s};
    return keys;
}

const QStringList &themeKeys()
{
    static const QStringList keys{u"system"_s, u"light"_s, u"dark"_s};
    return keys;
}

SeriesQuery readPin(const QJsonValue &pin)
{
    SeriesQuery query{
        .metric = pin[u"metric"].toString(),
        .mode = SeriesQuery::Mode(std::max(modeKeys().indexOf(pin[u"mode"].toString()), qsizetype(0))),
        .quantile = std::clamp(pin[u"quantile"].toDouble(SeriesQuery().quantile), 0.0, 1.0),
        .isHistogram = pin[u"histogram"].toBool(),
        .groupBy = toStringList(pin[u"groupBy"])};
    for (const QString &label : pin[u"filter"].toObject().keys())
        query.filter.insert(label, pin[u"filter"][label].toString());
    return query;
}

QJsonObject writePin(const SeriesQuery &query)
{
    QJsonObject filter;
    for (const auto &[label, value] : query.filter.asKeyValueRange())
        filter.insert(label, value);
    return {{u"metric"_s, query.metric},     {u"mode"_s, modeKeys().at(int(query.mode))},
            {u"quantile"_s, query.quantile}, {u"histogram"_s, query.isHistogram},
            {u"filter"_s, filter},           {u"groupBy"_s, QJsonArray::fromStringList(query.groupBy)}};
}

LoadRules readLoadRules(const QJsonValue &load)
{
    const LoadRules usual;
    const auto percent = [&](QStringView key, double otherwise) {
        return std::clamp(load[key].toDouble(otherwise), 0.0, 100.0);
    };
    const double minutes =
        std::clamp(load[u"idleMinutes"].toDouble(double(usual.idleFor / 1min)), 0.0, double(24h / 1min));
    return {percent(u"hotPercent", usual.hotPercent), percent(u"coldPercent", usual.coldPercent),
            percent(u"idlePercent", usual.idlePercent), Duration(qRound64(minutes * double(1min / 1ms)))};
}

Preferences readPreferences(const QJsonValue &content)
{
    return {content[u"teamLabel"].toString(), content[u"fleetGroup"].toString(),
            ThemeChoice(std::max(themeKeys().indexOf(content[u"theme"].toString()), qsizetype(0))),
            content[u"notify"][u"findings"].toBool(), content[u"notify"][u"failedJobs"].toBool()};
}

ContextSettings readContext(const QJsonValue &entry)
{
    const QJsonValue prometheus = entry[u"prometheus"];
    ContextSettings settings{toStringList(entry[u"namespaces"]),
                             entry[u"importDeclined"].toBool(),
                             entry[u"scraping"].toBool(true),
                             toStringList(entry[u"scrapeTargets"]),
                             entry[u"kueueServiceAccount"].toString(),
                             {prometheus[u"address"].toString(), prometheus[u"tokenCommand"].toString(),
                              prometheus[u"tokenInKeychain"].toBool(), prometheus[u"context"].toString()}};
    settings.load = readLoadRules(entry[u"load"]);
    settings.nodeMetric = entry[u"nodeMetric"].toString();
    settings.alias = entry[u"alias"].toString();
    settings.colour = entry[u"colour"].toString();
    settings.groups = toStringList(entry[u"groups"]);
    for (const auto &pin : entry[u"pins"].toArray())
        settings.pins.append(readPin(pin));
    for (const QString &finding : entry[u"snoozed"].toObject().keys())
        settings.snoozed.insert(
            finding, parseRfc3339(entry[u"snoozed"][finding].toString().toStdString()).value_or(Timestamp()));
    return settings;
}

/// Keeps what `entry` holds besides.
QJsonObject writeContext(QJsonObject entry, const ContextSettings &settings)
{
    QJsonArray pins;
    for (const SeriesQuery &pin : settings.pins)
        pins.append(writePin(pin));
    const PrometheusSettings &prometheus = settings.prometheus;
    entry.insert(u"namespaces", QJsonArray::fromStringList(settings.namespaces));
    entry.insert(u"importDeclined", settings.importDeclined);
    entry.insert(u"scraping", settings.scraping);
    entry.insert(u"scrapeTargets", QJsonArray::fromStringList(settings.scrapeTargets));
    entry.insert(u"kueueServiceAccount", settings.kueueServiceAccount);
    entry.insert(u"prometheus", QJsonObject{{u"address"_s, prometheus.address},
                                            {u"tokenCommand"_s, prometheus.tokenCommand},
                                            {u"tokenInKeychain"_s, prometheus.tokenInKeychain},
                                            {u"context"_s, prometheus.context}});
    entry.insert(u"pins", pins);
    QJsonObject snoozed;
    for (const auto &[finding, until] : settings.snoozed.asKeyValueRange())
        snoozed.insert(finding, toRfc3339(until));
    entry.insert(u"snoozed", snoozed);
    entry.insert(u"load",
                 QJsonObject{{u"hotPercent"_s, settings.load.hotPercent},
                             {u"coldPercent"_s, settings.load.coldPercent},
                             {u"idlePercent"_s, settings.load.idlePercent},
                             {u"idleMinutes"_s, toSeconds(settings.load.idleFor) / toSeconds(1min)}});
    entry.insert(u"nodeMetric", settings.nodeMetric);
    entry.insert(u"alias", settings.alias);
    entry.insert(u"colour", settings.colour);
    entry.insert(u"groups", QJsonArray::fromStringList(settings.groups));
    return entry;
}

} // namespace

Settings::Settings(const QString &folder) : m_file(folder + u"/settings.json"_s, 1) {}

Result<ContextSettings> Settings::forContext(const QString &name) const
{
    return m_file.read().map(
        [&](const QJsonObject &content) { return readContext(content.value(u"contexts")[name]); });
}

Result<void> Settings::changeContext(const QString &name,
                                     const std::function<void(ContextSettings &)> &edit) const
{
    return m_file.change([&](QJsonObject &content) {
        QJsonObject contexts = content.value(u"contexts").toObject();
        ContextSettings settings = readContext(contexts.value(name));
        edit(settings);
        contexts.insert(name, writeContext(contexts.value(name).toObject(), settings));
        content.insert(u"contexts", contexts);
    });
}

Preferences Settings::preferences() const
{
    return readPreferences(m_file.read().value_or(QJsonObject()));
}

Result<void> Settings::changePreferences(const std::function<void(Preferences &)> &edit) const
{
    return m_file.change([&](QJsonObject &content) {
        Preferences preferences = readPreferences(content);
        edit(preferences);
        content.insert(u"teamLabel", preferences.teamLabel);
        content.insert(u"fleetGroup", preferences.fleetGroup);
        content.insert(u"theme", themeKeys().at(int(preferences.theme)));
        content.insert(u"notify", QJsonObject{{u"findings"_s, preferences.notifiesOfFindings},
                                              {u"failedJobs"_s, preferences.notifiesOfFailures}});
    });
}

HistoryLimits Settings::historyLimits() const
{
    // With the settings unreadable, nothing that a longer retention had kept may be deleted.
    const Result<QJsonObject> content = m_file.read();
    if (!content)
        return mostHistory;
    const QJsonValue history = content->value(u"history");
    const HistoryLimits defaults;
    return {
        std::clamp(std::chrono::days(history[u"days"].toInteger(defaults.retention.count())),
                   std::chrono::days(1), mostHistory.retention),
        std::clamp(history[u"mebibytes"].toInteger(defaults.mebibytes), qint64(1), mostHistory.mebibytes)};
}

Result<void> Settings::setHistoryLimits(const HistoryLimits &limits) const
{
    return m_file.change([&](QJsonObject &content) {
        content.insert(u"history", QJsonObject{{u"days"_s, int(limits.retention.count())},
                                               {u"mebibytes"_s, limits.mebibytes}});
    });
}

Result<QStringList> parseNamespaces(const QString &text)
{
    static const QRegularExpression separator(uR"([,\s]+)"_s);
    static const QRegularExpression label(uR"(\A[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\z)"_s);
    QStringList names = text.split(separator, Qt::SkipEmptyParts);
    for (const QString &name : std::as_const(names)) {
        if (!label.match(name).hasMatch()) {
            return fail(
                tr("\"%1\" cannot be a namespace: use at most 63 lower-case letters, digits and hyphens.")
                    .arg(plainLine(name, 80)));
        }
    }
    names.removeDuplicates();
    return names;
}

} // namespace batchscope
