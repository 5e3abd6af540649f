#include "models/items/tables.h"

#include "models/admission/wording.h"
#include "models/fleet/adoption.h"
#include "models/items/tablebuilder.h"

namespace batchscope {
namespace {

using Kind = Column::Kind;

bool jobMatches(const JobRow &job, const RowFilter &filter)
{
    const JobRecord &record = *job.record;
    if ((filter.framework && filter.framework != record.framework) ||
        (filter.state && filter.state != job.state) || (filter.reason && filter.reason != job.reason()))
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
        if (field == u"reason")
            return job.reason() && keyOf(*job.reason()) == value;
        if (field == u"scheduler")
            return value.compare(job.scheduler.name, Qt::CaseInsensitive) == 0;
        return value == (field == u"namespace" ? record.namespaceName
                         : field == u"queue"   ? job.queue
                                               : record.runtime);
    });
}

Cell waitingCell(const JobRow &job)
{
    return job.waiting ? Cell{keyOf(job.waiting->stage), {}, describe(*job.waiting)} : Cell();
}

Cell reasonCell(const JobRow &job)
{
    const std::optional<ReasonCode> reason = job.reason();
    return reason ? Cell{labelOf(*reason), {}, describe(*job.waiting)} : Cell();
}

Cell sourceAgeCell(Timestamp now, const Source &source)
{
    if (source.coverage == Coverage::None)
        return {};
    return source.readAt ? ageCell(source.readAt, now) : Cell{tr("live")};
}

} // namespace

Table jobsTable(const Provenance &from, const SharedRows<JobRow> &jobs)
{
    return TableOf<JobRow>(
               jobs, [](const JobRow &job) { return job.record->uid; }, jobMatches)
        .text({u"Name"_s, tr("Name")}, 16, [](const JobRow &job) { return job.record->name; })
        .text({u"Namespace"_s, tr("Namespace")}, 13,
              [](const JobRow &job) { return job.record->namespaceName; })
        .text({u"Framework"_s, tr("Framework")}, 11,
              [](const JobRow &job) { return job.record->framework->name; })
        .column(
            {u"State"_s, tr("State")}, Kind::Text, 11,
            [](const JobRow &job) { return Cell{labelOf(job.state), job.state}; },
            [](const JobRow &job) { return SortKey(double(job.state)); })
        .column(
            {u"Waits at"_s, tr("Waits at")}, Kind::Text, 14, waitingCell,
            [](const JobRow &job) { return job.waiting ? SortKey(double(job.waiting->stage)) : SortKey(); })
        .text({u"Queue"_s, tr("Queue")}, 10, [](const JobRow &job) { return job.queue; })
        .column(
            {u"Kueue"_s, tr("Kueue")}, Kind::Text, 4,
            [](const JobRow &job) { return Cell{formatYesNo(job.managed)}; },
            [](const JobRow &job) { return numberKey(job.managed); })
        .count({u"GPUs asked"_s, tr("GPUs asked")}, [](const JobRow &job) { return job.gpusAsked; })
        .count({u"GPUs held"_s, tr("GPUs held")}, [](const JobRow &job) { return job.gpusHeld; })
        .age({u"Created"_s, tr("Age")}, from.at, [](const JobRow &job) { return job.record->created; })
        .column({u"Reason"_s, tr("Reason")}, Kind::Text, 18, reasonCell,
                [](const JobRow &job) { return job.reason() ? SortKey(double(*job.reason())) : SortKey(); })
        .describedBy([context = from.context.name](const JobRow &job) {
            const JobRecord &record = *job.record;
            return describeArguments(context, record.framework->resourceName(), record.namespaceName,
                                     record.name, record.uid);
        })
        .keepingAlive(from.catalogue)
        .fetchingRecordsAhead()
        .done();
}

Table sourcesTable(const Provenance &from)
{
    return TableOf<Source>(
               from.sources, [](const Source &source) { return source.name.toUtf8(); },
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
        .column({u"Age"_s, tr("Age")}, Kind::Number, 6, std::bind_front(sourceAgeCell, from.at),
                [now = from.at](const Source &source) {
                    const Duration age = now - source.readAt.value_or(now);
                    return source.coverage == Coverage::None ? SortKey() : SortKey(toSeconds(age));
                })
        .text({u"Gives"_s, tr("Gives")}, 31, [](const Source &source) { return source.purpose; })
        .text({u"Detail"_s, tr("Detail")}, 24, [](const Source &source) { return source.detail; })
        .done();
}

Table frameworksTable(const Provenance &from, const SharedRows<FrameworkRow> &frameworks)
{

    TableOf<FrameworkRow> table(
        frameworks, [](const FrameworkRow &row) { return row.framework->resourceName().toUtf8(); }, everyRow);
    table.text({u"Framework"_s, tr("Framework")}, 12,
               [](const FrameworkRow &row) { return row.framework->name; });
    for (const JobState state : allJobStates) {
        table.count(columnNameOf(state), [state](const FrameworkRow &row) {
            return row.jobs ? std::optional((*row.jobs)[state]) : std::nullopt;
        });
    }
    return table.keepingAlive(from.catalogue)
        .count({u"GPUs held"_s, tr("GPUs held")}, [](const FrameworkRow &row) { return row.gpusHeld; })
        .done();
}

namespace {

TableOf<IntegrationRow> integrationColumns(const Provenance &from,
                                           const SharedRows<IntegrationRow> &integrations)
{
    TableOf<IntegrationRow> table(
        integrations, [](const IntegrationRow &row) { return row.name.toUtf8(); },
        [](const IntegrationRow &row, const RowFilter &filter) {
            return hasAllWords(filter, {row.name, row.label()});
        });
    return table.keepingAlive(from.catalogue)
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

Table integrationsTable(const Provenance &from, const SharedRows<IntegrationRow> &integrations)
{
    return integrationColumns(from, integrations).done();
}

Table integrationsPageTable(const Provenance &from, const SharedRows<IntegrationRow> &integrations,
                            const AdoptionPtr &adoption)
{
    const auto created = [adoption](qint64 JobTally::*part) {
        return [adoption, part](const IntegrationRow &row) -> std::optional<qint64> {
            const AdoptionRow *past = adoption ? adoption->find(row.name) : nullptr;
            if (!past || !past->jobs || (part && !past->jobs->isTold()))
                return std::nullopt;
            return part ? *past->jobs.*part : past->jobs->total();
        };
    };
    return integrationColumns(from, integrations)
        .count({u"Created in range"_s, tr("Created in period")}, created(nullptr))
        .text({u"Training Operator"_s, tr("Training Operator")}, 17,
              [](const IntegrationRow &row) {
                  return !row.runByOperator   ? QString()
                         : *row.runByOperator ? tr("scheme on")
                                              : tr("scheme off");
              })
        .count({u"Managed in range"_s, tr("Managed in period")}, created(&JobTally::managed))
        .count({u"Unmanaged in range"_s, tr("Unmanaged in period")}, created(&JobTally::unmanaged))
        .done();
}

Table countersTable(const SharedRows<OperatorCounter> &counters)
{
    return TableOf<OperatorCounter>(
               counters,
               [](const OperatorCounter &row) {
                   return QStringList{row.resource, row.namespaceName, row.event}.join(u' ').toUtf8();
               },
               everyRow)
        .text({u"Resource"_s, tr("Resource")}, 26, [](const OperatorCounter &row) { return row.resource; })
        .text({u"Namespace"_s, tr("Namespace")}, 13,
              [](const OperatorCounter &row) { return row.namespaceName; })
        .text({u"Event"_s, tr("Event")}, 10, [](const OperatorCounter &row) { return row.event; })
        .count({u"Total"_s, tr("Total")},
               [](const OperatorCounter &row) { return std::optional(qRound64(std::min(row.total, 1e18))); })
        .done();
}

} // namespace batchscope
