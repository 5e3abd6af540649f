#include "models/readers/jobusesampler.h"

#include "models/nodes/jobsamples.h"
#include "models/readers/nodemetricspoller.h"
#include "models/support/format.h"
#include "models/support/limits.h"

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

/// The number of running pods in each namespace in which a job has a running pod.
QMap<QString, int> runningPodsByNamespace(const Snapshot &snapshot, const JobIndex &jobs)
{
    QHash<QString, int> running;
    QMap<QString, int> withJobs;
    for (const auto &pod : snapshot.pods.records()) {
        if (pod->phase != PodPhase::Running)
            continue;
        ++running[pod->namespaceName];
        if (!withJobs.contains(pod->namespaceName) && jobs.ownerOf(*pod))
            withJobs.insert(pod->namespaceName, 0);
    }
    for (auto [name, pods] : withJobs.asKeyValueRange())
        pods = running.value(name);
    return withJobs;
}

} // namespace

JobUseSampler::JobUseSampler(const ReadEnvironment &environment, Snapshot &snapshot, CurrentJobs jobs,
                             const Link &link)
    : m_environment(environment), m_snapshot(snapshot), m_jobs(std::move(jobs)), m_link(link)
{
    m_tick.callOnTimeout([this] { sweepIfDue(); });
    m_tick.start(environment.pacing.metricsEvery / 3);
}

void JobUseSampler::sweepIfDue()
{
    const auto isUnsettled = [](const Source &source) {
        return source.state == SourceState::Loading && source.name != sources::scraping;
    };
    if (m_gets || !m_due.hasExpired() || m_link.status().state != LinkState::Live ||
        std::ranges::any_of(m_snapshot.sources, isUnsettled))
        return;

    m_problems.clear();
    const Source &metrics = m_snapshot.source(sources::nodeMetrics);
    const QMap<QString, int> running = runningPodsByNamespace(m_snapshot, m_jobs());
    QStringList namespaces;
    std::vector<ApiRequest> requests;
    Duration effort = 0s;
    for (const auto &[name, pods] : running.asKeyValueRange()) {
        effort += 2ms * pods;
        if (metrics.state == SourceState::Absent || metrics.state == SourceState::Unavailable) {
            m_problems.insert(name, metrics.detail);
        } else if (pods > limits::podsSampledPerNamespace) {
            m_problems.insert(name, tr("Its namespace runs more than the limit of %1 pods.")
                                        .arg(formatCount(limits::podsSampledPerNamespace)));
        } else {
            effort += 4 * m_environment.pacing.betweenScrapes;
            namespaces.append(name);
            requests.push_back(
                {.path = Resource{NodeMetricsPoller::group, u"pods"_s, u"v1beta1"_s}.path(name),
                 .kind = RequestKind::Aggregated,
                 .answerWithin = 10s});
        }
    }
    const Duration interval = std::max(4 * m_environment.pacing.metricsEvery, effort);
    // The tick that ends the wait may come a little early.
    m_due.setRemainingTime(interval - m_tick.intervalAsDuration() / 2);

    const auto usage = std::make_shared<PodUsage>();
    const auto onAnswer = [this, usage, namespaces](size_t index, const Result<ApiResponse> &response) {
        JsonParser parser;
        const Result<JsonValue> list = parseAnswer(parser, response);
        if (list) {
            usage->add(*list);
            return true;
        }
        // A server that cannot be reached ends the sweep, so the namespaces after this one go without too.
        const bool goesOn = list.error().kind != ErrorKind::Unreachable;
        for (const QString &name : namespaces.mid(qsizetype(index), goesOn ? 1 : -1))
            m_problems.insert(name, list.error().message);
        return goesOn;
    };
    m_gets = std::make_unique<PacedGets>(
        m_environment.client, std::move(requests), m_environment.pacing.betweenScrapes, onAnswer,
        [this, usage, interval] {
            sampleJobs(m_snapshot, m_jobs(), *usage, m_environment.clock(), interval);
            m_gets.reset();
        });
}

} // namespace batchscope
