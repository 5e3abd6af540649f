#include "models/readers/gpupoller.h"

#include "models/metrics/gpuexporters.h"
#include "models/metrics/gpuqueries.h"
#include "models/metrics/pagefetcher.h"
#include "models/metrics/promql.h"
#include "models/nodes/gpureadings.h"
#include "models/support/format.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <span>

namespace batchscope {
namespace {

/// The running pods that an exporter's series may name.
struct GpuPods {
    /// Each pod's node, and whether the pod holds devices, by "namespace/name". A series that names an
    /// exporter's own pod, which holds none, is about the whole node.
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

/// The metric's name without its resource.
QString bareNameOf(const ApiMetric &metric)
{
    return metric.name.section(u'/', 1);
}

/// The exporter whose figure an adapter offers as this metric. Null if there is none.
const GpuExporter *gpuExporterBehind(const ApiMetric &offered)
{
    const GpuExporter *exporter = gpuExporterOfMetric(bareNameOf(offered));
    const GpuMetric *metric = exporter ? exporter->metricNamed(bareNameOf(offered)) : nullptr;
    // An adapter drops the labels that tell a card from its tiles, engines and memory modules.
    const bool isUsable = metric && metric->parts.isEmpty() && metric->where.isEmpty() &&
                          metric->gives != GpuMeasure::Description;
    return isUsable && (offered.resource() == u"nodes" || offered.resource() == u"pods") ? exporter : nullptr;
}

} // namespace

QString GpuPoller::PodGroup::key() const
{
    return u"%1 %2 %3"_s.arg(exporter->name, namespaceName, QString::number(int(isUncertain)));
}

GpuPoller::GpuPoller(const ReadEnvironment &environment, Snapshot &snapshot, CurrentJobs jobs,
                     Prometheus *prometheus, const ApiMetricsPoller &custom)
    : ChartedPoller(
          environment,
          {.name = sources::gpus,
           .purpose = tr("GPU utilization, memory and faults"),
           .permission = tr("get pods/proxy in each GPU exporter's namespace (optional-proxy-role.yaml)"),
           .whenAbsent =
               tr("Install NVIDIA's DCGM exporter, AMD's Device Metrics Exporter or Intel's XPU Manager. "
                  "Their readings can also come from a Prometheus that scrapes them and is named in the "
                  "preferences."),
           .whenDown =
               tr("Check the exporters' pods, and any NetworkPolicy between them and the API server."),
           .optional = true},
          environment.pacing.metricsEvery * 2),
      m_snapshot(snapshot),
      m_jobs(std::move(jobs)),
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
    if (m_mayStart || isLoading(sources::pods) || m_snapshot.isLoadingDevices() ||
        isLoading(sources::nodes) ||
        std::ranges::any_of(m_snapshot.catalogue->frameworks(), isLoading, &Framework::resourceName) ||
        (m_snapshot.pods.totals().gpuExporters.isEmpty() && isLoading(sources::customMetrics)))
        return;
    m_mayStart = true;
    readAgain();
}

void GpuPoller::read()
{
    m_round = {.wanted = wanted()};
    if (m_mayStart && m_prometheus)
        readPrometheus();
    else if (m_mayStart)
        readExporters();
}

void GpuPoller::readPrometheus()
{
    m_query =
        m_prometheus->queryNow(gpuSamplesExpression(), [this](const Result<Prometheus::Values> &answer) {
            const NodeNames names = m_snapshot.nodeNames();
            for (const auto &[series, value] :
                 answer ? std::span(answer->values) : std::span<const MetricValue>()) {
                const QString node = names.nodeIn(series);
                if (node.isEmpty())
                    continue;
                if (const GpuExporter *exporter = m_round.samples.add(node, series.value(nameLabel), series,
                                                                      value, environment().clock()))
                    m_round.exportersRead.insert(exporter);
            }
            const bool anyRead = !m_round.exportersRead.empty();
            if (anyRead)
                m_round.origins.append(tr("Prometheus"));
            m_isAnswerPartial = anyRead && answer->isPartial;
            m_readsPrometheus = m_round.exportersRead.contains(&dcgmExporter());
            if (m_readsPrometheus)
                listMetricsInPrometheus();
            readExporters();
        });
}

void GpuPoller::listMetricsInPrometheus()
{
    if (environment().following == Following::Once || !m_listIsFresh.hasExpired())
        return;
    m_listIsFresh.setRemainingTime(environment().pacing.configurationEvery * 10);
    m_listing = m_prometheus->listMetrics([this](const QStringList &names) {
        for (const QString &name : names.isEmpty() ? dcgmExporter().metricNames() : names)
            m_series.offer(name);
        m_series.label(m_snapshot.gpuReadings);
        emit changed();
    });
}

std::deque<GpuPoller::PodGroup> GpuPoller::unreadGroups() const
{
    // One pod of an exporter is enough for a node, unless that pod may turn out to be something else.
    std::map<QStringList, const PodRecord *> pods;
    for (const PodRecord *pod : m_snapshot.pods.totals().gpuExporters) {
        // The proxy would wait in vain for a node that is down.
        const NodeRecord *node = m_snapshot.nodes.totals().byName.value(pod->node);
        const ScrapeTarget &target = *pod->rare->scrapeTarget;
        if (!node || node->ready != false)
            pods.emplace(QStringList{pod->node, target.component,
                                     target.isUncertain ? pod->qualifiedName() : QString()},
                         pod);
    }
    std::map<QString, PodGroup> byKey;
    for (const PodRecord *pod : pods | std::views::values) {
        const ScrapeTarget &target = *pod->rare->scrapeTarget;
        const PodGroup empty{gpuExporterNamed(target.component), target.namespaceName, target.isUncertain};
        if (!empty.exporter || m_round.exportersRead.contains(empty.exporter))
            continue;
        PodGroup &group = byKey.try_emplace(empty.key(), empty).first->second;
        group.nodes.append(pod->node);
        group.requests.push_back(proxiedRequest(target));
    }
    std::deque<PodGroup> groups;
    std::ranges::move(byKey | std::views::values, std::back_inserter(groups));
    return groups;
}

void GpuPoller::readExporters()
{
    m_round.groups = unreadGroups();
    readNextGroup();
}

void GpuPoller::readNextGroup()
{
    flush();
    if (!m_round.groups.empty()) {
        m_gets = std::make_unique<PacedGets>(
            environment().client, std::move(m_round.groups.front().requests),
            environment().pacing.betweenScrapes,
            [this](size_t index, const Result<ApiResponse> &response) { return takePage(index, response); },
            [this] { finishGroup(); });
        return;
    }
    if (m_round.exportersReadFromPods.contains(&dcgmExporter()))
        emit observed(m_series.finishSweep(m_round.wanted, environment().clock()));
    if (!m_round.exportersReadFromPods.empty())
        m_round.origins.append(tr("the exporters' pods"));
    readCustomMetrics();
}

bool GpuPoller::takePage(size_t index, const Result<ApiResponse> &response)
{
    PodGroup &group = m_round.groups.front();
    // The node stays in the list for as long as its answer is awaited.
    const QString node = std::exchange(group.nodes[qsizetype(index)], {});
    const Result<Exposition> page =
        response.and_then([](const ApiResponse &answer) { return Exposition::parse(answer.body); });
    if (!page) {
        if (isExpectedToAnswer(group))
            m_round.nodesFailed.insert(node);
        const ErrorKind kind =
            page.error().kind == ErrorKind::Forbidden ? ErrorKind::Forbidden : ErrorKind::Invalid;
        group.errors.push_back({kind, tr("On %1: %2").arg(plainLine(node), page.error().message)});
        // Skip the rest of the group if the role forbids it, since every other pod would be refused too.
        return kind != ErrorKind::Forbidden || group.anyRead;
    }

    const Timestamp now = environment().clock();
    if (m_round.samples.addPage(node, *page, now) || group.exporter->isDcgm) {
        m_round.samples.addNode(node, now);
        group.anyRead = true;
        m_provenGroups.insert(group.key());
    }
    if (group.exporter->isDcgm && environment().following == Following::Continuously)
        emit observed(m_series.advance(node, *page, m_round.wanted, now));
    constexpr size_t nodesAtOnce = 200;
    if ((index + 1) % nodesAtOnce == 0)
        flush();
    return true;
}

bool GpuPoller::isExpectedToAnswer(const PodGroup &group) const
{
    return !group.isUncertain || m_provenGroups.contains(group.key());
}

void GpuPoller::finishGroup()
{
    const PodGroup group = std::move(m_round.groups.front());
    m_round.groups.pop_front();
    if (group.anyRead) {
        m_round.exportersRead.insert(group.exporter);
        m_round.exportersReadFromPods.insert(group.exporter);
    }
    for (const Error &error : group.errors) {
        // The role for the proxy is optional, and is given for each namespace.
        const bool isNotSetUp =
            error.kind == ErrorKind::Forbidden ? !group.anyRead : !isExpectedToAnswer(group);
        (isNotSetUp ? m_round.passedOver : m_round.failures).push_back({group.exporter, error});
    }
    readNextGroup();
}

void GpuPoller::readCustomMetrics()
{
    std::vector<ApiMetric> usable;
    std::ranges::copy_if(m_custom.offered(), std::back_inserter(usable), [this](const ApiMetric &metric) {
        const GpuExporter *exporter = gpuExporterBehind(metric);
        return exporter && !m_round.exportersRead.contains(exporter);
    });
    // A refusal ends the requests, so they go in the order of the list of exporters.
    std::ranges::stable_sort(usable, {}, gpuExporterBehind);
    const GpuPods pods = usable.empty() ? GpuPods() : gpuPodsOf(m_snapshot);
    std::vector<ApiMetric> asked;
    std::vector<ApiRequest> requests;
    for (const ApiMetric &metric : usable) {
        // An empty name asks for the whole cluster.
        const std::set<QString> namespaces = metric.namespaced ? pods.namespaces : std::set{QString()};
        for (const QString &name : namespaces) {
            asked.push_back(metric);
            requests.push_back(metric.request(name));
        }
    }

    const auto onAnswer = [this, asked, nodeAndHolding = pods.nodeAndHolding](
                              size_t index, const Result<ApiResponse> &response) {
        const ApiMetric &metric = asked[index];
        JsonParser parser;
        const Result<JsonValue> list = parseAnswer(parser, response);
        if (!list && list.error().kind != ErrorKind::NotFound)
            m_round.adapterFailures.push_back({gpuExporterBehind(metric), list.error()});
        for (const auto &[labels, value] : readMetricValues(list.value_or(JsonValue()))) {
            const QString name = labels.value(u"name"_s);
            const QString pod = labels.value(u"namespace"_s) + u'/' + name;
            const auto [node, holds] = metric.namespaced ? nodeAndHolding.value(pod) : std::pair(name, false);
            // A sum must not replace the single cards that another way has read.
            if (node.isEmpty() || m_round.nodesRead.contains(node))
                continue;
            m_round.samples.addSum(node, bareNameOf(metric), holds ? pod : QString(), value,
                                   environment().clock());
            m_round.exportersReadFromAdapter.insert(gpuExporterBehind(metric));
        }
        return list || list.error().kind != ErrorKind::Forbidden;
    };
    m_gets = std::make_unique<PacedGets>(environment().client, std::move(requests),
                                         environment().pacing.betweenScrapes, onAnswer,
                                         [this] { finishCustomMetrics(); });
}

void GpuPoller::finishCustomMetrics()
{
    flush();
    const auto isReadFromAdapter = [this](const ReadError &failure) {
        return m_round.exportersReadFromAdapter.contains(failure.exporter);
    };
    std::erase_if(m_round.failures, isReadFromAdapter);
    std::erase_if(m_round.passedOver, isReadFromAdapter);
    if (m_round.nodesRead.isEmpty()) {
        giveUp();
        return;
    }
    if (!m_round.exportersReadFromAdapter.empty())
        m_round.origins.append(sources::customMetrics);
    std::ranges::copy_if(m_round.adapterFailures, std::back_inserter(m_round.failures), isReadFromAdapter);
    // If only some of DCGM exporter's pods were read, the rest count as failures. DCGM also reports faults,
    // so skipping a namespace would make the cluster look healthier than it is.
    std::ranges::copy_if(
        m_round.passedOver, std::back_inserter(m_round.failures), [this](const ReadError &failure) {
            return failure.exporter->isDcgm && m_round.exportersReadFromPods.contains(failure.exporter);
        });
    finishRound();
}

void GpuPoller::flush()
{
    // A node's readings are replaced as a whole, so a node with two exporters waits for both.
    QSet<QString> unfinished;
    for (const PodGroup &group : m_round.groups)
        unfinished.unite({group.nodes.begin(), group.nodes.end()});
    QHash<QString, NodeGpus> readings = m_round.samples.take(unfinished);
    m_round.nodesRead.unite({readings.keyBegin(), readings.keyEnd()});
    for (const QString &node : m_round.nodesFailed - m_round.nodesRead - unfinished) {
        m_snapshot.gpuReadings.remove(node);
        m_round.nodesFailed.remove(node);
    }
    if (readings.isEmpty())
        return;
    takeGpuReadings(m_snapshot, m_jobs(), std::move(readings));
    emit changed();
}

QString GpuPoller::describePassedOver() const
{
    if (m_round.passedOver.empty())
        return {};
    const ReadError &first = m_round.passedOver.front();
    return tr("Pods that may tell of %1 GPUs were not read. %2")
        .arg(first.exporter->vendor, first.error.message);
}

void GpuPoller::finishRound()
{
    const std::vector<ReadError> &failures = m_round.failures;
    m_origin = m_round.origins.join(tr(" and "));
    m_flaws = failures.empty() ? QString()
                               : tr("%1 failed. %2")
                                     .arg(countOf(std::ssize(failures), "request", "requests"),
                                          failures.front().error.message);
    if (m_isAnswerPartial)
        m_flaws = tr("%1 Prometheus' answer was incomplete, so some GPUs may have no reading.")
                      .arg(m_flaws)
                      .trimmed();
    m_remark = describePassedOver();
    m_snapshot.gpuReadings.removeIf([now = environment().clock()](const auto &entry) {
        return now - entry.value()->takenAt > oldestUsableSample;
    });
    if (!m_series.index().isEmpty())
        m_series.label(m_snapshot.gpuReadings);
    finish({});
}

void GpuPoller::giveUp()
{
    const Source &pods = m_snapshot.source(sources::pods);
    const auto refusal = std::ranges::find(m_round.passedOver, ErrorKind::Forbidden,
                                           [](const ReadError &failure) { return failure.error.kind; });
    if (!m_round.failures.empty())
        finish(fail(m_round.failures.front().error));
    else if (refusal != m_round.passedOver.end())
        finish(fail(refusal->error));
    else if (!m_round.adapterFailures.empty())
        finish(fail(m_round.adapterFailures.front().error));
    else if (pods.coverage == Coverage::All)
        finish(fail(ErrorKind::NotFound, tr("No running pod of the cluster exports GPU readings. %1")
                                             .arg(describePassedOver())
                                             .trimmed()));
    else
        finish(
            fail(pods.state == SourceState::Unavailable ? ErrorKind::Unreachable : ErrorKind::Forbidden,
                 tr("It is not known whether a GPU exporter is installed, since not all pods can be read.")));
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
    source.detail = tr("From %1. %2").arg(m_origin, m_flaws.isEmpty() ? m_remark : m_flaws).trimmed();
    if (!m_flaws.isEmpty()) {
        source.state = SourceState::Partial;
        source.fix = m_isAnswerPartial ? QString() : description().whenDown;
    }
    return source;
}

} // namespace batchscope
