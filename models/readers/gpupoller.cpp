#include "models/readers/gpupoller.h"

#include "models/metrics/pagefetcher.h"
#include "models/metrics/promql.h"
#include "models/nodes/gpureadings.h"
#include "models/support/format.h"

#include <algorithm>
#include <set>
#include <span>

namespace batchscope {
namespace {

/// The running pods that DCGM's series may name.
struct GpuPods {
    /// By "namespace/name". Series that kept the exporter's own pod label are about its whole node.
    QHash<QString, std::pair<QString, bool>> nodeAndHolding;
    std::set<QString> namespaces;
};

GpuPods gpuPodsOf(const Snapshot &snapshot)
{
    GpuPods found;
    for (const auto &pod : snapshot.pods.records()) {
        if (pod->phase != PodPhase::Running ||
            (!pod->devices && !snapshot.pods.totals().gpuExporters.contains(pod.get())))
            continue;
        found.nodeAndHolding.insert(pod->qualifiedName(), {pod->node, bool(pod->devices)});
        found.namespaces.insert(pod->namespaceName);
    }
    return found;
}

} // namespace

GpuPoller::GpuPoller(const ReadEnvironment &environment, Snapshot &snapshot, Prometheus *prometheus,
                     const ApiMetricsPoller &custom)
    : Poller(environment,
             {.name = sources::gpus,
              .purpose = tr("GPU utilization, memory and faults"),
              .permission = tr("get pods/proxy in DCGM exporter's namespace (optional-proxy-role.yaml)"),
              .whenAbsent = tr("Install NVIDIA's DCGM exporter. Its readings can also come from a Prometheus "
                               "that scrapes it and is named in the preferences."),
              .whenDown =
                  tr("Check the exporters' pods, and any NetworkPolicy between them and the API server."),
              .optional = true},
             environment.pacing.metricsEvery * 2),
      m_snapshot(snapshot),
      m_prometheus(prometheus),
      m_custom(custom)
{
}

void GpuPoller::noteSources()
{
    // Devices are tied to pods and jobs as they are read, so those must be there first.
    const auto isLoading = [this](const QString &name) {
        return m_snapshot.source(name).state == SourceState::Loading;
    };
    if (m_mayStart || isLoading(sources::pods) || isLoading(sources::nodes) ||
        std::ranges::any_of(m_snapshot.catalogue->frameworks(), isLoading, &Framework::resourceName) ||
        (m_snapshot.pods.totals().gpuExporters.isEmpty() && isLoading(sources::customMetrics)))
        return;
    m_mayStart = true;
    readAgain();
}

void GpuPoller::read()
{
    m_readings = {};
    m_anyRead = false;
    m_failures.clear();
    m_wanted = wanted();
    if (m_mayStart && m_prometheus)
        readPrometheus();
    else if (m_mayStart)
        readExporters();
}

void GpuPoller::readPrometheus()
{
    QStringList metrics;
    for (const QString &name : DcgmReadings::metricNamesOfCards())
        metrics.append(namedAs(name, name));
    const QStringList labels = QStringList{nameLabel} + DcgmReadings::labelNames() + NodeNames::labels();
    const QString expression = grouped(u"max"_s, labels, metrics.join(u" or "));
    m_query = m_prometheus->queryNow(expression, [this](const Result<Prometheus::Values> &answer) {
        const NodeNames names = m_snapshot.nodeNames();
        for (const auto &[series, value] :
             answer ? std::span(answer->values) : std::span<const MetricValue>()) {
            const QString metric = series.value(nameLabel);
            if (const QString node = names.nodeIn(series);
                !node.isEmpty() && DcgmReadings::metricNamesOfCards().contains(metric))
                m_readings.add(node, metric, series, value, environment().clock());
        }
        m_readsPrometheus = m_readings.nodeCount() > 0;
        m_isAnswerPartial = m_readsPrometheus && answer->isPartial;
        if (m_readsPrometheus)
            listMetricsInPrometheus();
        finishWay(tr("Prometheus"), &GpuPoller::readExporters);
    });
}

void GpuPoller::listMetricsInPrometheus()
{
    if (environment().following == Following::Once || !m_listIsFresh.hasExpired())
        return;
    m_listIsFresh.setRemainingTime(environment().pacing.configurationEvery * 10);
    m_listing = m_prometheus->listMetrics([this](const QStringList &names) {
        for (const QString &name : names.isEmpty() ? DcgmReadings::metricNames() : names)
            m_series.offer(name);
        m_series.label(m_snapshot.gpuReadings);
        emit changed();
    });
}

QSet<QString> GpuPoller::wanted() const
{
    QSet<QString> metrics(m_kept.begin(), m_kept.end());
    for (const auto &[metric, until] : m_chartedUntil.asKeyValueRange()) {
        if (until > environment().clock())
            metrics.insert(metric);
    }
    return metrics;
}

void GpuPoller::watchForChart(const QString &metric, const std::function<void()> &ready)
{
    const bool isNew = !wanted().contains(metric);
    m_chartedUntil.insert(metric, environment().clock() + 10min);
    if (!isNew || !source().isCurrent()) {
        ready();
        return;
    }
    readAgain();
    m_waiting.push_back(ready);
}

void GpuPoller::readExporters()
{
    std::map<QString, ScrapeTarget> byNode;
    for (const PodRecord *pod : m_snapshot.pods.totals().gpuExporters) {
        // The proxy would wait in vain for a node that is down.
        const NodeRecord *node = m_snapshot.nodes.totals().byName.value(pod->node);
        if (!node || node->ready != false)
            byNode.emplace(pod->node, *pod->scrapeTarget);
    }
    QStringList nodes;
    std::vector<ApiRequest> requests;
    for (const auto &[node, target] : byNode) {
        nodes.append(node);
        requests.push_back(proxiedRequest(target));
    }

    const auto onAnswer = [this, nodes](size_t index, const Result<ApiResponse> &response) {
        const QString &node = nodes[qsizetype(index)];
        const Result<Exposition> page =
            response.and_then([](const ApiResponse &answer) { return Exposition::parse(answer.body); });
        if (!page) {
            m_snapshot.gpuReadings.remove(node);
            const ErrorKind kind =
                page.error().kind == ErrorKind::Forbidden ? ErrorKind::Forbidden : ErrorKind::Invalid;
            m_failures.push_back({kind, tr("On %1: %2").arg(plainLine(node), page.error().message)});
            // The role that refuses one refuses a thousand.
            return kind != ErrorKind::Forbidden || m_anyRead || m_readings.nodeCount() > 0;
        }
        m_readings.addPage(node, *page, environment().clock());
        if (environment().following == Following::Continuously)
            emit observed(m_series.advance(node, *page, m_wanted, environment().clock()));
        constexpr size_t nodesAtOnce = 200;
        if (m_readings.nodeCount() >= nodesAtOnce)
            flush();
        return true;
    };
    m_gets = std::make_unique<PacedGets>(
        environment().client, std::move(requests), environment().pacing.betweenScrapes, onAnswer, [this] {
            if (m_anyRead || m_readings.nodeCount() > 0)
                emit observed(m_series.finishSweep(m_wanted, environment().clock()));
            finishWay(tr("its pods"), &GpuPoller::readCustomMetrics);
        });
}

void GpuPoller::readCustomMetrics()
{
    const auto isDcgm = [](const ApiMetric &metric) {
        return DcgmReadings::metricNames().contains(metric.name.section(u'/', 1));
    };
    const GpuPods pods = std::ranges::any_of(m_custom.offered(), isDcgm) ? gpuPodsOf(m_snapshot) : GpuPods();
    std::vector<ApiMetric> asked;
    std::vector<ApiRequest> requests;
    for (const ApiMetric &metric : m_custom.offered()) {
        if (!isDcgm(metric) || (metric.resource() != u"nodes" && metric.resource() != u"pods"))
            continue;
        // An empty name asks for the whole cluster.
        const std::set<QString> namespaces = metric.namespaced ? pods.namespaces : std::set{QString()};
        for (const QString &name : namespaces) {
            asked.push_back(metric);
            requests.push_back(metric.request(name));
        }
    }

    const auto onAnswer = [this, asked, nodeAndHolding = pods.nodeAndHolding](
                              size_t index, const Result<ApiResponse> &response) {
        JsonParser parser;
        const Result<JsonValue> list = parseAnswer(parser, response);
        if (!list && list.error().kind != ErrorKind::NotFound)
            m_failures.push_back(list.error());
        for (const auto &[labels, value] : readMetricValues(list.value_or(JsonValue()))) {
            const QString name = labels.value(u"name"_s);
            const QString space = labels.value(u"namespace"_s);
            const auto [node, holds] =
                asked[index].namespaced ? nodeAndHolding.value(space + u'/' + name) : std::pair(name, false);
            if (!node.isEmpty())
                m_readings.add(node, asked[index].name.section(u'/', 1),
                               holds ? Labels{{u"pod"_s, name}, {u"namespace"_s, space}} : Labels(), value,
                               environment().clock());
        }
        return list || list.error().kind != ErrorKind::Forbidden;
    };
    const size_t failedBefore = m_failures.size();
    m_gets = std::make_unique<PacedGets>(
        environment().client, std::move(requests), environment().pacing.betweenScrapes, onAnswer,
        [this, failedBefore] {
            if (m_readings.nodeCount() > 0)
                m_failures.erase(m_failures.begin(), m_failures.begin() + qsizetype(failedBefore));
            finishWay(sources::customMetrics, &GpuPoller::giveUp);
        });
}

void GpuPoller::flush()
{
    if (m_readings.nodeCount() == 0)
        return;
    m_anyRead = true;
    takeGpuReadings(m_snapshot, m_readings.take());
    emit changed();
}

void GpuPoller::finishWay(const QString &origin, void (GpuPoller::*next)())
{
    flush();
    if (!m_anyRead) {
        (this->*next)();
        return;
    }
    m_origin = origin;
    m_flaws = m_failures.empty() ? QString()
                                 : tr("%1 failed. %2")
                                       .arg(countOf(std::ssize(m_failures), "request", "requests"),
                                            m_failures.front().message);
    if (m_isAnswerPartial)
        m_flaws = tr("Its answer was incomplete, so some GPUs may have no reading.");
    m_snapshot.gpuReadings.removeIf([now = environment().clock()](const auto &entry) {
        return now - entry.value()->takenAt > oldestUsableSample;
    });
    if (!m_series.index().isEmpty())
        m_series.label(m_snapshot.gpuReadings);
    finish({});
}

void GpuPoller::finish(const Result<void> &outcome)
{
    finishReading(outcome);
    for (const std::function<void()> &ready : std::exchange(m_waiting, {}))
        ready();
}

void GpuPoller::giveUp()
{
    const Source &pods = m_snapshot.source(sources::pods);
    if (!m_failures.empty())
        finish(fail(m_failures.front()));
    else if (pods.coverage == Coverage::All)
        finish(fail(ErrorKind::NotFound, tr("No pod of the cluster is a running DCGM exporter.")));
    else
        finish(
            fail(pods.state == SourceState::Unavailable ? ErrorKind::Unreachable : ErrorKind::Forbidden,
                 tr("It is not known whether DCGM exporter is installed, since not all pods can be read.")));
}

void GpuPoller::cancel()
{
    m_query.reset();
    m_gets.reset();
}

bool GpuPoller::discardAfter(const Error & /*error*/)
{
    m_snapshot.gpuReadings.clear();
    return true;
}

Source GpuPoller::source() const
{
    Source source = Poller::source();
    if (source.state != SourceState::Ok)
        return source;
    source.detail = tr("From %1. %2").arg(m_origin, m_flaws).trimmed();
    if (!m_flaws.isEmpty()) {
        source.state = SourceState::Partial;
        source.fix = m_isAnswerPartial ? QString() : description().whenDown;
    }
    return source;
}

} // namespace batchscope
