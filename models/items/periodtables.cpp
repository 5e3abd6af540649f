#include "models/fleet/adoption.h"
#include "models/history/activity.h"
#include "models/history/objectevent.h"
#include "models/items/tablebuilder.h"
#include "models/items/tables.h"

namespace batchscope {

namespace {

using Tally = std::optional<JobTally> AdoptionRow::*;

auto partOf(Tally tally, qint64 JobTally::*part)
{
    return [=](const AdoptionRow &row) {
        return row.*tally && (row.*tally)->isTold() ? std::optional(*(row.*tally).*part) : std::nullopt;
    };
}

void addShare(TableOf<AdoptionRow> &table, const ColumnName &name, Tally tally)
{
    const auto share = [tally](const AdoptionRow &row) { return (row.*tally).value_or(JobTally()).share(); };
    table.column(
        name, Column::Kind::Number, 5,
        [share](const AdoptionRow &row) { return Cell{formatManagedShare(share(row))}; },
        [share](const AdoptionRow &row) { return numberKey(share(row)); });
}

} // namespace

Table adoptionTable(const Adoption &adoption)
{
    std::vector rows{adoption.total};
    std::ranges::copy_if(adoption.rows, std::back_inserter(rows),
                         std::bind_front(&Adoption::isInPlay, &adoption));
    const auto clusters = [](qint64 AdoptionRow::*count) {
        return [count](const AdoptionRow &row) { return std::optional(row.*count); };
    };

    TableOf<AdoptionRow> table(
        std::move(rows), [](const AdoptionRow &row) { return QByteArray('=' + row.name.toUtf8()); },
        everyRow);
    table
        .text({u"Integration"_s, tr("Integration")}, 30,
              [](const AdoptionRow &row) { return row.name.isEmpty() ? row.label : row.name; })
        .count({u"Enabled in"_s, tr("Enabled in")}, clusters(&AdoptionRow::enabledIn))
        .count({u"Installed in"_s, tr("Installed in")}, clusters(&AdoptionRow::installedIn))
        .count({u"Unknown in"_s, tr("Unknown in")}, clusters(&AdoptionRow::unknownIn))
        .count({u"Managed jobs"_s, tr("Managed")}, partOf(&AdoptionRow::jobs, &JobTally::managed))
        .count({u"Unmanaged jobs"_s, tr("Unmanaged")}, partOf(&AdoptionRow::jobs, &JobTally::unmanaged));
    addShare(table, {u"Managed %"_s, tr("Share")}, &AdoptionRow::jobs);
    table
        .count({u"Managed jobs before"_s, tr("Managed before")},
               partOf(&AdoptionRow::before, &JobTally::managed))
        .count({u"Unmanaged jobs before"_s, tr("Unmanaged before")},
               partOf(&AdoptionRow::before, &JobTally::unmanaged));
    addShare(table, {u"Managed % before"_s, tr("Share before")}, &AdoptionRow::before);
    return table
        .column(
            {u"Change (points)"_s, tr("Change")}, Column::Kind::Number, 10,
            [](const AdoptionRow &row) { return Cell{formatPoints(row.change)}; },
            [](const AdoptionRow &row) { return numberKey(row.change); })
        .done();
}

Table activityTable(const SharedRows<ActivityRow> &rows)
{
    TableOf<ActivityRow> table(rows, std::mem_fn(&ActivityRow::key), everyRow);
    table
        .text({u"Framework"_s, tr("Framework"), tr("The kind of the jobs' objects.")}, 12,
              [](const ActivityRow &row) { return frameworkNameOf(row.resource); })
        .linkedTo(
            [](const ActivityRow &row) { return Drilldown{.framework = frameworkNameOf(row.resource)}; })
        .text({u"Namespace"_s, tr("Namespace"), tr("The namespace of the jobs' objects.")}, 13,
              [](const ActivityRow &row) { return row.namespaceName; })
        .linkedTo([](const ActivityRow &row) { return Drilldown::toNamespace(row.namespaceName); });
    for (size_t i = 0; const QString &event : jobEventNames()) {
        const QString name = capitalised(event);
        table
            .count(
                {name, name,
                 tr("The jobs with this event in the time range, from history's record of the job objects.")},
                [i](const ActivityRow &row) { return row.jobs.at(i); })
            .count(
                {name + u", as the operator reports"_s, tr("Operator: %1").arg(event),
                 tr("The same event, by the counter of the job's operator. Such counters miss some events, "
                    "and count others twice.")},
                [i](const ActivityRow &row) {
                    return row.byOperator ? row.byOperator->at(i) : std::nullopt;
                });
        ++i;
    }
    return table
        .count({u"Pods created"_s, tr("Pods created"), tr("The pods that these jobs created, from history.")},
               [](const ActivityRow &row) { return row.podsCreated; })
        .count({u"Services created"_s, tr("Services created"),
                tr("The services that these jobs created, from history.")},
               [](const ActivityRow &row) { return row.servicesCreated; })
        .text({u"Context"_s, tr("Context"), tr("The context that recorded them.")}, 20,
              [](const ActivityRow &row) { return row.context.name; })
        .done();
}

Table eventsTable(const SharedRows<ObjectEvent> &events)
{
    const auto link = [](const ObjectEvent &one) {
        return one.objects == u"jobs"
                   ? std::optional(Drilldown::toJob(one.uid, one.namespaceName + u'/' + one.name))
                   : std::nullopt;
    };
    return TableOf<ObjectEvent>(
               events,
               [](const ObjectEvent &one) {
                   return QByteArray(one.uid + ' ' + QByteArray::number(one.ordinal));
               },
               everyRow)
        .text({u"Name"_s, tr("Name"), tr("The object's name.")}, 30,
              [](const ObjectEvent &one) { return one.name; })
        .linkedTo(link)
        .leadingTo(link)
        .column(
            {u"Time"_s, tr("Time"), tr("When it happened, by the object's own time where it has one.")},
            Column::Kind::Text, 26,
            [](const ObjectEvent &one) { return Cell{formatTime(one.at), {}, {}, one.at}; },
            [](const ObjectEvent &one) { return SortKey(double(one.at.time_since_epoch().count())); })
        .done();
}

} // namespace batchscope
