#include "widgets/charts/figures/timecharts.h"

#include "models/cluster/catalogue.h"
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
    const auto seconds = AmountUnit::Seconds;
    return {
        {u"jobs-"_s + event, tr("Jobs %1").arg(event), tr("From the job objects"),
         count(metric::counting(u"jobs"_s, event), by)},
        {u"operator-jobs-"_s + event, tr("Jobs %1, as operators report").arg(event),
         tr("Their own counters, which miscount"), count(metric::reportedByOperators(event), by)},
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
         duration(metric::reconcileTime, controller), seconds, false},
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

TimeChart chartOf(const SeriesQuery &query)
{
    QStringList basis{
        std::array{tr("Mean value"), tr("Increase"), tr("Mean per second"), percentileName(query.quantile)}
            .at(size_t(query.mode))};
    if (!query.groupBy.isEmpty())
        basis.first() += tr(" by %1").arg(query.groupBy.join(u", "));
    for (const auto &[label, value] : query.filter.asKeyValueRange())
        basis.append(label + u'=' + value);

    const bool keepsUnit = query.mode == Mode::Value || query.mode == Mode::Quantile;
    const auto unit = keepsUnit && query.metric.endsWith(u"_seconds") ? AmountUnit::Seconds
                      : keepsUnit && query.metric.endsWith(u"_bytes") ? AmountUnit::Bytes
                                                                      : AmountUnit::Plain;
    const QString name = plainLine(query.metric, 120);
    return {QString(name).replace(u'/', u'_'), name, plainLine(basis.join(u", ")), query, unit, false};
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
