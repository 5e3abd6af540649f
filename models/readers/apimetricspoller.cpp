#include "models/readers/apimetricspoller.h"

#include "models/support/format.h"
#include "models/support/limits.h"

namespace batchscope {

ApiMetricsPoller::ApiMetricsPoller(const ReadEnvironment &environment, Snapshot &snapshot,
                                   const QString &group)
    : ChartedPoller(environment,
                    {.name = group,
                     .purpose = tr("The cluster's own metrics"),
                     .permission = tr("get and list on every resource of %1").arg(group),
                     .whenDown = tr("Check the pod and the logs of the adapter that serves %1.").arg(group)},
                    environment.pacing.metricsEvery),
      m_snapshot(snapshot),
      m_group(group)
{
}

QString ApiMetricsPoller::basePathIn(const Discovery &discovery, const QString &group)
{
    const QStringList versions =
        discovery.groups.contains(group) ? discovery.groups.at(group).versions : QStringList();
    if (versions.isEmpty())
        return {};
    return u"/apis/%1/%2"_s.arg(group, versions.contains(u"v1beta2") ? u"v1beta2"_s
                                                                     : encodeSegment(versions.first()));
}

void ApiMetricsPoller::locate(const Result<Discovery> &discovery)
{
    const Result<QString> path = discovery.and_then([this](const Discovery &found) -> Result<QString> {
        const QString base = basePathIn(found, m_group);
        return base.isEmpty() ? fail(ErrorKind::NotFound, tr("It is not installed.")) : Result<QString>(base);
    });
    if (std::exchange(m_basePath, path) == std::optional(path))
        return;
    m_offerIsFresh = {};
    readAgain();
}

void ApiMetricsPoller::setWanted(const QStringList &kept, const QString &nodeMetric,
                                 const QStringList &namespaces)
{
    setKept(kept + QStringList{nodeMetric});
    m_namespaces = namespaces.mid(0, limits::metricNamespaces);
    if (std::exchange(m_nodeMetric, nodeMetric) == nodeMetric)
        return;
    m_snapshot.nodeMetric.clear();
    readAgain();
}

void ApiMetricsPoller::read()
{
    if (!m_basePath)
        return;
    if (!*m_basePath) {
        finish(fail(m_basePath->error()));
    } else if (!m_offerIsFresh.hasExpired()) {
        readValues();
    } else {
        // Ask the group version directly, because aggregated discovery takes names such as "pods/x" for
        // subresources.
        get({.path = **m_basePath, .kind = RequestKind::Aggregated, .answerWithin = 10s},
            [this](const Result<JsonValue> &list, const ApiResponse &) {
                if (!list) {
                    finish(fail(list.error()));
                    return;
                }
                m_offered = readOfferedMetrics(*list, **m_basePath);
                MetricIndex index;
                for (const ApiMetric &metric : m_offered)
                    index.insert(
                        metric.chartName(),
                        m_index.value(metric.chartName(), {MetricType::Gauge, tr("From %1").arg(m_group)}));
                m_index = index;
                m_offerIsFresh.setRemainingTime(environment().pacing.configurationEvery);
                readValues();
            });
    }
}

void ApiMetricsPoller::readValues()
{
    const QSet<QString> names = wanted();
    std::vector<std::pair<ApiMetric, QString>> asked;
    std::vector<ApiRequest> requests;
    for (const ApiMetric &metric : m_offered) {
        if (!names.contains(metric.chartName()))
            continue;
        for (const QString &name : metric.namespaced ? m_namespaces : QStringList{QString()}) {
            asked.emplace_back(metric, name);
            requests.push_back(metric.request(name));
        }
    }
    m_flaw.reset();
    const Timestamp now = environment().clock();
    const auto onAnswer = [this, asked, now, readBefore = m_readAt](size_t index,
                                                                    const Result<ApiResponse> &response) {
        const auto &[metric, inNamespace] = asked[index];
        JsonParser parser;
        const Result<JsonValue> list = parseAnswer(parser, response);
        // A namespace without such objects answers 404.
        if (!list && list.error().kind != ErrorKind::NotFound)
            m_flaw = list.error();
        const Timestamp last = readBefore.value(metric.chartName());
        store(metric, inNamespace, list.value_or(JsonValue()),
              {now - last < oldestUsableSample ? last : now - 1s, now});
        return true;
    };
    m_gets =
        std::make_unique<PacedGets>(environment().client, std::move(requests),
                                    environment().pacing.betweenScrapes, onAnswer, [this] { finish({}); });
}

void ApiMetricsPoller::store(const ApiMetric &metric, const QString &inNamespace, const JsonValue &list,
                             TimeRange span)
{
    const QString name = metric.chartName();
    if (name == m_nodeMetric)
        m_snapshot.nodeMetric.clear();
    if (!list.exists())
        return;
    std::vector<Observation> observations;
    if (std::exchange(m_readAt[name], span.to) != span.to)
        observations.push_back(recording(name, span, {{u"component"_s, m_group}}));
    for (MetricValue &one : readMetricValues(list)) {
        if (name == m_nodeMetric)
            m_snapshot.nodeMetric.insert(one.labels.value(u"name"_s), one.value);
        if (metric.namespaced && !one.labels.contains(u"namespace"_s))
            one.labels.insert(u"namespace"_s, inNamespace);
        for (const auto &[label, value] : std::as_const(one.labels).asKeyValueRange()) {
            if (QSet<QString> &values = m_index[name].labelValues[label];
                values.size() < limits::chartedSamples)
                values.insert(value);
        }
        one.labels.insert(u"scraped_from"_s, m_group);
        observations.push_back({name, one.labels, Observation::Kind::Level, one.value, span});
    }
    emit observed(observations);
    if (name == m_nodeMetric)
        emit changed();
}

void ApiMetricsPoller::cancel()
{
    Poller::cancel();
    m_gets.reset();
}

bool ApiMetricsPoller::discardAfter(const Error & /*error*/)
{
    m_offered.clear();
    m_index.clear();
    if (!m_nodeMetric.isEmpty())
        m_snapshot.nodeMetric.clear();
    return true;
}

Source ApiMetricsPoller::source() const
{
    Source source = Poller::source();
    if (source.state == SourceState::Ok && m_flaw)
        source = describeSource(description(), {.error = m_flaw});
    else if (source.state == SourceState::Ok)
        source.detail = tr("It offers %1.").arg(countOf(std::ssize(m_offered), "metric", "metrics"));
    // Many clusters have an adapter that is broken or closed to us, which matters only once a metric is
    // chosen.
    source.notSetUp = !m_flaw && m_nodeMetric.isEmpty();
    return source;
}

} // namespace batchscope
