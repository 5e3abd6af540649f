#include "app/commands/console.h"
#include "app/commands/historyreading.h"
#include "app/commands/jsonvalues.h"
#include "app/commands/reading.h"
#include "models/items/csv.h"
#include "models/items/tables.h"
#include "models/support/format.h"

#include <QJsonArray>

namespace batchscope {

namespace {

QJsonObject countsAsJson(const ActivityRow::Counts &counts)
{
    QJsonObject object;
    for (size_t i = 0; const QString &event : jobEventNames())
        object.insert(event, orNull(counts.at(i++)));
    return object;
}

QByteArray activityAsJson(const Activity &activity, Timestamp now)
{
    QJsonArray rows;
    for (const ActivityRow &row : activity.rows) {
        QJsonObject object = countsAsJson(row.jobs);
        object.insert(u"context", row.context.name);
        object.insert(u"namespace", orNull(row.namespaceName));
        object.insert(u"resource", row.resource);
        object.insert(u"podsCreated", orNull(row.podsCreated));
        object.insert(u"servicesCreated", orNull(row.servicesCreated));
        object.insert(u"operator", row.byOperator ? countsAsJson(*row.byOperator) : QJsonValue());
        rows.append(object);
    }
    QJsonArray clusters;
    for (const auto &[context, covered, isPartial, problem] : activity.clusters) {
        QJsonObject entry = recordingAsJson(context, covered, problem);
        entry.insert(u"partial", isPartial);
        clusters.append(entry);
    }
    return toJsonText(QJsonDocument(QJsonObject{{u"schema"_s, 1},
                                                {u"generatedAt"_s, toRfc3339(now)},
                                                {u"since"_s, toRfc3339(activity.range.from)},
                                                {u"until"_s, toRfc3339(activity.range.to)},
                                                {u"clusters"_s, clusters},
                                                {u"rows"_s, rows}}));
}

QString activityAsText(const Activity &activity)
{
    std::vector<ContextLabel> contexts;
    double covered = 0;
    for (const Activity::Recording &cluster : activity.clusters) {
        contexts.push_back(cluster.context);
        covered += cluster.covered / double(activity.clusters.size());
    }
    QString coverage = tr("%1 of the period recorded").arg(formatShare(covered));
    if (std::ranges::any_of(activity.clusters, &Activity::Recording::isPartial))
        coverage += tr(" (in part)");
    if (contexts.size() > 1)
        coverage = tr("%1 of %2 clusters · %3")
                       .arg(std::ranges::count_if(activity.clusters, &QString::isEmpty,
                                                  &Activity::Recording::problem))
                       .arg(contexts.size())
                       .arg(coverage);
    const QString heading = periodHeading(labelOfAll(contexts), contexts.size(), activity.range, coverage);
    if (activity.rows.empty())
        return heading + tr("Nothing happened to any job in the time recorded.\n");

    Table table = activityTable(activity.rows);
    const bool anyOperator =
        std::ranges::any_of(activity.rows, [](const ActivityRow &row) { return row.byOperator.has_value(); });
    std::erase_if(table.columns, [&](const Column &column) {
        return (!anyOperator && column.key.endsWith(u"operator reports")) ||
               (contexts.size() == 1 && column.key == u"Context");
    });
    return heading + TextTable::of(table, {}).render();
}

ExitStatus runActivity(const Invocation &invocation, const Workspace &workspace)
{
    const Result<OutputFormat> format = outputFormatOf(invocation, OutputFormat::Csv);
    const Result<Period> period = periodOf(invocation, usualActivitySpan);
    if (!format || !period)
        return wrongUsage((format ? period.error() : format.error()).message);
    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts)
        return failure(contexts.error().message);

    const Timestamp now = systemNow();
    const Activity activity = activityOf(workspace, *contexts, period->range, invocation.namespaces, now);
    size_t lacking = 0;
    for (const Activity::Recording &cluster : activity.clusters) {
        if (cluster.problem.isEmpty())
            continue;
        warn(tr("%1: %2").arg(cluster.context.name, cluster.problem));
        ++lacking;
    }
    // There can be rows even for a time that nobody recorded, because objects carry their own timestamps.
    if (lacking == activity.clusters.size() && activity.rows.empty())
        return ExitStatus::Failed;
    const ExitStatus printed =
        printResult(format == OutputFormat::Json  ? activityAsJson(activity, now)
                    : format == OutputFormat::Csv ? Sheet::of(activityTable(activity.rows)).toCsv()
                                                  : activityAsText(activity).toUtf8());
    return invocation.strict && lacking > 0 ? ExitStatus::Failed : printed;
}

} // namespace

Command activityCommand()
{
    return {.name = u"activity"_s,
            .usage = tr("activity [--since 1h] [--until TIME] [-o table|json|csv] [--all-contexts]"),
            .summary = tr(
                "Jobs created, ended and deleted over a period, by namespace and framework, from history."),
            .options = QList{outputOption()} + periodOptions() + fleetOptions(),
            .takesSeveralContexts = true,
            .run = runActivity};
}

} // namespace batchscope
