#include "models/fleet/fleet.h"
#include "models/history/usage.h"
#include "models/items/tablebuilder.h"
#include "models/items/tables.h"

namespace batchscope {

namespace {

using Kind = Column::Kind;
using Figure = std::optional<double> UsageFigures::*;

QString formatChange(std::optional<double> percent)
{
    return percent ? (*percent >= 0.5 ? u"+"_s : QString()) + formatPercent(std::round(*percent) + 0.0)
                   : unknownMark();
}

QString formatWait(std::optional<double> seconds)
{
    return seconds ? formatAge(Duration(qRound64(*seconds * 1000))) : unknownMark();
}

void addFigure(TableOf<UsageRow> &table, const ColumnName &name, Figure figure,
               QString (*format)(std::optional<double>),
               double UsageFigures::*covered = &UsageFigures::covered)
{
    table.column(
        name, Kind::Number, 5,
        [=](const UsageRow &row) {
            return Cell{format(row.now.*figure),
                        {},
                        tr("%1 of the period recorded\nThe period before: %2, with %3 recorded\nChange: %4")
                            .arg(formatShare(row.now.*covered), format(row.before.*figure),
                                 formatShare(row.before.*covered), formatChange(row.change(figure)))};
        },
        [=](const UsageRow &row) { return numberKey(row.now.*figure); });
}

void addChange(TableOf<UsageRow> &table, const QString &key, Figure figure)
{
    table.column(
        {key, tr("Change")}, Kind::Number, 5,
        [=](const UsageRow &row) {
            return Cell{formatChange(row.change(figure)),
                        {},
                        tr("From %1 in the period before, with %2 recorded")
                            .arg(formatDecimal(row.before.*figure), formatShare(row.before.covered))};
        },
        [=](const UsageRow &row) { return numberKey(row.change(figure)); });
}

} // namespace

Table fleetJobsTable(const std::shared_ptr<const Fleet> &fleet)
{
    using Job = Fleet::Job;
    const auto matches = [](const Job &row, const RowFilter &filter) {
        return filter.words.isEmpty() ||
               hasAllWords(filter,
                           {QString(row.job->namespaceName + u'/' + row.job->name), row.job->framework,
                            keyOf(row.job->state), row.seenBy->context.name, row.seenBy->context.alias});
    };
    return TableOf<Job>(
               {fleet, &Fleet::jobs},
               [](const Job &row) {
                   return QByteArray(row.job->uid + '\n' + row.seenBy->context.name.toUtf8());
               },
               matches)
        .text({u"Name"_s, tr("Name")}, 24, [](const Job &row) { return row.job->name; })
        .text({u"Namespace"_s, tr("Namespace")}, 15, [](const Job &row) { return row.job->namespaceName; })
        .text({u"Cluster"_s, tr("Cluster")}, 24,
              [](const Job &row) { return row.seenBy->context.shortName(); })
        .text({u"Framework"_s, tr("Framework")}, 13, [](const Job &row) { return row.job->framework; })
        .column(
            {u"State"_s, tr("State")}, Kind::Text, 12,
            [](const Job &row) { return Cell{labelOf(row.job->state), row.job->state}; },
            [](const Job &row) { return SortKey(double(row.job->state)); })
        .count({u"GPUs asked"_s, tr("GPUs asked")}, [](const Job &row) { return row.job->gpus; })
        .describedBy([](const Job &row) {
            return describeArguments(row.seenBy->context.name, row.job->resource, row.job->namespaceName,
                                     row.job->name, row.job->uid);
        })
        .done();
}

Table fleetTable(const std::shared_ptr<const Fleet> &fleet)
{
    using Member = Fleet::Member;

    TableOf<Member> clusters(
        {fleet, &Fleet::clusters}, [](const Member &row) { return row.summary().context.name.toUtf8(); },
        everyRow);
    clusters
        .text({u"Cluster"_s, tr("Cluster")}, 20,
              [](const Member &row) { return row.summary().context.shortName(); })
        .text({u"Kueue"_s, tr("Kueue")}, 9, [](const Member &row) { return row.summary().describeKueue(); });
    for (const JobState state : {JobState::Running, JobState::Queued, JobState::Pending, JobState::Failed})
        clusters.count(columnNameOf(state), [state](const Member &row) {
            return row.summary().jobs.coverage == Coverage::None ? std::nullopt
                                                                 : std::optional(row.counts.jobs[state]);
        });
    return clusters
        .column(
            {u"Free GPUs"_s, tr("Free GPUs")}, Kind::Number, 9,
            [](const Member &row) { return Cell{formatDecimal(row.counts.freeGpus)}; },
            [](const Member &row) { return numberKey(row.counts.freeGpus); })
        .count({u"Findings"_s, tr("Findings")}, [](const Member &row) { return row.counts.findings; })
        .text({u"Jobs per framework"_s, tr("Jobs per framework")}, 30,
              [](const Member &row) { return row.counts.describeFrameworks(); })
        .text({u"Note"_s, tr("Note")}, 20, [](const Member &row) { return row.note(); })
        .done();
}

Table usageTable(const std::shared_ptr<const Usage> &usage)
{

    TableOf<UsageRow> table(
        {usage, &Usage::rows}, [](const UsageRow &row) { return QByteArray('=' + row.name.toUtf8()); },
        [](const UsageRow &row, const RowFilter &filter) {
            return hasAllWords(filter, {row.name, frameworkNameOf(row.name)});
        });
    const auto labelOf = [usage](const UsageRow &row) { return usage->labelOf(row); };
    table
        .column(
            {u"Group"_s, tr("Group")}, Kind::Text, 13,
            [labelOf](const UsageRow &row) { return Cell{labelOf(row)}; },
            [labelOf](const UsageRow &row) { return SortKey(labelOf(row)); })
        .titledFromData(usage ? capitalised(usageGroupingKeys().at(int(usage->query.by))) : tr("Group"));
    addFigure(table, {u"Jobs run"_s, tr("Jobs run")}, &UsageFigures::jobsRun, formatDecimal);
    addChange(table, u"Jobs run, change %"_s, &UsageFigures::jobsRun);
    addFigure(table, {u"Failed"_s, tr("Failed")}, &UsageFigures::jobsFailed, formatDecimal);
    addFigure(table, {u"GPU-hours"_s, tr("GPU-hours")}, &UsageFigures::gpuHours, formatDecimal);
    addChange(table, u"GPU-hours, change %"_s, &UsageFigures::gpuHours);
    addFigure(table, {u"Idle hours"_s, tr("Idle hours")}, &UsageFigures::idleGpuHours, formatDecimal,
              &UsageFigures::idleCovered);
    addFigure(table, {u"% of quota"_s, tr("Of quota")}, &UsageFigures::quotaPercent, formatPercent,
              &UsageFigures::quotaCovered);
    addFigure(table, {u"p50 wait (seconds)"_s, tr("p50 wait")}, &UsageFigures::waitP50, formatWait);
    addFigure(table, {u"p95 wait (seconds)"_s, tr("p95 wait")}, &UsageFigures::waitP95, formatWait);
    const auto addCoverage = [&](const ColumnName &name, double UsageFigures::*covered) {
        table.column(
            name, Kind::Number, 5, [=](const UsageRow &row) { return Cell{formatShare(row.now.*covered)}; },
            [=](const UsageRow &row) { return SortKey(row.now.*covered); });
    };
    addCoverage({u"Recorded %"_s, tr("Recorded")}, &UsageFigures::covered);
    addCoverage({u"Idle read %"_s, tr("Idle read")}, &UsageFigures::idleCovered);
    return table.done();
}

} // namespace batchscope
