#include "models/history/usage.h"
#include "models/items/tablebuilder.h"
#include "models/items/tables.h"

namespace batchscope {

namespace {

using Kind = Column::Kind;
using Figure = std::optional<double> UsageFigures::*;

QString formatWait(std::optional<double> seconds)
{
    return seconds ? formatAge(Duration(qRound64(*seconds * 1000))) : unknownMark();
}

void addFigure(TableOf<UsageRow> &table, const ColumnName &name, Figure figure,
               const std::function<QString(std::optional<double>)> &format,
               double UsageFigures::*covered = &UsageFigures::covered)
{
    table.column(
        name, Kind::Number, 5,
        [=](const UsageRow &row) {
            return Cell{format(row.now.*figure),
                        {},
                        tr("%1 of the period recorded\nThe period before: %2, with %3 recorded\nChange: %4")
                            .arg(formatShare(row.now.*covered), format(row.before.*figure),
                                 formatShare(row.before.*covered), formatChange(row.changes.*figure))};
        },
        [=](const UsageRow &row) { return numberKey(row.now.*figure); });
}

void addChange(TableOf<UsageRow> &table, const ColumnName &name, Figure figure)
{
    table.column(
        name, Kind::Number, 5,
        [=](const UsageRow &row) {
            return Cell{formatChange(row.changes.*figure),
                        {},
                        tr("The whole period before had %1, with %2 of it recorded")
                            .arg(formatDecimal(row.before.*figure), formatShare(row.before.covered))};
        },
        [=](const UsageRow &row) { return numberKey(row.changes.*figure); });
}

} // namespace

Table usageTable(const std::shared_ptr<const Usage> &usage)
{
    TableOf<UsageRow> table(
        {usage, &Usage::rows}, [](const UsageRow &row) { return QByteArray('=' + row.name.toUtf8()); },
        [](const UsageRow &row, const RowFilter &filter) {
            return hasAllWords(filter, {row.name, frameworkNameOf(row.name)});
        });
    const auto count = [](std::optional<double> jobs) { return formatDecimal(jobs); };
    const auto money = [usage](std::optional<double> cost) { return usage->query.prices.format(cost); };
    const auto link = [usage](const UsageRow &row) { return usage->linkOf(row); };
    const QString change = tr("Against the period before, over the times that were recorded in both. It is "
                              "unknown unless those are most of the period.");
    const auto labelOf = [usage](const UsageRow &row) { return usage->labelOf(row); };
    table
        .column(
            {u"Group"_s, tr("Group"), tr("What the figures of the row are added up over.")}, Kind::Text, 13,
            [labelOf](const UsageRow &row) { return Cell{labelOf(row)}; },
            [labelOf](const UsageRow &row) { return SortKey(labelOf(row)); })
        .linkedTo(link)
        .leadingTo(link)
        .titledFromData(usage ? capitalised(nounOf(usage->query.by)) : tr("Group"));
    addFigure(
        table,
        {u"Jobs run"_s, tr("Jobs run"), tr("The jobs that ran at some time in the period, from history.")},
        &UsageFigures::jobsRun, count);
    addChange(table, {u"Jobs run, change %"_s, tr("Change in jobs run"), change}, &UsageFigures::jobsRun);
    addFigure(table,
              {u"Failed"_s, tr("Jobs failed"), tr("The jobs that failed in the period, from history.")},
              &UsageFigures::jobsFailed, count);
    addFigure(table,
              {u"GPU-hours"_s, tr("GPU-hours"),
               tr("The GPUs that pods held, times the hours for which they held them, from history.")},
              &UsageFigures::gpuHours, formatHours);
    addChange(table, {u"GPU-hours, change %"_s, tr("Change in GPU-hours"), change}, &UsageFigures::gpuHours);
    addFigure(
        table,
        {u"Idle hours"_s, tr("Idle GPU-hours"),
         tr("The GPU-hours in which a pod left all its GPUs idle, from the recorded readings of the GPU "
            "exporter.")},
        &UsageFigures::idleGpuHours, formatHours, &UsageFigures::idleCovered);
    addFigure(table,
              {u"% of quota"_s, tr("Share of quota used"),
               tr("The GPU-hours, in percent of what the nominal quota of their queues offered.")},
              &UsageFigures::quotaPercent, formatPercent, &UsageFigures::quotaCovered);
    addFigure(
        table,
        {u"p50 wait (seconds)"_s, tr("Median wait"),
         tr("Half of the jobs that started in the period waited at most this long for their first pod.")},
        &UsageFigures::waitP50, formatWait);
    table.ifRoom();
    addFigure(
        table,
        {u"p95 wait (seconds)"_s, tr("p95 wait"),
         tr("Of the jobs that started in the period, 95% waited at most this long for their first pod.")},
        &UsageFigures::waitP95, formatWait);
    const auto addCoverage = [&](const ColumnName &name, double UsageFigures::*covered) {
        table
            .column(
                name, Kind::Number, 5,
                [=](const UsageRow &row) { return Cell{formatShare(row.now.*covered)}; },
                [=](const UsageRow &row) { return SortKey(row.now.*covered); })
            .ifRoom();
    };
    addCoverage(
        {u"Recorded %"_s, tr("Period recorded"),
         tr("How much of the period Batchscope recorded. Jobs that came and went in the rest are missing.")},
        &UsageFigures::covered);
    addCoverage({u"Idle read %"_s, tr("GPU use recorded"),
                 tr("For how much of the period the GPUs' utilization was recorded. Idle time in the rest is "
                    "missing.")},
                &UsageFigures::idleCovered);
    addFigure(table,
              {u"Lost hours"_s, tr("Lost GPU-hours"),
               tr("The GPU-hours of attempts that failed or were preempted. Checkpoints may have saved some "
                  "of that work.")},
              &UsageFigures::lostGpuHours, formatHours);
    addFigure(
        table,
        {u"Cost"_s, tr("Cost"),
         tr("The GPU-hours at the prices in the preferences. It is unknown if some of them have no price.")},
        &UsageFigures::cost, money);
    addFigure(table,
              {u"Cost of idle hours"_s, tr("Cost of idle hours"),
               tr("The part of the cost that went to idle GPU-hours.")},
              &UsageFigures::idleCost, money, &UsageFigures::idleCovered);
    table.ifRoom();
    addFigure(table,
              {u"Cost of lost hours"_s, tr("Cost of lost hours"),
               tr("The part of the cost that went to lost GPU-hours.")},
              &UsageFigures::lostCost, money);
    return table.ifRoom().done();
}

} // namespace batchscope
