#include "widgets/charts/figures/timecharts.h"

#include "models/cluster/catalogue.h"
#include "models/metrics/metricnature.h"
#include "models/metrics/observation.h"
#include "models/support/format.h"

#include <cmath>

namespace batchscope {
namespace {

using Mode = SeriesQuery::Mode;

QString percentileName(double quantile)
{
    return u'p' + formatDecimal(quantile * 100);
}

struct ScaledUnit {
    QLatin1StringView name;
    AmountUnit unit;
    double toBaseUnit;
};
constexpr std::array unitsWithScales{ScaledUnit{"percent"_L1, AmountUnit::Percent, 1},
                                     ScaledUnit{"ratio"_L1, AmountUnit::Percent, 100},
                                     ScaledUnit{"seconds"_L1, AmountUnit::Seconds, 1},
                                     ScaledUnit{"milliseconds"_L1, AmountUnit::Seconds, 0.001},
                                     ScaledUnit{"bytes"_L1, AmountUnit::Bytes, 1},
                                     ScaledUnit{"mebibytes"_L1, AmountUnit::Bytes, 1 << 20}};

QString basisOf(const SeriesQuery &query)
{
    const Aggregation how = aggregationOf(query);
    QString text =
        std::array{labelOf(how), tr("Increase"), tr("Mean per second"), percentileName(query.quantile)}.at(
            size_t(query.mode));
    if (how != Aggregation::None && !query.groupBy.isEmpty())
        text += tr(" by %1").arg(query.groupBy.join(u", "));
    else if (how != Aggregation::None && query.mode == Mode::Value)
        text += tr(" of all series");
    for (const auto &[label, value] : query.filter.asKeyValueRange())
        text += u", "_s + label + u'=' + value;
    return plainLine(text);
}

TimeChart chartOfMetric(const Pin &pin)
{
    const SeriesQuery &query = pin.query;
    const bool isQuery = !query.expression.isEmpty();
    TimeChart chart{.id = isQuery ? u"query"_s : plainLine(query.metric, 120).replace(u'/', u'_'),
                    .title = plainLine(isQuery ? query.expression : query.metric, 120),
                    .basis = basisOf(query),
                    .query = query,
                    .followsNamespaceFilter = false};
    const QString unit = pin.unit.isEmpty() ? usualUnitOf(query) : pin.unit;
    const auto *scaled =
        std::ranges::find(unitsWithScales, unit, [](const ScaledUnit &one) { return QString(one.name); });
    if (scaled != unitsWithScales.end()) {
        chart.unit = scaled->unit;
        chart.toBaseUnit = scaled->toBaseUnit;
    } else if (!unit.isEmpty()) {
        chart.unitName = plainLine(unit, 30);
        chart.basis += tr(", in %1").arg(chart.unitName);
    }
    return chart;
}

} // namespace

SeriesQuery TimeChart::queryFor(const QStringList &namespaces) const
{
    SeriesQuery narrowed = query;
    if (followsNamespaceFilter)
        narrowed.namespaces = namespaces;
    return narrowed;
}

std::vector<TimeChart> activityCharts(const ActivityChoice &choice)
{
    const auto count = [](const QString &metric, const QString &groupBy) {
        return SeriesQuery{.metric = metric, .mode = Mode::Increase, .groupBy = {groupBy}};
    };
    const auto duration = [&](const QString &metric, const QString &groupBy) {
        return SeriesQuery{metric, Mode::Quantile, choice.quantile, true, {}, {groupBy}};
    };
    const QString &event = choice.event;
    const QString &by = choice.groupBy;
    const QString percentile = percentileName(choice.quantile);
    const QString podEvent = event == u"deleted" || event == u"failed" ? event : u"created"_s;
    const QString serviceEvent = event == u"deleted" ? event : u"created"_s;
    const QString controller = u"controller"_s;
    const auto seconds = AmountUnit::WholeSeconds;
    return {
        {u"jobs-"_s + event, tr("Jobs %1").arg(event), tr("From the job objects"),
         count(metric::counting(u"jobs"_s, event), by)},
        {u"operator-jobs-"_s + event, tr("Jobs %1, as operators report").arg(event),
         tr("From operators' counters, which can miss events"),
         count(metric::reportedByOperators(event), by)},
        {u"pods-"_s + podEvent, tr("Pods %1").arg(podEvent), tr("Owned by jobs"),
         count(metric::counting(u"pods"_s, podEvent), by)},
        {u"services-"_s + serviceEvent, tr("Services %1").arg(serviceEvent), tr("Owned by jobs"),
         count(metric::counting(u"services"_s, serviceEvent), by)},
        {u"time-to-start"_s, tr("Time to start, %1").arg(percentile), tr("From a job's creation"),
         duration(metric::timeToStart, by), seconds},
        {u"time-to-finish"_s, tr("Time to finish, %1").arg(percentile), tr("From a job's creation"),
         duration(metric::timeToFinish, by), seconds},
        {u"admission-wait"_s, tr("Admission wait, %1").arg(percentile), tr("From Kueue's Workloads"),
         duration(metric::admissionWait, by), seconds},
        {u"evictions"_s, tr("Evictions"), tr("From Kueue's Workloads"),
         count(metric::evictions, u"reason"_s)},
        {u"reconcile-time"_s, tr("Reconcile duration, %1").arg(percentile), tr("Per controller"),
         duration(metric::reconcileTime, controller), AmountUnit::Seconds, false},
        {u"reconcile-errors"_s, tr("Reconcile errors"), tr("Per controller"),
         count(metric::reconcileErrors, controller), AmountUnit::Plain, false},
    };
}

TimeChart poolChart(Measure measure)
{
    const std::array metrics{metric::poolCpu, metric::poolMemory, metric::poolGpusHeld, metric::poolGpuUse};
    const std::array bases{tr("CPU in use"), tr("Memory in use"), tr("GPUs held"), tr("GPU utilization")};
    return {u"load-over-time"_s + NodeView{measure}.idSuffix(),
            tr("Load over time"),
            tr("%1 by pool").arg(bases.at(size_t(measure))),
            {.metric = metrics.at(size_t(measure)), .groupBy = {u"pool"_s}},
            AmountUnit::Percent,
            false};
}

std::vector<TimeChart> builtInTimeCharts()
{
    std::vector<TimeChart> charts;
    for (const Measure measure : {Measure::Cpu, Measure::Memory, Measure::GpusHeld, Measure::GpuUse})
        charts.push_back(poolChart(measure));
    for (const QString &event : jobEventNames())
        std::ranges::copy(activityCharts({event}), std::back_inserter(charts));
    return charts;
}

std::optional<TimeChart> timeChartOf(const Pin &pin)
{
    const std::vector<TimeChart> builtIn = builtInTimeCharts();
    const auto named = std::ranges::find(builtIn, pin.chart, &TimeChart::id);
    if (!pin.chart.isEmpty() && named == builtIn.end())
        return std::nullopt;
    TimeChart chart = pin.chart.isEmpty() ? chartOfMetric(pin) : *named;
    if (!pin.chart.isEmpty() && pin.query.metric == chart.query.metric) {
        chart.title.replace(percentileName(chart.query.quantile), percentileName(pin.query.quantile));
        chart.query = pin.query;
    }
    if (!pin.title.isEmpty())
        chart.title = plainLine(pin.title, 120);
    return chart;
}

QStringList scaledUnits()
{
    QStringList names;
    for (const ScaledUnit &one : unitsWithScales)
        names.append(one.name);
    return names;
}

QString labelOf(Aggregation aggregation)
{
    return std::array{tr("Mean"), tr("Maximum"), tr("Minimum"), tr("Sum"), tr("Each series")}.at(
        size_t(aggregation));
}

QString describeRecording(const SeriesSet &set)
{
    const QString percent = formatShare(set.recordedShare() * 100);
    QString text = set.origin.isEmpty() ? tr("%1 of the range recorded").arg(percent)
                                        : tr("%1 of the range in %2").arg(percent, set.origin);
    if (set.partial)
        text = tr("partial, %1").arg(text);
    return set.problem ? tr("%1 · %2").arg(text, set.problem->message) : text;
}

} // namespace batchscope
