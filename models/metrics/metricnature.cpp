#include "models/metrics/metricnature.h"

#include "models/metrics/observation.h"

#include <QRegularExpression>

namespace batchscope {

namespace {

using Mode = SeriesQuery::Mode;

/// Matches a name that has one of these words between its separators.
QRegularExpression anyWordOf(const char *words)
{
    return QRegularExpression(uR"((?<![a-z0-9])(%1)(?![a-z0-9]))"_s.arg(QLatin1StringView(words)),
                              QRegularExpression::CaseInsensitiveOption);
}

} // namespace

Aggregation aggregationOf(const SeriesQuery &query)
{
    static const QRegularExpression isIntensive = anyWordOf(
        "percent|percentage|pct|ratio|fraction|share|util|utilization|temp|temperature|celsius|clock|"
        "seconds|milliseconds|microseconds|latency|duration|age|avg|average|mean|max|min|per|xid");
    static const QRegularExpression addsUp =
        anyWordOf("bytes|cores|watts|power|fb|count|counts|total|jobs|pods|workloads|workers|goroutines|"
                  "threads|fds|depth|length|lag|"
                  "requests|connections|quota|resource_usage|resource_reservation|allocated|deserved");
    if (query.mode != Mode::Value)
        return Aggregation::Sum;
    if (query.aggregation)
        return *query.aggregation;
    // A query does its own arithmetic.
    if (!query.expression.isEmpty())
        return query.groupBy.isEmpty() ? Aggregation::None : Aggregation::Mean;
    // The kind of object in a custom metric's name says nothing about its values.
    const QString name = query.metric.section(u'/', -1);
    return addsUp.match(name).hasMatch() && !isIntensive.match(name).hasMatch() ? Aggregation::Sum
                                                                                : Aggregation::Mean;
}

QString usualUnitOf(const SeriesQuery &query)
{
    static const std::vector<std::pair<QRegularExpression, QString>> units{
        {QRegularExpression(u"(_percent|DCGM_FI_DEV_\\w+_UTIL)$"_s), u"percent"_s},
        {QRegularExpression(u"(_ratio|DCGM_FI_PROF_\\w+_ACTIVE)$"_s), u"ratio"_s},
        {QRegularExpression(u"(?<!_time|_timestamp)_seconds$"_s), u"seconds"_s},
        {QRegularExpression(u"_bytes$"_s), u"bytes"_s},
        {QRegularExpression(u"DCGM_FI_DEV_FB_(USED|FREE|RESERVED|TOTAL)$"_s), u"mebibytes"_s},
        {QRegularExpression(u"(_celsius|DCGM_FI_DEV_\\w+_TEMP)$"_s), u"°C"_s},
        {QRegularExpression(u"(_watts|DCGM_FI_DEV_POWER_USAGE)$"_s), u"W"_s},
        {QRegularExpression(u"DCGM_FI_DEV_\\w+_CLOCK$"_s), u"MHz"_s},
        {QRegularExpression(u"_cores$"_s), u"cores"_s}};
    if (query.mode == Mode::Quantile && query.metric.endsWith(u"_seconds"))
        return u"seconds"_s;
    if (query.mode != Mode::Value && query.mode != Mode::Quantile)
        return {};
    const auto found = std::ranges::find_if(
        units, [&](const auto &one) { return one.first.match(query.metric).hasMatch(); });
    return found == units.end() ? QString() : found->second;
}

bool countsWholes(const SeriesQuery &query)
{
    static const QRegularExpression counts(
        uR"(\A(batchscope_|operators:)|_operator_jobs_|_count\z|)"
        uR"(_(errors|failures|requests|retries|attempts|adds|jobs|pods|workloads|reconcile)_total\z)"_s);
    return query.mode == Mode::Increase && (query.isHistogram || counts.match(query.metric).hasMatch());
}

bool isInWholeSeconds(const SeriesQuery &query)
{
    return query.mode == Mode::Quantile &&
           (query.metric == metric::timeToStart || query.metric == metric::timeToFinish ||
            query.metric == metric::admissionWait);
}

} // namespace batchscope
