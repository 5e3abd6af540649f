#include "models/monitor/clustermetrics.h"

#include "models/analysis/headlines.h"
#include "models/metrics/observation.h"
#include "models/support/limits.h"

#include <cmath>

namespace batchscope {

namespace {

Labels with(Labels labels, const Labels &more)
{
    labels.insert(more);
    return labels;
}

std::optional<double> amountOf(const std::optional<Quantity> &quantity)
{
    return quantity ? std::optional(quantity->roundedToMillis()) : std::nullopt;
}

std::optional<double> amountOf(const std::optional<qint64> &count)
{
    return count ? std::optional(double(*count)) : std::nullopt;
}

void addQueue(ExportedPage &page, const QueueRow &queue, const Labels &labels, Timestamp now)
{
    page.addBoundedGauge(u"batchscope_queue_active"_s, u"Whether the queue admits jobs."_s, labels,
                         queue.inactivity.isEmpty());
    for (const auto &[state, jobs] :
         {std::pair(u"pending"_s, queue.pending), {u"admitted"_s, queue.admitted}})
        page.addBoundedGauge(u"batchscope_queue_jobs"_s,
                             u"Jobs that wait in the queue, or that it has admitted."_s,
                             with(labels, {{u"state"_s, state}}), amountOf(jobs));
    if (queue.waitingSince)
        page.addBoundedGauge(u"batchscope_queue_longest_wait_seconds"_s,
                             u"How long the job that has been queued for longest has waited."_s, labels,
                             std::max(std::floor(toSeconds(now - *queue.waitingSince)), 0.0));
    for (const QueueQuota &quota : queue.quotas) {
        const Labels ofQuota = with(labels, {{u"flavor"_s, quota.flavor}, {u"resource"_s, quota.resource}});
        page.addBoundedGauge(u"batchscope_queue_quota"_s,
                             u"The queue's nominal quota, in cores, bytes or devices."_s, ofQuota,
                             amountOf(quota.nominal));
        page.addBoundedGauge(u"batchscope_queue_used"_s,
                             u"The quota that its jobs hold, with what they have borrowed."_s, ofQuota,
                             amountOf(quota.used));
        page.addBoundedGauge(u"batchscope_queue_borrowed"_s,
                             u"The quota that its jobs hold beyond the nominal one."_s, ofQuota,
                             amountOf(quota.borrowed));
    }
}

void addQueues(ExportedPage &page, const Analysis &analysis, const Labels &labels)
{
    for (const SchedulerInfo &scheduler : analysis.schedulers) {
        if (!analysis.source(scheduler.queueSource).isCurrent())
            continue;
        for (const QueueRow &queue : analysis.queues.rows) {
            if (queue.id.scheduler == scheduler.id)
                addQueue(page, queue,
                         with(labels, {{u"scheduler"_s, scheduler.id.key()}, {u"queue"_s, queue.id.name}}),
                         analysis.at);
        }
    }
}

void addWaitingJobs(ExportedPage &page, const Analysis &analysis, const Labels &labels)
{
    const JobSums sums = analysis.jobSums();
    const auto isStale = [](const Source *source) { return source->state == SourceState::Stale; };
    if (std::ranges::any_of(sums.sources(), isStale))
        return;
    std::array<qint64, reasonCodes> counts{};
    for (const JobGroup &group : analysis.jobGroups) {
        if (group.reason)
            counts.at(size_t(*group.reason)) += group.jobs.total();
    }
    const bool knowsAll = analysis.jobs.coverage == Coverage::All &&
                          analysis.jobTotals[JobState::Unknown] == 0 &&
                          analysis.source(sources::pods).coverage == Coverage::All;
    for (size_t code = 0; code < reasonCodes; ++code) {
        if (counts.at(code) > 0 || knowsAll)
            page.addGauge(metric::waitingJobs, u"Jobs that wait, by their first reason."_s,
                          with(labels, {{u"reason"_s, keyOf(ReasonCode(code))}}), double(counts.at(code)));
    }
}

void addGpus(ExportedPage &page, const Analysis &analysis, const Labels &labels)
{
    using Of = Headline::Of;
    const std::vector<Headline> headlines = allHeadlinesOf(analysis);
    // Where there may be more than was seen, a zero would be a guess.
    const auto known = [&](Of of) {
        const Headline &headline = headlines.at(size_t(of));
        return headline.isPartial && headline.amount == 0 ? std::nullopt : headline.amount;
    };
    for (const auto &[state, of] : {std::pair(u"held"_s, Of::HeldGpus),
                                    {u"free"_s, Of::FreeGpus},
                                    {u"unavailable"_s, Of::UnavailableGpus}})
        page.addBoundedGauge(u"batchscope_gpus"_s,
                             u"Whole GPUs. The states add up to all that the nodes offer."_s,
                             with(labels, {{u"state"_s, state}}), known(of));
    if (!analysis.source(sources::gpus).isCurrent())
        return;
    page.addBoundedGauge(u"batchscope_gpus_idle"_s,
                         u"Held GPUs that have stayed unused. They are a part of the held ones."_s, labels,
                         known(Of::IdleGpus));
    // Use the exact sum, since the headline is rounded. The headline only tells whether a zero is known.
    page.addBoundedGauge(u"batchscope_gpus_busy"_s,
                         u"The utilization of all whole GPUs added up. Two at 50% count as one."_s, labels,
                         analysis.nodeTotals.readGpus.used == 0 ? known(Of::BusyGpus)
                                                                : analysis.nodeTotals.readGpus.used);
}

/// Amounts of one resource in one pool.
struct PoolSum {
    double allocatable = 0;
    std::optional<double> requested;
    std::optional<double> used;
    double sampled = 0; ///< What is allocatable on the nodes that have a `used`.

    void add(const Gauge &gauge)
    {
        allocatable += gauge.allocatable.value_or(0);
        if (gauge.requested)
            requested = requested.value_or(0) + *gauge.requested;
        if (gauge.used) {
            used = used.value_or(0) + *gauge.used;
            sampled += gauge.allocatable.value_or(0);
        }
    }
};

struct Pool {
    PoolSum cpu;
    PoolSum memory;
    QMap<QString, qint64> nodesByLoad{{u"hot"_s, 0}, {u"normal"_s, 0}, {u"cold"_s, 0}, {u"unknown"_s, 0}};
};

void addPool(ExportedPage &page, const Pool &pool, const Labels &labels, bool knowsLoad)
{
    for (const auto &[load, count] : pool.nodesByLoad.asKeyValueRange()) {
        if (count > 0 || (knowsLoad && pool.cpu.used))
            page.addBoundedGauge(u"batchscope_pool_nodes"_s, u"The pool's nodes, by their real load."_s,
                                 with(labels, {{u"load"_s, load}}), double(count));
    }
    for (const auto &[resource, sum] : {std::pair(u"cpu"_s, pool.cpu), {u"memory"_s, pool.memory}}) {
        const Labels ofResource = with(labels, {{u"resource"_s, resource}});
        page.addBoundedGauge(u"batchscope_pool_allocatable"_s,
                             u"What the pool's nodes offer, in cores or bytes."_s, ofResource,
                             sum.allocatable);
        page.addBoundedGauge(u"batchscope_pool_requested"_s,
                             u"What the pods on the pool's nodes request, in cores or bytes."_s, ofResource,
                             sum.requested);
        if (knowsLoad && sum.used && sum.sampled > 0)
            page.addBoundedGauge(
                u"batchscope_pool_used_ratio"_s,
                u"The share of the allocatable amount that is in use, over the nodes that have a sample."_s,
                ofResource, *sum.used / sum.sampled);
    }
}

void addHotNodes(ExportedPage &page, std::vector<const NodeRow *> hot, const Labels &labels)
{
    const auto cpuOf = [](const NodeRow *node) { return node->cpu.percentOf(node->judgedCpu()); };
    const auto memoryOf = [](const NodeRow *node) { return node->memory.percentOf(node->judgedMemory()); };
    std::ranges::stable_sort(hot, std::greater(), [&](const NodeRow *node) {
        return std::max(cpuOf(node), memoryOf(node)).value_or(0);
    });
    hot.resize(std::min(hot.size(), size_t(limits::exportedHotNodes)));
    for (const NodeRow *node : hot) {
        for (const auto &[resource, percent] :
             {std::pair(u"cpu"_s, cpuOf(node)), {u"memory"_s, memoryOf(node)}}) {
            if (percent)
                page.addGauge(
                    u"batchscope_hot_node_used_ratio"_s,
                    u"The share of the allocatable amount that is in use, on the hottest nodes."_s,
                    with(labels,
                         {{u"node_name"_s, node->name}, {u"pool"_s, node->pool}, {u"resource"_s, resource}}),
                    *percent / 100);
        }
    }
}

void addHealth(ExportedPage &page, const Analysis &analysis, const Labels &labels)
{
    std::array<qint64, allHealths.size()> counts{};
    for (const NodeRow &node : analysis.nodes.rows) {
        ++counts.at(size_t(node.health.state));
        std::map<NodeProblem::Kind, Health> worst;
        for (const NodeProblem &problem : node.health.problems)
            worst.emplace(problem.kind, problem.severity);
        for (const auto &[kind, severity] : worst)
            page.addBoundedGauge(u"batchscope_node_problem"_s,
                                 u"A kind of problem that a faulty or suspect node has."_s,
                                 with(labels, {{u"node_name"_s, node.name},
                                               {u"pool"_s, node.pool},
                                               {u"kind"_s, keyOf(kind)},
                                               {u"health"_s, keyOf(severity)}}),
                                 1);
    }
    for (const Health health : allHealths)
        page.addGauge(u"batchscope_nodes"_s, u"Nodes, by their health."_s,
                      with(labels, {{u"health"_s, keyOf(health)}}), double(counts.at(size_t(health))));
}

void addNodes(ExportedPage &page, const Analysis &analysis, const Labels &labels)
{
    const bool knowsLoad = analysis.source(analysis.usageSource).isCurrent();
    const bool knowsRequests = analysis.source(sources::pods).isCurrent();
    std::map<QString, Pool> pools;
    std::vector<const NodeRow *> hot;
    for (const NodeRow &node : analysis.nodes.rows) {
        if (node.isVirtual)
            continue;
        Pool &pool = pools[node.pool];
        pool.cpu.add(node.cpu);
        pool.memory.add(node.memory);
        ++pool.nodesByLoad[knowsLoad && node.load ? keyOf(*node.load) : u"unknown"_s];
        if (knowsLoad && node.load == NodeLoad::Hot)
            hot.push_back(&node);
    }
    for (auto &[name, pool] : pools) {
        if (!knowsRequests)
            pool.cpu.requested = pool.memory.requested = std::nullopt;
        addPool(page, pool, with(labels, {{u"pool"_s, name}}), knowsLoad);
    }
    addHotNodes(page, std::move(hot), labels);
    addHealth(page, analysis, labels);
    if (knowsRequests)
        addGpus(page, analysis, labels);
}

} // namespace

void addClusterMetrics(ExportedPage &page, const Analysis &analysis)
{
    if (analysis.link.state != LinkState::Live)
        return;
    const Labels labels{{u"context"_s, analysis.context.name}};
    addQueues(page, analysis, labels);
    addWaitingJobs(page, analysis, labels);
    // Of several contexts of one cluster, only the first has its nodes.
    if (analysis.source(sources::nodes).isCurrent() && analysis.nodes.coverage != Coverage::None)
        addNodes(page, analysis, labels);
}

void addFailureMetrics(ExportedPage &page, const Analysis &analysis, QSet<Uid> &counted)
{
    if (analysis.link.state != LinkState::Live || !analysis.isSettled())
        return;
    std::map<std::pair<FailureCause, Blame>, qint64> counts;
    for (size_t cause = 0; analysis.knowsAll(FindingKind::CrashLoop) && cause < failureCauses; ++cause)
        counts[{FailureCause(cause), usualBlameFor(FailureCause(cause))}] = 0;
    for (const FailurePtr &failure : analysis.failures) {
        if (analysis.at - failure->time() <= recentTime && !counted.contains(failure->job)) {
            counted.insert(failure->job);
            ++counts[{failure->cause, failure->blame}];
        }
    }
    for (const auto &[key, count] : counts)
        page.addGauge(u"batchscope_recent_failures"_s,
                      u"Jobs, deleted ones included, by their last failed attempt of the last 24 hours."_s,
                      {{u"context"_s, analysis.context.name},
                       {u"cause"_s, keyOf(key.first)},
                       {u"blame"_s, keyOf(key.second)}},
                      double(count));
}

} // namespace batchscope
