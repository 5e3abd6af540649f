#include "models/items/tables.h"

#include "models/admission/wording.h"
#include "models/items/tablebuilder.h"
#include "models/items/tablemodel.h"

namespace batchscope {
namespace {

using Kind = Column::Kind;

bool jobMatches(const JobRow &job, const RowFilter &filter)
{
    const JobRecord &record = *job.record;
    if ((filter.framework && filter.framework != record.framework) ||
        (filter.state && filter.state != job.state))
        return false;
    return std::ranges::all_of(filter.words, [&](const QString &word) {
        const qsizetype colon = word.indexOf(u':');
        if (colon < 0)
            return hasWord(word, {record.name, record.namespaceName, record.framework->name, job.queue,
                                  keyOf(job.state)}) ||
                   (word.contains(u'/') && hasWord(word, {record.qualifiedName()}));
        const QStringView field = QStringView(word).first(colon);
        const QStringView value = QStringView(word).sliced(colon + 1);
        if (field == u"is")
            return std::ranges::any_of(job.findings,
                                       [&](const Finding &finding) { return keyOf(finding.kind) == value; });
        return value == (field == u"namespace" ? record.namespaceName
                         : field == u"queue"   ? job.queue
                                               : record.runtime);
    });
}

Cell waitingCell(const JobRow &job)
{
    return job.waiting ? Cell{keyOf(job.waiting->stage), {}, plainLine(describe(*job.waiting))} : Cell();
}

Cell sourceAgeCell(const Source &source, const Analysis &analysis)
{
    if (source.coverage == Coverage::None)
        return {};
    return source.readAt ? ageCell(source.readAt, analysis.at) : Cell{tr("live")};
}

} // namespace

const Table &jobsTable()
{
    static const Table table =
        TableOf<JobRow>([](const Analysis &analysis) -> const auto & { return analysis.jobs.rows.all(); },
                        [](const JobRow &job) { return job.record->uid; }, jobMatches)
            .text({u"Name"_s, tr("Name")}, 16, [](const JobRow &job) { return job.record->name; })
            .text({u"Namespace"_s, tr("Namespace")}, 13,
                  [](const JobRow &job) { return job.record->namespaceName; })
            .text({u"Framework"_s, tr("Framework")}, 12,
                  [](const JobRow &job) { return job.record->framework->name; })
            .column(
                {u"State"_s, tr("State")}, Kind::Text, 12,
                [](const JobRow &job) { return Cell{labelOf(job.state), job.state}; },
                [](const JobRow &job) { return SortKey(double(job.state)); })
            .column({u"Waits at"_s, tr("Waits at")}, Kind::Text, 14, waitingCell,
                    [](const JobRow &job) {
                        return job.waiting ? SortKey(double(job.waiting->stage)) : SortKey();
                    })
            .text({u"Queue"_s, tr("Queue")}, 12, [](const JobRow &job) { return job.queue; })
            .column(
                {u"Kueue"_s, tr("Kueue")}, Kind::Text, 7,
                [](const JobRow &job) { return Cell{formatYesNo(job.managed)}; },
                [](const JobRow &job) { return numberKey(job.managed); })
            .count({u"GPUs asked"_s, tr("GPUs asked")}, [](const JobRow &job) { return job.gpusAsked; })
            .count({u"GPUs held"_s, tr("GPUs held")}, [](const JobRow &job) { return job.gpusHeld; })
            .age({u"Created"_s, tr("Age")}, [](const JobRow &job) { return job.record->created; })
            .describedBy(
                [](const JobRow &job, const Analysis &analysis) { return describeArguments(job, analysis); })
            .fetchingRecordsAhead()
            .done();
    return table;
}

const Table &sourcesTable()
{
    static const Table table =
        TableOf<Source>([](const Analysis &analysis) -> const auto & { return analysis.sources; },
                        [](const Source &source) { return source.name.toUtf8(); },
                        [](const Source &source, const RowFilter &filter) {
                            return hasAllWords(filter, {source.name, source.purpose, labelOf(source.state)});
                        })
            .text({u"Source"_s, tr("Source")}, 31, [](const Source &source) { return source.name; })
            .column(
                {u"State"_s, tr("State")}, Kind::Text, 14,
                [](const Source &source) { return Cell{labelOf(source.state), source.state}; },
                [](const Source &source) {
                    // Trouble first, and what is merely not installed last.
                    return SortKey(source.hasFailed() ? -double(source.state) : double(source.state));
                })
            .column({u"Age"_s, tr("Age")}, Kind::Number, 6, sourceAgeCell,
                    [](const Source &source, const Analysis &analysis) {
                        const Duration age = analysis.at - source.readAt.value_or(analysis.at);
                        return source.coverage == Coverage::None ? SortKey() : SortKey(toSeconds(age));
                    })
            .text({u"Gives"_s, tr("Gives")}, 31, [](const Source &source) { return source.purpose; })
            .text({u"Detail"_s, tr("Detail")}, 24, [](const Source &source) { return source.detail; })
            .done();
    return table;
}

const Table &frameworksTable()
{
    static const Table table = [] {
        TableOf<FrameworkRow> frameworks(
            [](const Analysis &analysis) -> const auto & { return analysis.frameworks.rows.all(); },
            [](const FrameworkRow &row) { return row.framework->resourceName().toUtf8(); }, everyRow);
        frameworks.text({u"Framework"_s, tr("Framework")}, 12,
                        [](const FrameworkRow &row) { return row.framework->name; });
        for (const JobState state : allJobStates) {
            frameworks.count(columnNameOf(state), [state](const FrameworkRow &row) {
                return row.jobs ? std::optional((*row.jobs)[state]) : std::nullopt;
            });
        }
        return frameworks
            .count({u"GPUs held"_s, tr("GPUs held")}, [](const FrameworkRow &row) { return row.gpusHeld; })
            .done();
    }();
    return table;
}

namespace {

TableOf<IntegrationRow> integrationColumns()
{
    TableOf<IntegrationRow> table(
        [](const Analysis &analysis) -> const auto & { return analysis.integrations.rows.all(); },
        [](const IntegrationRow &row) { return row.name.toUtf8(); },
        [](const IntegrationRow &row, const RowFilter &filter) {
            return hasAllWords(filter, {row.name, row.label()});
        });
    return table
        .text({u"Integration"_s, tr("Integration")}, 30, [](const IntegrationRow &row) { return row.name; })
        .text({u"Enabled"_s, tr("Enabled")}, 8,
              [](const IntegrationRow &row) { return formatYesNo(row.enabled); })
        .text({u"Installed"_s, tr("Installed")}, 8,
              [](const IntegrationRow &row) { return formatYesNo(row.installed); })
        .count({u"Managed"_s, tr("Managed")}, [](const IntegrationRow &row) { return row.managedJobs; })
        .count({u"Unmanaged"_s, tr("Unmanaged")}, [](const IntegrationRow &row) { return row.unmanagedJobs; })
        .count({u"Bypassing"_s, tr("Bypassing")},
               [](const IntegrationRow &row) { return row.bypassingJobs; });
}

} // namespace

const Table &integrationsTable()
{
    static const Table table = integrationColumns().done();
    return table;
}

const Table &integrationsPageTable()
{
    static const Table table = integrationColumns()
                                   .count({u"Created in range"_s, tr("Created in range")},
                                          [](const IntegrationRow &row) { return row.createdInRange; })
                                   .text({u"Training Operator"_s, tr("Training Operator")}, 17,
                                         [](const IntegrationRow &row) {
                                             return !row.runByOperator   ? QString()
                                                    : *row.runByOperator ? tr("scheme on")
                                                                         : tr("scheme off");
                                         })
                                   .done();
    return table;
}

const Table &countersTable()
{
    static const Table table =
        TableOf<OperatorCounter>(
            [](const Analysis &analysis) -> const auto & { return analysis.counters.rows.all(); },
            [](const OperatorCounter &row) {
                return QStringList{row.resource, row.namespaceName, row.event}.join(u' ').toUtf8();
            },
            everyRow)
            .text({u"Resource"_s, tr("Resource")}, 26,
                  [](const OperatorCounter &row) { return row.resource; })
            .text({u"Namespace"_s, tr("Namespace")}, 13,
                  [](const OperatorCounter &row) { return row.namespaceName; })
            .text({u"Event"_s, tr("Event")}, 10, [](const OperatorCounter &row) { return row.event; })
            .count(
                {u"Total"_s, tr("Total")},
                [](const OperatorCounter &row) { return std::optional(qRound64(std::min(row.total, 1e18))); })
            .done();
    return table;
}

} // namespace batchscope
