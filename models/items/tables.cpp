#include "models/items/tables.h"

#include "models/fleet/adoption.h"
#include "models/items/tablebuilder.h"

namespace batchscope {
namespace {

using Kind = Column::Kind;

Cell sourceAgeCell(Timestamp now, const Source &source)
{
    if (source.coverage == Coverage::None)
        return {};
    return source.readAt ? ageCell(source.readAt, now) : Cell{tr("live")};
}

} // namespace

Table sourcesTable(const Provenance &from)
{
    return TableOf<Source>(
               from.sources, [](const Source &source) { return source.name.toUtf8(); },
               [](const Source &source, const RowFilter &filter) {
                   return hasAllWords(filter, {source.name, source.purpose, labelOf(source.state)});
               })
        .text({u"Source"_s, tr("Source"), tr("One thing that Batchscope reads.")}, 20,
              [](const Source &source) { return source.name; })
        .column(
            {u"State"_s, tr("State"), tr("How the last attempt to read it went.")}, Kind::Text, 14,
            [](const Source &source) { return Cell{labelOf(source.state), source.state}; },
            [](const Source &source) {
                // Failed sources sort first, and sources that are merely not installed sort last.
                return SortKey(source.hasFailed() ? -double(source.state) : double(source.state));
            })
        .column({u"Age"_s, tr("Age"), tr("The time since it was last read. A watched source is live.")},
                Kind::Number, 8, std::bind_front(sourceAgeCell, from.at),
                [now = from.at](const Source &source) {
                    const Duration age = now - source.readAt.value_or(now);
                    return source.coverage == Coverage::None ? SortKey() : SortKey(toSeconds(age));
                })
        .text({u"Gives"_s, tr("Gives"), tr("What would be missing without it.")}, 20,
              [](const Source &source) { return source.purpose; })
        .text({u"Detail"_s, tr("Detail"), tr("What the source or the server said.")}, 24,
              [](const Source &source) { return source.detail; })
        .done();
}

Table frameworksTable(const Provenance &from, const SharedRows<FrameworkRow> &frameworks)
{
    TableOf<FrameworkRow> table(
        frameworks, [](const FrameworkRow &row) { return row.framework->resourceName.toUtf8(); }, everyRow);
    table.text({u"Framework"_s, tr("Framework")}, 12,
               [](const FrameworkRow &row) { return row.framework->name; });
    for (const JobState state : allJobStates) {
        table.count(columnNameOf(state), [state](const FrameworkRow &row) {
            return row.jobs ? std::optional((*row.jobs)[state]) : std::nullopt;
        });
        if (state == JobState::Suspended || state == JobState::Restarting || state == JobState::Unknown)
            table.ifRoom();
    }
    return table.keepingAlive(from.catalogue)
        .count({u"GPUs held"_s, tr("GPUs held")}, [](const FrameworkRow &row) { return row.gpusHeld; })
        .done();
}

namespace {

std::optional<Drilldown> linkToJobs(const IntegrationRow &row)
{
    return row.framework ? std::optional(Drilldown{.framework = row.framework->name}) : std::nullopt;
}

TableOf<IntegrationRow> integrationColumns(const Provenance &from,
                                           const SharedRows<IntegrationRow> &integrations)
{
    TableOf<IntegrationRow> table(
        integrations, [](const IntegrationRow &row) { return row.name.toUtf8(); },
        [](const IntegrationRow &row, const RowFilter &filter) {
            return hasAllWords(filter, {row.name, row.label()});
        });
    return table.keepingAlive(from.catalogue)
        .text({u"Integration"_s, tr("Integration"), tr("Its name in Kueue's configuration.")}, 20,
              [](const IntegrationRow &row) { return row.name; })
        .linkedTo(linkToJobs)
        .leadingTo(linkToJobs)
        .text({u"Enabled"_s, tr("Enabled"), tr("Whether Kueue's configuration lists it.")}, 8,
              [](const IntegrationRow &row) { return formatYesNo(row.enabled); })
        .text({u"Installed"_s, tr("Installed"), tr("Whether the API server serves its kind of job.")}, 8,
              [](const IntegrationRow &row) { return formatYesNo(row.installed); })
        .count({u"Managed"_s, tr("Managed jobs"), tr("The jobs that exist now and have a Workload.")},
               [](const IntegrationRow &row) { return row.managedJobs; })
        .count({u"Unmanaged"_s, tr("Unmanaged jobs"), tr("The jobs that exist now and have no Workload.")},
               [](const IntegrationRow &row) { return row.unmanagedJobs; })
        .count({u"Bypassing"_s, tr("Bypassing the queue"),
                tr("The unmanaged jobs that ask for GPUs which no quota counts.")},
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
        .count({u"Created in range"_s, tr("Created in period"),
                tr("The jobs that were created in the chosen period, from history.")},
               created(nullptr))
        .text({u"Training Operator"_s, tr("Run by Training Operator"),
               tr("Whether the Training Operator's --enable-scheme flags let it run this kind.")},
              4,
              [](const IntegrationRow &row) {
                  return row.runByOperator && row.installed == true ? formatYesNo(row.runByOperator)
                                                                    : QString();
              })
        .count({u"Managed in range"_s, tr("Managed in period"),
                tr("The managed jobs that were created in the chosen period, from history.")},
               created(&JobTally::managed))
        .onRequest()
        .count({u"Unmanaged in range"_s, tr("Unmanaged in period"),
                tr("The unmanaged jobs that were created in the chosen period, from history.")},
               created(&JobTally::unmanaged))
        .onRequest()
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
