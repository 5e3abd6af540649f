#include "app/commands/console.h"
#include "app/commands/historyreading.h"
#include "app/commands/reading.h"
#include "app/commands/reportjson.h"
#include "app/commands/reportsummary.h"
#include "models/items/csv.h"
#include "models/items/tables.h"
#include "models/support/format.h"
#include "models/support/shortnames.h"

namespace batchscope {
namespace {

QString section(const QString &title, Coverage coverage, const Table &table, RowOrder order = {})
{
    if (coverage == Coverage::None)
        return tr("\n%1: unknown\n").arg(title);
    const QString heading = coverage == Coverage::Some ? tr("%1 (partial)").arg(title) : title;
    if (table.rowCount == 0)
        return tr("\n%1: none\n").arg(heading);
    return u'\n' + heading + u'\n' + TextTable::of(table, order).render(u"  "_s);
}

/// Lists the findings as a table for a pipe, and as paragraphs for a terminal, which has no room for
/// sentences in a column.
QString findingsAsText(const Analysis &analysis)
{
    if (!terminalWidth() || analysis.findings.rows.empty())
        return section(tr("Findings"), analysis.findings.coverage,
                       findingsTable(analysis, analysis.findings.rows));
    QString text =
        analysis.findings.coverage == Coverage::All ? tr("\nFindings\n") : tr("\nFindings (partial)\n");
    for (const Finding &finding : analysis.findings.rows) {
        const QString explanation = plainLine(finding.message + u' ' + finding.nextStep);
        text +=
            u"  "_s +
            cutTo(plainLine(tr("%1: %2").arg(labelOf(finding.kind), finding.subject)), *terminalWidth() - 2) +
            u"\n    "_s + linesOf(explanation, *terminalWidth() - 4, LongWords::Break).join(u"\n    "_s) +
            u'\n';
    }
    return text;
}

/// Returns the table of jobs with more columns made optional, so that a narrow terminal keeps the column that
/// says why a job waits.
Table jobsForTerminal(const Analysis &analysis)
{
    Table table = jobsTable(analysis, analysis.jobs.rows);
    for (Column &column : table.columns) {
        if (column.key == u"GPUs asked" || column.key == u"Created" || column.key == u"Admitting queue" ||
            column.key == u"Owner")
            column.shown = Column::Shown::IfRoom;
    }
    return table;
}

QString pluginsAsText(const Analysis &analysis)
{
    QString text;
    for (const PluginVerdict &verdict : analysis.thresholds.plugins)
        text += tr("\n%1: %2\n").arg(verdict.title(), keyOf(verdict.state)) +
                wrapped(describePlugin(verdict, analysis.nodes.rows.all()).join(u' '), u"  "_s);
    return text;
}

QString reportAsText(const Analysis &analysis, bool withTables)
{
    QStringList heading{plainLine(analysis.context.name), formatTime(analysis.at)};
    if (!analysis.settings.namespaces.isEmpty())
        heading.insert(1, tr("namespace %1").arg(analysis.settings.namespaces.join(u", ")));
    if (analysis.isPast)
        heading.append(tr("From history"));
    if (analysis.context.isDemo)
        heading.append(tr("Demo data"));
    QString text = fitted(heading.join(u" · "_s));
    if (const std::optional<QString> failed = analysis.failure())
        return text + fitted(tr("  Failed: %1").arg(plainLine(*failed)));
    text += summaryOf(analysis, terminalWidth());
    if (!withTables)
        return text + u'\n' + fitted(tr("Add --full for the tables of jobs, queues, nodes and findings."));

    const Source &metrics = analysis.source(analysis.usageSource);
    const QString withoutUsage = metrics.coverage == Coverage::None
                                     ? fitted(plainLine(metrics.detail + u' ' + metrics.fix))
                                     : QString();
    return text +
           section(tr("Jobs per framework"), analysis.frameworks.coverage,
                   frameworksTable(analysis, analysis.frameworks.rows)) +
           section(tr("Kueue integrations"), analysis.integrations.coverage,
                   integrationsTable(analysis, analysis.integrations.rows)) +
           section(tr("Queues"), analysis.queues.coverage, queuesTable(analysis, analysis.queues.rows)) +
           findingsAsText(analysis) +
           section(tr("Nodes"), analysis.nodes.coverage, nodesTable(analysis, analysis.nodes.rows)) +
           withoutUsage + pluginsAsText(analysis) +
           section(tr("Operators' own counters"), analysis.counters.coverage,
                   countersTable(analysis.counters.rows)) +
           section(tr("Jobs"), analysis.jobs.coverage, jobsForTerminal(analysis), {0});
}

QString fleetAsText(const FleetPtr &fleet)
{
    TextTable matrix{.rows = {{tr("INTEGRATION")}}, .hasHeader = true};
    for (const Fleet::Member &member : fleet->clusters)
        matrix.rows.first().append(member.summary().context.shortName());
    for (const auto &[name, label] : fleet->integrations) {
        QStringList &cells = matrix.rows.emplace_back(QStringList{name});
        for (const Fleet::Member &member : fleet->clusters) {
            const ClusterSummary::Integration integration = member.integration(name);
            const QString used = integration.usesAreKnown
                                     ? formatCount(member.byIntegration.value(name).managed)
                                     : unknownMark();
            cells.append(!integration.enabled   ? unknownMark()
                         : *integration.enabled ? tr("on, %1").arg(used)
                                                : tr("off"));
        }
    }
    return fitted(fleet->describeTotals() +
                  (fleet->scope().context.isDemo ? tr(" · Demo data") : QString())) +
           section(tr("Clusters"), Coverage::All, fleetTable(fleet)) +
           tr("\nKueue integrations, with the jobs that each manages\n") + matrix.render(u"  "_s);
}

/// Returns a row for each job of every cluster, with the context in the first column.
QByteArray asCsv(const std::vector<AnalysisPtr> &clusters)
{
    Sheet all;
    for (const AnalysisPtr &cluster : clusters) {
        const Table jobs = jobsTable(*cluster, cluster->jobs.rows);
        Sheet sheet = Sheet::of(jobs, arrangeRows(jobs, {}, {0}).rows);
        for (size_t i = all.rows.empty() ? 0 : 1; i < sheet.rows.size(); ++i) {
            sheet.rows[i].emplace(sheet.rows[i].begin(), i == 0 ? tr("Context") : cluster->context.name);
            all.rows.push_back(sheet.rows[i]);
        }
    }
    return all.toCsv();
}

/// `at` is the time that the analyses describe.
ExitStatus printReport(std::vector<AnalysisPtr> clusters, Timestamp at, OutputFormat format,
                       const Invocation &invocation)
{
    for (const AnalysisPtr &cluster : clusters) {
        warnOfTrouble(*cluster);
        keepUntilExit(cluster);
    }
    const ExitStatus status = exitStatusOf(clusters, invocation);
    const FleetPtr fleet = invocation.isFleet || clusters.size() > 1 ? fleetOf(clusters, at) : nullptr;
    // With --all-contexts or --group, count each cluster once. Contexts that were named with --context each
    // keep their whole entry.
    if (invocation.isFleet)
        clusters = withoutRepeats(clusters, *fleet);

    if (format == OutputFormat::Json)
        return std::max(status, printReportAsJson(clusters, fleet.get(), systemNow()));
    if (format == OutputFormat::Csv)
        return std::max(status, printResult(asCsv(clusters)));
    QStringList tables;
    if (!invocation.isFleet || invocation.parser.isSet(u"full"_s)) {
        for (const AnalysisPtr &cluster : clusters)
            tables.append(reportAsText(*cluster, invocation.parser.isSet(u"full"_s) || !terminalWidth()));
    }
    if (fleet)
        tables.append(fleetAsText(fleet));
    return std::max(status, printResult(tables.join(u'\n').toUtf8()));
}

ExitStatus runReport(const Invocation &invocation, const Workspace &workspace)
{
    const Result<OutputFormat> format = outputFormatOf(invocation, OutputFormat::Csv);
    const bool isPast = invocation.parser.isSet(u"at"_s);
    const Result<Timestamp> at =
        isPast ? parsePastTime(u"--at"_s, invocation.parser.value(u"at"_s), systemNow()) : systemNow();
    if (!format || !at)
        return wrongUsage((format ? at.error() : format.error()).message);
    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts)
        return failure(contexts.error().message);

    if (isPast) {
        const Result<std::vector<AnalysisPtr>> moments = readMoments(*contexts, *at, invocation, workspace);
        return moments ? printReport(*moments, *at, *format, invocation) : failure(moments.error().message);
    }
    ClusterReading reading(*contexts, invocation, workspace, {.forecasts = true});
    // Stop the monitors first, so that they free their objects while the report is printed. That takes long
    // for a large cluster.
    reading.stop();
    return printReport(reading.analyses(), systemNow(), *format, invocation);
}

} // namespace

Command reportCommand()
{
    return {
        .name = u"report"_s,
        .usage = tr("report [--full] [--at TIME] [-o table|json|csv] [--context NAME]... [--all-contexts]"),
        .summary = tr("Read everything once, and print its totals and what needs attention."),
        .options =
            QList<QCommandLineOption>{
                {u"full"_s,
                 tr("Print the tables too. A pipe or a file gets them anyway, except for a fleet.")},
                {u"at"_s, tr("Report that moment from history: a span such as 2h, or a time."), u"TIME"_s},
                teamLabelOption(),
                outputOption()} +
            fleetOptions(),
        .takesSeveralContexts = true,
        .run = runReport};
}

} // namespace batchscope
