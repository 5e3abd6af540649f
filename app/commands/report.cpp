#include "app/commands/reading.h"
#include "app/commands/reportjson.h"
#include "app/console.h"
#include "models/items/csv.h"
#include "models/items/tables.h"
#include "models/support/format.h"

namespace batchscope {
namespace {

QString section(const QString &title, Coverage coverage, const Table &table, const Analysis &analysis,
                RowOrder order = {})
{
    if (coverage == Coverage::None)
        return tr("\n%1: unknown\n").arg(title);
    const QString heading = coverage == Coverage::Some ? tr("%1 (partial)").arg(title) : title;
    const std::vector<size_t> rows = arrangeRows(table, analysis, {}, order);
    if (rows.empty())
        return tr("\n%1: none\n").arg(heading);

    TextTable text{{QStringList()}};
    for (const Column &column : table.columns) {
        if (column.kind == Column::Kind::Number)
            text.rightAligned.append(text.rows.first().size());
        text.rows.first().append(column.title.toUpper());
    }
    for (const size_t row : rows) {
        QStringList &cells = text.rows.emplace_back();
        for (const Column &column : table.columns)
            cells.append(column.cell(analysis, row).text);
    }
    return u'\n' + heading + u'\n' + text.render(u"  "_s);
}

QString asTable(const Analysis &analysis)
{
    QStringList heading{plainLine(analysis.context.name), formatTime(analysis.at)};
    if (!analysis.settings.namespaces.isEmpty())
        heading.insert(1, tr("namespace %1").arg(analysis.settings.namespaces.join(u", ")));
    if (analysis.context.isDemo)
        heading.append(tr("Demo data"));
    const QString text = heading.join(u" · "_s) + u'\n';
    if (const std::optional<QString> failed = analysis.failure())
        return text + tr("  Failed: %1\n").arg(plainLine(*failed));

    const Source &metrics = analysis.source(analysis.usageSource);
    const QString withoutUsage = metrics.coverage == Coverage::None
                                     ? plainLine(metrics.detail + u' ' + metrics.fix) + u'\n'
                                     : QString();
    return text +
           section(tr("Jobs per framework"), analysis.frameworks.coverage, frameworksTable(), analysis) +
           section(tr("Kueue integrations"), analysis.integrations.coverage, integrationsTable(), analysis) +
           section(tr("Queues"), analysis.queues.coverage, queuesTable(), analysis) +
           section(tr("Findings"), analysis.findings.coverage, findingsTable(), analysis) +
           section(tr("Nodes"), analysis.nodes.coverage, nodesTable(), analysis) + withoutUsage +
           section(tr("Operators' own counters"), analysis.counters.coverage, countersTable(), analysis) +
           section(tr("Jobs"), analysis.jobs.coverage, jobsTable(), analysis, {0});
}

/// A row for each job.
QByteArray asCsv(const std::vector<AnalysisPtr> &clusters)
{
    Sheet all;
    for (const AnalysisPtr &cluster : clusters) {
        Sheet sheet = Sheet::of(jobsTable(), *cluster, arrangeRows(jobsTable(), *cluster, {}, {0}));
        for (size_t i = all.rows.empty() ? 0 : 1; i < sheet.rows.size(); ++i) {
            sheet.rows[i].emplace(sheet.rows[i].begin(), i == 0 ? tr("Context") : cluster->context.name);
            all.rows.push_back(sheet.rows[i]);
        }
    }
    return all.toCsv();
}

ExitStatus run(const Invocation &invocation, const Workspace &workspace)
{
    const Result<OutputFormat> format = outputFormatOf(invocation, OutputFormat::Csv);
    if (!format)
        return wrongUsage(format.error().message);
    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts)
        return failure(contexts.error().message);

    std::vector<AnalysisPtr> clusters;
    QStringList tables;
    for (const KnownContext &context : *contexts) {
        clusters.push_back(readCluster(context, invocation, workspace));
        warnOfTrouble(*clusters.back());
        if (format == OutputFormat::Table)
            tables.append(asTable(*clusters.back()));
    }
    const ExitStatus printed = printResult(format == OutputFormat::Json  ? reportAsJson(clusters, systemNow())
                                           : format == OutputFormat::Csv ? asCsv(clusters)
                                                                         : tables.join(u'\n').toUtf8());
    return std::max(printed, exitStatusOf(clusters, invocation));
}

} // namespace

Command reportCommand()
{
    return {.name = u"report"_s,
            .usage = tr("report [-o table|json|csv] [--context NAME]..."),
            .summary = tr("Read everything once and print it."),
            .options = {outputOption()},
            .takesSeveralContexts = true,
            .run = run};
}

} // namespace batchscope
