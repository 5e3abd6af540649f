#include "models/metrics/promql.h"

#include "models/metrics/dcgmseries.h"
#include "models/metrics/gpufaults.h"
#include "models/metrics/matchers.h"
#include "models/metrics/metricnature.h"
#include "models/metrics/observation.h"
#include "models/metrics/operatorcounters.h"

#include <QRegularExpression>

namespace batchscope {

namespace {

QString selector(const QString &metric, const QStringList &matchers)
{
    static const QRegularExpression plainName(uR"(\A[A-Za-z]\w*_[\w:]*\z)"_s);
    if (!plainName.match(metric).hasMatch())
        return u'{' + (QStringList{matcherOf(u"__name__"_s, {metric})} + matchers).join(u',') + u'}';
    return matchers.isEmpty() ? metric : metric + u'{' + matchers.join(u',') + u'}';
}

QStringList matchersOfNamespaces(const SeriesQuery &query)
{
    return query.namespaces.isEmpty() ? QStringList()
                                      : QStringList{matcherOf(u"job_namespace"_s, query.namespaces)};
}

/// The range of a range function. It must hold at least two samples, at a scrape interval of up to a minute.
Duration windowOf(Duration step)
{
    return std::max<Duration>(step, 2min);
}

QString inSeconds(Duration duration)
{
    return u"%1s"_s.arg(duration / 1s);
}

QString over(const QString &function, const QString &series, Duration window)
{
    return u"%1(%2[%3])"_s.arg(function, series, inSeconds(window));
}

/// Scales an increase over a window to an increase over a step, since windows that are longer than the step
/// overlap.
QString perStep(const QString &perWindow, Duration step)
{
    return step == windowOf(step)
               ? perWindow
               : u"(%1) * %2"_s.arg(perWindow, QString::number(toSeconds(step) / toSeconds(windowOf(step))));
}

/// How much a series grew within the window. VictoriaMetrics' increase() would count a new series' first
/// value.
QString growth(const QString &series, Duration window)
{
    return u"%1 - (%2 offset %3 or %4)"_s.arg(over(u"max_over_time"_s, series, window), series,
                                              inSeconds(window), over(u"min_over_time"_s, series, window));
}

/// A store that does not merge a pair of scrapers has each series twice.
QString withoutCopies(const QString &expression)
{
    return u"max without (prometheus_replica,__replica__) (%1)"_s.arg(expression);
}

/// The increase of job counters, without the stretches of time in which the operator restarted, since it then
/// counts every existing job again. A long step is added up from short stretches, so that a restart loses
/// little.
QString risesWithoutRecounts(const QStringList &names, const QStringList &matchers, const QStringList &labels,
                             Duration step)
{
    constexpr int stretchesPerStep = 48;
    const Duration stretch =
        step < 10min ? windowOf(step) : std::max<Duration>(step / stretchesPerStep, 2min);
    QStringList rises;
    for (const QString &name : names) {
        const QString series = selector(name, matchers);
        rises.append(namedAs(u"%1 >= 0 unless on (job,instance) %2 > 0"_s.arg(
                                 growth(series, stretch), over(u"resets"_s, series, stretch)),
                             name));
    }
    const QString calm = u"(%1) unless on (job,instance) %2 > 0"_s.arg(
        rises.join(u" or "), growth(u"process_start_time_seconds"_s, stretch));
    // Every replica that runs sees each creation.
    QString kept = grouped(u"max"_s, labels, calm);
    if (stretch >= step)
        return kept;
    // Up to release 3, Prometheus takes in the point at a range's start as well.
    return u"sum_over_time(%1[%2:%3])"_s.arg(kept, inSeconds(step - 1s), inSeconds(stretch));
}

QString operatorQuery(const QString &event, const SeriesQuery &query, const QueryFrame &frame)
{
    const QStringList labels = QStringList{u"framework"_s, u"job_namespace"_s, nameLabel} + frame.keptLabels;
    QStringList recounting;
    QStringList generations;
    for (const QString &name : jobCounterNames(event)) {
        if (recogniseJobCounter(name.toStdString()).value_or(JobCounterName()).recounts())
            recounting.append(name);
        else
            generations.append(namedAs(
                over(u"increase"_s, selector(name, matchersOfNamespaces(query)), windowOf(frame.step)),
                name));
    }
    if (!recounting.isEmpty())
        generations.append(risesWithoutRecounts(recounting, matchersOfNamespaces(query), labels, frame.step));

    // A pod counts once, however many jobs and servers scrape it.
    const QString ofPods = grouped(u"max"_s, labels + QStringList{u"instance"_s}, generations.join(u" or "));
    return perStep(grouped(u"sum"_s, labels, ofPods), frame.step);
}

/// Gives DCGM's series the labels that they have in our own history. Prometheus renames the `pod` and
/// `namespace` of a GPU's holder, and puts the exporter's own in their place.
QString withOurDcgmLabels(QString series)
{
    // Each pattern always matches, since VictoriaMetrics 1.79 can give a label a stray value where one does
    // not.
    const auto choose = [&series](const QString &label, const QString &from, const QString &pattern) {
        series = uR"(label_replace(label_join(%1,"%2","/",%3),"%4","$1$2$3","%2","%5"))"_s.arg(
            series, nameLabel, from, label, pattern);
    };
    const QString eitherOfTwo = u"([^/]+)/.*|/([^/]+)/.*|"_s;
    choose(u"namespace"_s, uR"("exported_namespace","pod_namespace","pod","namespace")"_s,
           eitherOfTwo + u"//.*dcgm.*/.*|//.*/(.*)"_s);
    choose(u"pod"_s, uR"("exported_pod","pod_name","pod")"_s, eitherOfTwo + u"//.*dcgm.*|//(.*)"_s);
    choose(u"node"_s, uR"("node","hostname","Hostname")"_s, eitherOfTwo + u"//(.*)"_s);
    return series;
}

/// The function over time, and the aggregation across series.
std::pair<QString, QString> functionsFor(Aggregation how)
{
    const QString across = std::array{u"avg"_s, u"max"_s, u"min"_s, u"sum"_s, QString()}.at(size_t(how));
    const bool isExtreme = how == Aggregation::Maximum || how == Aggregation::Minimum;
    return {(isExtreme ? across : u"avg"_s) + u"_over_time"_s, across};
}

/// A device has a series for each pod that holds it, and may have one of its own beside their shares. At any
/// one moment, the highest of them is its reading. Each of its pods is given that, as in our own history.
QString gpuValues(const SeriesQuery &query, const QueryFrame &frame)
{
    constexpr int momentsPerStep = 60;
    const Duration moment = std::max<Duration>(frame.step / momentsPerStep, 30s);
    const QString overTime = functionsFor(aggregationOf(query)).first;
    const auto samples = [&](const QStringList &matchers) {
        return over(overTime, selector(query.metric, matchers), std::max<Duration>(moment, 1min));
    };
    QStringList device = u"UUID uuid gpu node Hostname hostname"_s.split(u' ') + frame.keptLabels;
    if (DcgmSeries::differsByMigInstance(query.metric))
        device.append(u"GPU_I_ID"_s);
    // Older exporters pass on DCGM's codes for "no value".
    const QString isBlank =
        u"%1 >= %2"_s.arg(over(u"max_over_time"_s, query.metric, std::max<Duration>(moment, 1min)),
                          QString::number(firstDcgmBlank));
    const QString readings = grouped(
        u"max"_s, device,
        u"%1 < 1.4e14 unless %2 <= %3"_s.arg(samples({}), isBlank, QString::number(firstDcgmBlank + 3)));
    const QString moments = u"[%1:%2]"_s.arg(inSeconds(windowOf(frame.step)), inSeconds(moment));
    if (DcgmSeries::isAboutDevices(query))
        return u"%1((%2)%3)"_s.arg(overTime, readings, moments);

    const QString onDevice = device.join(u',');
    const QString ofPods = u"((%1 or (%2 unless on (%3) %1)) * 0 + on (%3) group_left %4)%5"_s.arg(
        samples({uR"(vgpu!="")"_s}), samples({}), onDevice, readings, moments);
    if (aggregationOf(query) != Aggregation::Sum)
        return u"%1(%2)"_s.arg(overTime, ofPods);
    // In a sum, each pod counts for its part of the device's time.
    return u"sum_over_time(%1) / on (%2) group_left sum by (%2) (count_over_time(%1))"_s.arg(ofPods,
                                                                                             onDevice);
}

} // namespace

QString grouped(const QString &function, QStringList labels, const QString &expression)
{
    labels.removeDuplicates();
    return u"%1 by (%2) (%3)"_s.arg(function, labels.join(u','), expression);
}

QString namedAs(const QString &expression, const QString &name)
{
    return uR"(label_replace(%1,"%2","%3","",""))"_s.arg(expression, nameLabel, name);
}

std::optional<QString> operatorEventOf(const QString &metric)
{
    const auto found = std::ranges::find(jobEventNames(), metric, &metric::reportedByOperators);
    return found == jobEventNames().end() ? std::nullopt : std::optional(*found);
}

bool isFromServe(const SeriesQuery &query)
{
    return query.expression.isEmpty() && query.metric.startsWith(metric::jobs);
}

bool mayBeInPrometheus(const SeriesQuery &query)
{
    const QStringList labels = query.groupBy + query.filter.keys();
    if (labels.contains(u"scraped_from") || labels.contains(u"replica") ||
        query.metric.startsWith(u"custom:") || query.metric.startsWith(u"external:"))
        return false;
    return !query.metric.startsWith(u"batchscope_") || isFromServe(query);
}

Result<QString> toPromQl(const SeriesQuery &query, const QueryFrame &frame)
{
    if (!query.expression.isEmpty())
        return query.expression;
    if (const std::optional<QString> event = operatorEventOf(query.metric))
        return operatorQuery(*event, query, frame);
    for (const QString &label : query.groupBy + query.filter.keys()) {
        if (!isLabelName(label))
            return fail(tr("\"%1\" cannot be a label in PromQL.").arg(plainLine(label, 80)));
    }

    const bool isDcgm = DcgmSeries::isDcgm(query.metric) && isLabelName(query.metric);
    QStringList matchers = matchersOfNamespaces(query);
    for (const QString &label : isDcgm ? QStringList() : query.filter.keys())
        matchers.append(matcherOf(label, {query.filter[label]}));
    if (isFromServe(query))
        matchers.append(matcherOf(u"context"_s, frame.contexts));
    const QString series = selector(query.isHistogram ? query.metric + u"_bucket"_s : query.metric, matchers);
    const auto [overTime, across] = functionsFor(aggregationOf(query));
    const bool isValue = query.mode == SeriesQuery::Mode::Value;
    const QString own = over(isValue ? overTime : u"increase"_s, series, windowOf(frame.step));
    QString inner = withoutCopies(isValue ? own : perStep(own, frame.step));
    QStringList groups = query.groupBy + frame.keptLabels;
    if (query.isHistogram)
        groups.append(u"le"_s);
    // Two `serve` processes may watch the same cluster, and must not count twice.
    if (isFromServe(query))
        inner = grouped(u"max"_s, u"resource job_namespace managed state"_s.split(u' ') + frame.keptLabels,
                        inner);
    if (isDcgm) {
        inner = withOurDcgmLabels(isValue ? gpuValues(query, frame) : inner);
        groups += query.filter.keys();
    }
    return across.isEmpty() ? inner : grouped(across, groups, inner);
}

} // namespace batchscope
