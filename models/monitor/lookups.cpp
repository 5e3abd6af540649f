#include "models/monitor/lookups.h"

#include "models/metrics/matchers.h"
#include "models/metrics/storeanswers.h"
#include "models/metrics/storescope.h"
#include "models/nodes/nodeload.h"
#include "models/readers/manifest.h"
#include "models/readers/nodemetricspoller.h"
#include "models/support/limits.h"

namespace batchscope {

Lookups::Lookups(const ReadEnvironment &environment, const Snapshot &snapshot, CurrentJobs jobs,
                 const Link &link)
    : m_environment(environment), m_snapshot(snapshot), m_jobs(std::move(jobs)), m_link(link)
{
}

void Lookups::describeJob(const Uid &job, const Done<JobDetail> &done)
{
    m_events.reset();
    const auto detail =
        std::make_shared<JobDetail>(detailOf(m_snapshot, m_jobs(), job, m_environment.clock()));
    if (detail->members.isEmpty() || m_link.status().state != LinkState::Live) {
        detail->eventsProblem = m_link.status().message;
        done(*detail);
        return;
    }
    // A field selector can name only one object, and a job has many. So fetch the namespace's events, and
    // filter them here.
    const ApiRequest request{Resource{{}, u"events"_s, u"v1"_s}.path(detail->namespaceName),
                             {{u"limit"_s, QString::number(limits::eventsRead)}}};
    m_events = m_environment.client.send(
        request, {[detail, done](const Result<ApiResponse> &response) {
            JsonParser parser;
            const Result<JsonValue> list = parseAnswer(parser, response);
            detail->addEvents(list.value_or(JsonValue()));
            if (!list || !(*list)["metadata"]["continue"].text().empty())
                detail->eventsProblem =
                    list ? tr("Only the namespace's first %1 events were read.").arg(limits::eventsRead)
                         : list.error().message;
            done(*detail);
        }});
}

void Lookups::readManifest(const Result<Resource> &resource, const ObjectName &object,
                           const Done<Result<QString>> &done)
{
    m_manifest.reset();
    if (!resource || m_link.status().state != LinkState::Live) {
        done(fail(resource ? m_link.status().message : resource.error().message));
        return;
    }
    m_manifest = m_environment.client.send(manifestRequest(*resource, object),
                                           {[=](const Result<ApiResponse> &response) {
                                               done(response.and_then([&](const ApiResponse &answer) {
                                                   return manifestIn(answer, *resource, object);
                                               }));
                                           }});
}

std::unique_ptr<PacedGets> Lookups::fetchUsage(const QStringList &nodes, const Done<PodUsage> &done)
{
    const auto usage = std::make_shared<PodUsage>();
    if (m_link.status().state != LinkState::Live)
        usage->problem = m_link.status().message;
    else if (const Source &metrics = m_snapshot.source(sources::nodeMetrics);
             metrics.state == SourceState::Absent)
        usage->problem = metrics.detail;

    std::map<QString, QStringList> byNamespace;
    if (usage->problem.isEmpty()) {
        for (const QString &node : nodes) {
            for (const PodRecord *pod : m_snapshot.pods.totals().on(node).residents)
                byNamespace[pod->namespaceName].append(pod->name);
        }
    }
    // Ask for a few pods one by one. Pod metrics cannot be selected by node, and a namespace may hold a
    // thousand times as many pods as are wanted.
    constexpr qsizetype mostOneByOne = 30;
    std::vector<ApiRequest> requests;
    const auto ask = [&requests](const QString &path) {
        requests.push_back({.path = path, .kind = RequestKind::Aggregated, .answerWithin = 10s});
    };
    for (const auto &[space, names] : byNamespace) {
        const QString list = Resource{NodeMetricsPoller::group, u"pods"_s, u"v1beta1"_s}.path(space);
        if (names.size() > mostOneByOne) {
            ask(list);
            continue;
        }
        for (const QString &name : names)
            ask(list + u'/' + encodeSegment(name));
    }
    const auto onAnswer = [usage](size_t, const Result<ApiResponse> &response) {
        JsonParser parser;
        const Result<JsonValue> answer = parseAnswer(parser, response);
        usage->add(answer.value_or(JsonValue()));
        // A pod that has only just started has no sample.
        if (!answer && answer.error().kind != ErrorKind::NotFound)
            usage->problem = answer.error().message;
        return usage->problem.isEmpty();
    };
    return std::make_unique<PacedGets>(m_environment.client, std::move(requests),
                                       m_environment.pacing.betweenScrapes / 10, onAnswer,
                                       [usage, done] { done(*usage); });
}

void Lookups::describeNode(const QString &node, const Done<NodeDetail> &done)
{
    m_nodeUsage = fetchUsage({node}, [this, node, done](const PodUsage &usage) {
        done(detailOfNode(m_snapshot, m_jobs(), node, usage));
    });
}

void Lookups::previewRebalance(const LoadRules &rules, const Done<Rebalance> &done)
{
    const LoadThresholds thresholds = thresholdsFor(m_snapshot, rules);
    const Listing<NodeRow> nodes = nodeLoads(m_snapshot, thresholds, m_environment.clock());
    QStringList hot;
    for (const NodeRow *node : nodesToRelieve(nodes))
        hot.append(node->name);
    m_previewUsage = fetchUsage(hot, [this, thresholds, done](const PodUsage &usage) {
        done(batchscope::previewRebalance(m_snapshot, m_jobs(),
                                          nodeLoads(m_snapshot, thresholds, m_environment.clock()),
                                          thresholds, usage, m_environment.clock()));
    });
}

void Lookups::testStore(const PrometheusSettings &settings, const QString &token,
                        const Done<Result<QString>> &done)
{
    const QString selector = parseMatchers(settings.selector).value_or(QString());
    const auto describe = [this, selector](const StoreAnswer &answer) -> Result<QString> {
        const NodeNames names = m_snapshot.nodeNames();
        const StoreScope scope = scopeOf(readInstantAnswer(answer.data), names, selector);
        if (!scope.isFound())
            return fail(scope.explanation);
        return tr("The store answers. %1 %2").arg(scope.explanation, answer.gap).trimmed();
    };
    m_storeTest.reset();
    m_testedStore = std::make_unique<StoreClient>(m_environment.client, settings, token);
    m_storeTest = m_testedStore->send(
        u"query"_s, {{u"query"_s, narrowedBy(sightingsExpression(), selector)}},
        [describe, done](const Result<StoreAnswer> &answer) { done(answer.and_then(describe)); });
}

} // namespace batchscope
