#include "models/support/settings.h"

#include "models/support/settingscheck.h"

#include <QJsonArray>

namespace batchscope {
namespace {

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

Prices readPrices(const QJsonValue &entry)
{
    Prices prices{entry[u"currency"].toString()};
    for (const QString &model : entry[u"gpuHour"].toObject().keys()) {
        // A mistyped price must not fall back to that of "*", so the whole list then counts as missing.
        const double price = entry[u"gpuHour"][model].toDouble(-1);
        if (price < 0 || price > Prices::highest)
            return {prices.currency};
        prices.gpuHour.insert(model, price);
    }
    return prices;
}

QJsonObject writePrices(const Prices &prices)
{
    QJsonObject gpuHour;
    for (const auto &[model, price] : prices.gpuHour.asKeyValueRange())
        gpuHour.insert(model, price);
    return {{u"currency"_s, prices.currency}, {u"gpuHour"_s, gpuHour}};
}

QList<SavedView> readViews(const QJsonValue &list)
{
    QList<SavedView> views;
    for (const auto &item : list.toArray()) {
        const QJsonValue view = item;
        views.append({view[u"name"].toString(), view[u"page"].toString(), view[u"filter"].toString(),
                      view[u"framework"].toString(), view[u"state"].toString(), view[u"reason"].toString(),
                      toStringList(view[u"namespaces"]), view[u"deleted"].toBool(), view[u"by"].toString(),
                      view[u"since"].toString(), view[u"until"].toString()});
    }
    return views;
}

QJsonArray writeViews(const QList<SavedView> &views)
{
    QJsonArray list;
    for (const SavedView &view : views)
        list.append(QJsonObject{{u"name"_s, view.name},
                                {u"page"_s, view.page},
                                {u"filter"_s, view.filter},
                                {u"framework"_s, view.framework},
                                {u"state"_s, view.state},
                                {u"reason"_s, view.reason},
                                {u"namespaces"_s, QJsonArray::fromStringList(view.namespaces)},
                                {u"deleted"_s, view.showsDeleted},
                                {u"by"_s, view.by},
                                {u"since"_s, view.since},
                                {u"until"_s, view.until}});
    return list;
}

Preferences readPreferences(const QJsonValue &content)
{
    return {content[u"teamLabel"].toString(),
            content[u"fleetGroup"].toString(),
            ThemeChoice(std::max(themeKeys().indexOf(content[u"theme"].toString()), qsizetype(0))),
            content[u"notify"][u"findings"].toBool(),
            content[u"notify"][u"failedJobs"].toBool(),
            content[u"ownerKeys"].isArray() ? toStringList(content[u"ownerKeys"]) : usualOwnerKeys(),
            readPrices(content[u"prices"]),
            readViews(content[u"views"])};
}

PrometheusSettings readPrometheus(const QJsonValue &entry)
{
    PrometheusSettings settings{.address = entry[u"address"].toString(),
                                .tokenCommand = entry[u"tokenCommand"].toString(),
                                .tokenInKeychain = entry[u"tokenInKeychain"].toBool(),
                                .context = entry[u"context"].toString(),
                                .selector = entry[u"selector"].toString(),
                                .username = entry[u"username"].toString(),
                                .caFile = entry[u"caFile"].toString()};
    for (const QString &name : entry[u"headers"].toObject().keys()) {
        // A tenant's name is often a number, which people write without quotes.
        const QJsonValue value = entry[u"headers"][name];
        settings.headers.insert(name, value.toVariant().toString());
    }
    return settings;
}

QJsonObject writePrometheus(const PrometheusSettings &settings)
{
    QJsonObject headers;
    for (const auto &[name, value] : settings.headers.asKeyValueRange())
        headers.insert(name, value);
    return {{u"address"_s, settings.address},
            {u"tokenCommand"_s, settings.tokenCommand},
            {u"tokenInKeychain"_s, settings.tokenInKeychain},
            {u"context"_s, settings.context},
            {u"selector"_s, settings.selector},
            {u"headers"_s, headers},
            {u"username"_s, settings.username},
            {u"caFile"_s, settings.caFile}};
}

ContextSettings readContext(const QJsonValue &entry)
{
    ContextSettings settings{toStringList(entry[u"namespaces"]),       entry[u"importDeclined"].toBool(),
                             entry[u"scraping"].toBool(true),          toStringList(entry[u"scrapeTargets"]),
                             entry[u"kueueServiceAccount"].toString(), readPrometheus(entry[u"prometheus"])};
    settings.load = readLoadRules(entry[u"load"]);
    settings.nodeMetric = entry[u"nodeMetric"].toString();
    settings.alias = entry[u"alias"].toString();
    settings.colour = entry[u"colour"].toString();
    settings.groups = toStringList(entry[u"groups"]);
    settings.keepsRecording = entry[u"record"].toBool();
    settings.keepsLogTails = entry[u"keepLogTails"].toBool();
    settings.boards = readBoards(entry);
    for (const QString &finding : entry[u"snoozed"].toObject().keys())
        settings.snoozed.insert(
            finding, parseRfc3339(entry[u"snoozed"][finding].toString().toStdString()).value_or(Timestamp()));
    return settings;
}

QJsonObject writeContext(const ContextSettings &settings)
{
    QJsonObject entry;

    entry.insert(u"namespaces", QJsonArray::fromStringList(settings.namespaces));
    entry.insert(u"importDeclined", settings.importDeclined);
    entry.insert(u"scraping", settings.scraping);
    entry.insert(u"scrapeTargets", QJsonArray::fromStringList(settings.scrapeTargets));
    entry.insert(u"kueueServiceAccount", settings.kueueServiceAccount);
    entry.insert(u"prometheus", writePrometheus(settings.prometheus));
    entry.insert(u"boards", writeBoards(settings.boards));
    entry.insert(u"record", settings.keepsRecording);
    entry.insert(u"keepLogTails", settings.keepsLogTails);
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

SettingsValues readValues(const QJsonObject &content, const QString &context)
{
    return {readPreferences(content), readHistoryLimits(content.value(u"history")),
            readContext(content.value(u"contexts")[context])};
}

QJsonObject writeValues(const SettingsValues &values, const QString &context)
{
    const Preferences &preferences = values.preferences;
    return {{u"teamLabel"_s, preferences.teamLabel},
            {u"fleetGroup"_s, preferences.fleetGroup},
            {u"ownerKeys"_s, QJsonArray::fromStringList(preferences.ownerKeys)},
            {u"prices"_s, writePrices(preferences.prices)},
            {u"views"_s, writeViews(preferences.views)},
            {u"theme"_s, themeKeys().at(int(preferences.theme))},
            {u"notify"_s, QJsonObject{{u"findings"_s, preferences.notifiesOfFindings},
                                      {u"failedJobs"_s, preferences.notifiesOfFailures}}},
            {u"history"_s, QJsonObject{{u"days"_s, int(values.history.retention.count())},
                                       {u"mebibytes"_s, values.history.mebibytes}}},
            {u"contexts"_s, QJsonObject{{context, writeContext(values.context)}}}};
}

/// `target`, changed only where `after` differs from `before`.
QJsonObject withDifference(QJsonObject target, const QJsonObject &before, const QJsonObject &after)
{
    for (const QString &key : before.keys() + after.keys()) {
        const QJsonValue old = before.value(key);
        const QJsonValue fresh = after.value(key);
        if (fresh.isUndefined())
            target.remove(key);
        else if (fresh != old && fresh.isObject() && (!target.contains(key) || target.value(key).isObject()))
            target.insert(key,
                          withDifference(target.value(key).toObject(), old.toObject(), fresh.toObject()));
        else if (fresh != old)
            target.insert(key, fresh);
    }
    return target;
}

void applyEdits(QJsonObject &content, const QString &context, const SettingsValues &before,
                const SettingsValues &after)
{
    content = withDifference(content, writeValues(before, context), writeValues(after, context));
    if (before.context.boards == after.context.boards)
        return;
    // Remove the old key `pins`. Its charts were read into a board, which has just been written.
    QJsonObject contexts = content.value(u"contexts").toObject();
    QJsonObject entry = contexts.value(context).toObject();
    entry.remove(u"pins");
    contexts.insert(context, entry);
    content.insert(u"contexts", contexts);
}

std::vector<SettingsMistake> mistakesIn(const StoredFile &file, const QJsonObject &content)
{
    return findSettingsMistakes(content, file.readText().value_or(QByteArray()));
}

Result<void> changeUnlessLossy(const StoredFile &file, const std::function<void(QJsonObject &)> &edit)
{
    for (const SettingsMistake &mistake : mistakesIn(file, file.read().value_or(QJsonObject()))) {
        if (mistake.isRepeat)
            return fail(tr("Nothing was saved, since %1 gives \"%2\" twice. Take one of the two out.")
                            .arg(file.path(), mistake.place));
    }
    return file.change(edit);
}

Result<void> changeValues(const StoredFile &file, const QString &context,
                          const std::function<void(SettingsValues &)> &edit)
{
    return changeUnlessLossy(file, [&](QJsonObject &content) {
        const SettingsValues before = readValues(content, context);
        SettingsValues after = before;
        edit(after);
        applyEdits(content, context, before, after);
    });
}

} // namespace

const QStringList &usualOwnerKeys()
{
    static const QStringList keys{u"workload.codeflare.dev/user"_s,
                                  u"user"_s,
                                  u"metaflow/owner"_s,
                                  u"metaflow/user"_s,
                                  u"workflows.argoproj.io/creator-preferred-username"_s,
                                  u"workflows.argoproj.io/creator-email"_s,
                                  u"skypilot-user"_s,
                                  u"armada_owner"_s,
                                  u"notebooks.kubeflow.org/creator"_s,
                                  u"hub.jupyter.org/username"_s,
                                  u"owner"_s};
    return keys;
}

const QStringList &themeKeys()
{
    static const QStringList keys{u"system"_s, u"light"_s, u"dark"_s};
    return keys;
}

Settings::Settings(const QString &folder) : m_file(folder + u"/settings.json"_s, 1) {}

Result<ContextSettings> Settings::forContext(const QString &name) const
{
    return m_file.read().map(
        [&](const QJsonObject &content) { return readContext(content.value(u"contexts")[name]); });
}

Result<void> Settings::changeContext(const QString &name,
                                     const std::function<void(ContextSettings &)> &edit) const
{
    return changeValues(m_file, name, [&](SettingsValues &values) { edit(values.context); });
}

Preferences Settings::preferences() const
{
    return readPreferences(m_file.read().value_or(QJsonObject()));
}

Result<void> Settings::changePreferences(const std::function<void(Preferences &)> &edit) const
{
    return changeValues(m_file, {}, [&](SettingsValues &values) { edit(values.preferences); });
}

SettingsValues Settings::valuesFor(const QString &context) const
{
    const Result<QJsonObject> content = m_file.read();
    return content ? readValues(*content, context) : SettingsValues{.history = mostHistory};
}

Result<void> Settings::saveEdits(const QString &context, const SettingsValues &before,
                                 const SettingsValues &after) const
{
    if (writeValues(before, context) == writeValues(after, context))
        return {};
    return changeUnlessLossy(m_file,
                             [&](QJsonObject &content) { applyEdits(content, context, before, after); });
}

ReadHistoryLimits Settings::followHistoryLimits() const
{
    ReadHistoryLimits read = [file = m_file, last = std::optional<HistoryLimits>()]() mutable {
        const Result<QJsonObject> content = file.read();
        if (!content)
            return last;
        const bool isInDoubt =
            std::ranges::any_of(mistakesIn(file, *content), &SettingsMistake::mayConcernHistory);
        last = isInDoubt ? std::nullopt : std::optional(readHistoryLimits(content->value(u"history")));
        if (last)
            rememberHistoryLimits(*last);
        return last;
    };
    read();
    return read;
}

QStringList Settings::mistakes() const
{
    const Result<QJsonObject> content = m_file.read();
    if (!content)
        return {content.error().message};
    QStringList messages;
    for (const SettingsMistake &mistake : mistakesIn(m_file, *content)) {
        messages.append(tr("%1: \"%2\" %3.").arg(path(), mistake.place, mistake.cause));
        if (mistake.mayConcernHistory)
            messages.last() += tr(" No history is deleted until this is mended.");
    }
    return messages;
}

} // namespace batchscope
