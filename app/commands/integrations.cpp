#include "app/commands/console.h"
#include "app/commands/historyreading.h"
#include "app/commands/jsonvalues.h"
#include "app/commands/reading.h"
#include "models/history/pastadoption.h"
#include "models/items/csv.h"
#include "models/items/tables.h"
#include "models/support/format.h"

#include <QJsonArray>

namespace batchscope {

namespace {

QJsonObject tallyAsJson(const std::optional<JobTally> &jobs)
{
    const bool isTold = jobs && jobs->isTold();
    return {{u"managedJobs"_s, isTold ? jobs->managed : QJsonValue()},
            {u"unmanagedJobs"_s, isTold ? jobs->unmanaged : QJsonValue()}};
}

/// Returns the fields that a row and each of its contexts have in common.
QJsonObject jobsAsJson(const std::optional<JobTally> &jobs, const std::optional<JobTally> &before)
{
    QJsonObject object = tallyAsJson(jobs);
    object.insert(u"unknownJobs", jobs ? jobs->unknown : QJsonValue());
    object.insert(u"before", before ? tallyAsJson(before) : QJsonValue());
    return object;
}

QJsonObject sumsAsJson(const AdoptionRow &row)
{
    QJsonObject object = jobsAsJson(row.jobs, row.before);
    object.insert(u"enabledIn", row.enabledIn);
    object.insert(u"installedIn", row.installedIn);
    object.insert(u"unknownIn", row.unknownIn);
    object.insert(u"changePoints", orNull(row.change));
    return object;
}

QJsonObject integrationAsJson(const AdoptionRow &row, const Adoption &adoption)
{
    QJsonArray contexts;
    for (const ClusterAdoption &cluster : adoption.clusters) {
        const IntegrationUse use = cluster.use(row.name);
        QJsonObject entry = jobsAsJson(use.jobs, use.before);
        entry.insert(u"context", cluster.context.name);
        entry.insert(u"enabled", orNull(use.enabled));
        entry.insert(u"installed", orNull(use.installed));
        contexts.append(entry);
    }
    QJsonObject object = sumsAsJson(row);
    object.insert(u"name", row.name);
    object.insert(u"contexts", contexts);
    return object;
}

QByteArray adoptionAsJson(const Adoption &adoption)
{
    QJsonArray rows;
    for (const AdoptionRow &row : adoption.rows)
        rows.append(integrationAsJson(row, adoption));
    QJsonArray clusters;
    for (const ClusterAdoption &cluster : adoption.clusters) {
        QJsonObject entry = recordingAsJson(cluster.context, cluster.covered, cluster.problem);
        entry.insert(u"beforeCoveragePercent", cluster.coveredBefore);
        entry.insert(u"partial", cluster.isPartial);
        entry.insert(u"hasKueue", orNull(cluster.hasKueue));
        entry.insert(u"kueueVersion", orNull(cluster.kueueVersion));
        entry.insert(u"differences", QJsonArray::fromStringList(cluster.differences));
        clusters.append(entry);
    }
    QJsonArray changes;
    for (const auto &[at, context, name, enabled] : adoption.changes)
        changes.append(QJsonObject{{u"at"_s, toRfc3339(at)},
                                   {u"context"_s, context.name},
                                   {u"name"_s, name},
                                   {u"enabled"_s, enabled}});
    QJsonArray versions;
    for (const auto &[at, context, from, to] : adoption.upgrades)
        versions.append(QJsonObject{
            {u"at"_s, toRfc3339(at)}, {u"context"_s, context.name}, {u"from"_s, from}, {u"to"_s, to}});

    const auto [range, before] = *adoption.period;
    return toJsonText(QJsonDocument(QJsonObject{{u"schema"_s, 1},
                                                {u"generatedAt"_s, toRfc3339(adoption.at)},
                                                {u"since"_s, toRfc3339(range.from)},
                                                {u"until"_s, toRfc3339(range.to)},
                                                {u"beforeSince"_s, toRfc3339(before.from)},
                                                {u"clusters"_s, clusters},
                                                {u"rows"_s, rows},
                                                {u"total"_s, sumsAsJson(adoption.total)},
                                                {u"changes"_s, changes},
                                                {u"versionChanges"_s, versions}}));
}

/// Gives each cluster a row rather than a column, because a terminal's width is limited.
QString clustersAsText(const Adoption &adoption)
{
    TextTable table{
        {{tr("CLUSTER"), tr("KUEUE"), tr("RECORDED"), tr("ENABLED, WITH THE SHARE OF JOBS MANAGED")}}, {2}};
    for (const ClusterAdoption &cluster : adoption.clusters) {
        QStringList shares;
        for (const AdoptionRow &row : adoption.rows) {
            if (const IntegrationUse use = cluster.use(row.name); use.enabled == true)
                shares.append(tr("%1 %2").arg(
                    row.label, use.jobs && use.jobs->total() == 0
                                   ? tr("(no jobs)")
                                   : formatManagedShare(use.jobs.value_or(JobTally()).share())));
        }
        table.rows.append({cluster.context.shortName(), cluster.describeKueue(), formatShare(cluster.covered),
                           cluster.otherwise.enabled ? shares.join(u", ") : unknownMark()});
    }
    return table.render();
}

QString adoptionAsText(const Adoption &adoption)
{
    const auto list = [](const QString &heading, const QStringList &lines) {
        return lines.isEmpty() ? QString() : u'\n' + heading + u"\n  "_s + lines.join(u"\n  ") + u'\n';
    };
    return periodHeading(adoption.scope().context, adoption.clusters.size(), adoption.period->range,
                         adoption.describeCoverage()) +
           adoption.describeTotal() + u"\n\n"_s + TextTable::of(adoptionTable(adoption), {}).render() +
           u'\n' + clustersAsText(adoption) +
           list(tr("Changes of configuration"), adoption.describeChanges()) +
           list(tr("Unlike the rest of its group"), adoption.describeDifferences());
}

ExitStatus runIntegrations(const Invocation &invocation, const Workspace &workspace)
{
    const Result<OutputFormat> format = outputFormatOf(invocation, OutputFormat::Csv);
    const Result<Period> period = periodOf(invocation, usualAdoptionSpan).and_then(checkAdoptionPeriod);
    if (!format || !period)
        return wrongUsage((format ? period.error() : format.error()).message);
    const Result<AdoptionPtr> read =
        chooseContexts(invocation, workspace).and_then([&](const std::vector<KnownContext> &contexts) {
            return readAdoption(contexts, *period, invocation, workspace);
        });
    if (!read)
        return failure(read.error().message);

    const Adoption &adoption = **read;
    const ExitStatus printed =
        printResult(format == OutputFormat::Json  ? adoptionAsJson(adoption)
                    : format == OutputFormat::Csv ? Sheet::of(adoptionTable(adoption)).toCsv()
                                                  : adoptionAsText(adoption).toUtf8());
    return std::max(printed, exitStatusOf(adoption, invocation));
}

} // namespace

Command integrationsCommand()
{
    return {.name = u"integrations"_s,
            .usage = tr("integrations [--since 90d] [--until TIME] [-o table|json|csv] [--all-contexts]"),
            .summary = tr(
                "Where each of Kueue's integrations is enabled, and the jobs that it managed, from history."),
            .options = QList{outputOption()} + periodOptions() + fleetOptions(),
            .takesSeveralContexts = true,
            .run = runIntegrations};
}

} // namespace batchscope
