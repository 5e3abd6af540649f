#include "models/history/usage.h"

#include "app/commands/console.h"
#include "app/commands/historyreading.h"
#include "app/commands/jsonvalues.h"
#include "app/commands/reading.h"
#include "models/items/csv.h"
#include "models/items/tables.h"

#include <QCommandLineOption>
#include <QJsonArray>
#include <QJsonDocument>

namespace batchscope {

namespace {

QJsonObject
figuresAsJson(const std::function<std::optional<double>(std::optional<double> UsageFigures::*)> &valueOf)
{
    return {{u"jobsRun"_s, orNull(valueOf(&UsageFigures::jobsRun))},
            {u"jobsFailed"_s, orNull(valueOf(&UsageFigures::jobsFailed))},
            {u"gpuHours"_s, orNull(valueOf(&UsageFigures::gpuHours))},
            {u"idleGpuHours"_s, orNull(valueOf(&UsageFigures::idleGpuHours))},
            {u"lostGpuHours"_s, orNull(valueOf(&UsageFigures::lostGpuHours))},
            {u"cost"_s, orNull(valueOf(&UsageFigures::cost))},
            {u"idleCost"_s, orNull(valueOf(&UsageFigures::idleCost))},
            {u"lostCost"_s, orNull(valueOf(&UsageFigures::lostCost))},
            {u"quotaPercent"_s, orNull(valueOf(&UsageFigures::quotaPercent))},
            {u"waitP50Seconds"_s, orNull(valueOf(&UsageFigures::waitP50))},
            {u"waitP95Seconds"_s, orNull(valueOf(&UsageFigures::waitP95))}};
}

QJsonObject toJson(const UsageFigures &figures)
{
    QJsonObject object = figuresAsJson([&](auto figure) { return figures.*figure; });
    object.insert(u"coverage", QJsonObject{{u"percent"_s, figures.covered},
                                           {u"idlePercent"_s, figures.idleCovered},
                                           {u"idlePartial"_s, figures.isIdlePartial},
                                           {u"quotaPercent"_s, figures.quotaCovered},
                                           {u"partial"_s, figures.isPartial}});
    return object;
}

QJsonObject toJson(const UsageRow &row)
{
    QJsonObject object = toJson(row.now);
    object.insert(u"name", orNull(row.name));
    object.insert(u"before", toJson(row.before));
    object.insert(u"changePercent", figuresAsJson([&](auto figure) { return row.changes.*figure; }));
    return object;
}

QJsonObject toJson(const ForecastScore &score)
{
    return {{u"scored"_s, score.scored},
            {u"startedByLatestPercent"_s, orNull(score.heldPercent)},
            {u"medianErrorSeconds"_s,
             score.medianError ? QJsonValue(toSeconds(*score.medianError)) : QJsonValue()}};
}

QJsonObject toJson(const ModelCapacity &capacity)
{
    const auto &[percentOfTime, gpuHours, usualGpus, savedHours] = capacity.shortage;
    return {{u"gpuHours"_s, capacity.hours.all()},
            {u"held"_s, capacity.hours.held},
            {u"idle"_s, orNull(capacity.idleHours)},
            {u"idlePartial"_s, capacity.isIdlePartial},
            {u"free"_s, capacity.hours.free},
            {u"unavailable"_s, capacity.hours.unavailable},
            {u"waiting"_s, capacity.hours.waiting},
            {u"shortage"_s, QJsonObject{{u"percentOfTime"_s, percentOfTime},
                                        {u"gpuHours"_s, gpuHours},
                                        {u"moreGpus"_s, usualGpus},
                                        {u"savedGpuHours"_s, savedHours}}}};
}

QJsonValue toJson(const Capacity &capacity)
{
    if (capacity.covered <= 0)
        return {};
    QJsonArray models;
    for (const ModelCapacity &model : capacity.models) {
        QJsonObject entry = toJson(model);
        entry.insert(u"name", orNull(model.model.value_or(QString())));
        models.append(entry);
    }
    QJsonObject object = toJson(capacity.all);
    object.insert(u"coveragePercent", capacity.covered);
    object.insert(u"models", models);
    return object;
}

QByteArray asJson(const Usage &usage)
{
    QJsonArray rows;
    for (const UsageRow &row : usage.rows)
        rows.append(toJson(row));
    QJsonArray clusters;
    for (const auto &[context, covered, problem] : usage.clusters)
        clusters.append(recordingAsJson(context, covered, problem));
    const auto [range, before] = usage.query.period;
    return toJsonText(QJsonDocument(QJsonObject{{u"schema"_s, 1},
                                                {u"generatedAt"_s, toRfc3339(usage.at)},
                                                {u"since"_s, toRfc3339(range.from)},
                                                {u"until"_s, toRfc3339(range.to)},
                                                {u"beforeSince"_s, toRfc3339(before.from)},
                                                {u"by"_s, usageGroupingKeys().at(int(usage.query.by))},
                                                {u"teamLabel"_s, orNull(usage.query.teamLabel)},
                                                {u"clusters"_s, clusters},
                                                {u"currency"_s, orNull(usage.query.prices.currency)},
                                                {u"capacity"_s, toJson(usage.capacity)},
                                                {u"unanswered"_s, orNull(usage.unanswered)},
                                                {u"forecasts"_s, toJson(usage.forecasts)},
                                                {u"rows"_s, rows},
                                                {u"total"_s, toJson(usage.total)}}));
}

QString usageAsText(const UsagePtr &usage)
{
    Table table = usageTable(usage);
    if (usage->query.prices.gpuHour.isEmpty())
        std::erase_if(table.columns, [](const Column &column) { return column.key.startsWith(u"Cost"); });
    QString text = periodHeading(usage->scope().context, usage->clusters.size(), usage->query.period.range,
                                 usage->describeCoverage()) +
                   TextTable::of(table, {}).render() + u'\n' + fitted(usage->describeTotal());
    if (!usage->capacity.models.empty())
        text += fitted(usage->capacity.describe() + u' ' + usage->capacity.all.describeDemand());
    if (usage->forecasts.scored > 0)
        text += fitted(usage->forecasts.describe());
    return usage->unanswered.isEmpty() ? text : text + fitted(usage->unanswered);
}

ExitStatus runUsage(const Invocation &invocation, const Workspace &workspace)
{
    const Result<OutputFormat> format = outputFormatOf(invocation, OutputFormat::Csv);
    const Result<Period> period = periodOf(invocation, usualUsageSpan);
    const qsizetype by = usageGroupingKeys().indexOf(invocation.parser.value(u"by"_s));
    if (!format || !period)
        return wrongUsage((format ? period.error() : format.error()).message);
    if (by < 0)
        return wrongUsage(tr("--by takes one of %1, not \"%2\".")
                              .arg(usageGroupingKeys().join(u", "), invocation.parser.value(u"by"_s)));
    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts)
        return failure(contexts.error().message);

    const Result<UsagePtr> usage = readUsage(*contexts, *period, UsageGrouping(by), invocation, workspace);
    if (!usage)
        return failure(usage.error().message);
    const ExitStatus printed =
        printResult(format == OutputFormat::Json  ? asJson(**usage)
                    : format == OutputFormat::Csv ? Sheet::of(usageTable(*usage)).toCsv()
                                                  : usageAsText(*usage).toUtf8());
    return std::max(printed, exitStatusOf(**usage, invocation));
}

} // namespace

Command usageCommand()
{
    return {.name = u"usage"_s,
            .usage = tr("usage [--since 7d] [--until TIME] [--by WHAT] [-o table|json|csv]"),
            .summary = tr("Jobs, GPU-hours, cost and waits over a period, from history."),
            .options =
                QList<QCommandLineOption>{
                    {u"by"_s, tr("team, owner, gpu-model, framework, queue or context; team by default."),
                     u"WHAT"_s, u"team"_s},
                    teamLabelOption(),
                    outputOption()} +
                periodOptions() + fleetOptions(),
            .takesSeveralContexts = true,
            .run = runUsage};
}

} // namespace batchscope
