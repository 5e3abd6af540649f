#include "models/history/levels.h"

#include "models/analysis/headlines.h"
#include "models/analysis/jobcounts.h"

namespace batchscope {

namespace {

constexpr auto level = Observation::Kind::Level;

/// Returns labels that say what was visible through these sources. Empty if none of them is current.
std::optional<Labels> scopeOf(const std::vector<const Source *> &drawnFrom)
{
    std::optional<QStringList> visible;
    QStringList lacks;
    for (const Source *source : drawnFrom) {
        if (!source->isCurrent() && source->state != SourceState::Absent)
            lacks.append(source->name);
        else if (source->isCurrent() && (!visible || source->coverage == Coverage::Some))
            visible = source->namespaces;
    }
    if (!visible)
        return std::nullopt;
    Labels scope{{u"namespaces"_s, visible->join(u',')}};
    if (!lacks.isEmpty())
        scope.insert(u"lacks"_s, lacks.join(u','));
    return scope;
}

} // namespace

std::vector<Observation> observeObjects(const Snapshot &snapshot, const JobRows &jobs, TimeRange span)
{
    std::vector<Observation> observations;
    std::vector<const Source *> jobSources;
    for (const Framework &framework : snapshot.catalogue->frameworks()) {
        if (!framework.onlyWhenManaged)
            jobSources.push_back(&snapshot.source(framework.resourceName));
    }
    const auto cover = [&](const QString &of, const std::vector<const Source *> &drawnFrom) {
        const std::optional<Labels> scope = scopeOf(drawnFrom);
        if (scope)
            observations.push_back(recording(of, span, *scope));
        return scope.has_value();
    };
    cover(u"pods"_s, {&snapshot.source(sources::pods)});
    cover(u"services"_s, {&snapshot.source(sources::services)});
    cover(u"workloads"_s, {&snapshot.managedJobsSource()});
    if (!cover(u"jobs"_s, jobSources))
        return observations;

    for (const auto &[key, count] : countJobs(jobs)) {
        const Labels labels{{u"resource"_s, key.resource},
                            {u"job_namespace"_s, key.namespaceName},
                            {u"managed"_s, key.managed},
                            {u"state"_s, key.what}};
        if (snapshot.source(key.resource).isCurrent())
            observations.push_back({metric::jobs, labels, level, double(count), span});
    }
    return observations;
}

std::vector<Observation> observeHeadlines(const Analysis &analysis, TimeRange span)
{
    // These figures are drawn only over a whole day, so they need no finer samples.
    constexpr Duration finest = 5min;
    std::vector observations{recording(metric::recordedAs(metric::clusterFigure), span)};
    for (const Headline &headline : allHeadlinesOf(analysis)) {
        if (headline.isOfCluster() && headline.amount)
            observations.push_back({metric::clusterFigure,
                                    {{u"figure"_s, keyOf(headline.of)}},
                                    level,
                                    *headline.amount,
                                    span,
                                    finest});
    }
    if (analysis.jobs.coverage == Coverage::None)
        return observations;
    observations.push_back(recording(metric::recordedAs(metric::waitingJobs), span));
    // If no job waits, record a zero without a namespace.
    const QMap<QString, qint64> waiting =
        analysis.waitingJobs.isEmpty() ? QMap<QString, qint64>{{QString(), 0}} : analysis.waitingJobs;
    for (const auto &[name, count] : waiting.asKeyValueRange())
        observations.push_back(
            {metric::waitingJobs, {{u"job_namespace"_s, name}}, level, double(count), span, finest});
    return observations;
}

std::vector<Observation> observePools(const std::vector<NodeRow> &nodes, TimeRange span)
{
    std::map<std::pair<QLatin1StringView, QString>, Gauge> sums;
    for (const NodeRow &node : nodes) {
        if (node.isVirtual)
            continue;
        const Gauge gpus = node.wholeGpus();
        const auto add = [&](QLatin1StringView name, std::optional<double> part,
                             std::optional<double> whole) {
            if (!part || !(whole > 0))
                return;
            Gauge &sum = sums.try_emplace({name, node.pool}, Gauge{0, 0, 0}).first->second;
            *sum.used += *part;
            *sum.allocatable += *whole;
        };
        add(metric::poolCpu, node.cpu.used, node.cpu.allocatable);
        add(metric::poolMemory, node.memory.used, node.memory.allocatable);
        add(metric::poolGpusHeld, gpus.requested, gpus.allocatable);
        add(metric::poolGpuUse, node.gpuUtilization, 100);
    }
    std::vector<Observation> observations;
    for (QLatin1StringView last; const auto &[key, sum] : sums) {
        if (std::exchange(last, key.first) != key.first)
            observations.push_back(recording(key.first, span));
        observations.push_back(
            {key.first, {{u"pool"_s, key.second}}, level, sum.usedPercent().value_or(0), span});
    }
    return observations;
}

std::vector<Observation> observeNodes(const std::vector<NodeRow> &nodes, TimeRange span)
{
    std::vector<Observation> observations;
    for (const NodeRow &node : nodes) {
        const Labels labels{{u"node"_s, node.name}, {u"pool"_s, node.pool}};
        for (const auto &[name, used] : {std::pair(metric::nodeCpu, node.cpu.used),
                                         {metric::nodeMemory, node.memory.used},
                                         {metric::nodeGpu, node.gpuUtilization}}) {
            if (used)
                observations.push_back({name, labels, level, *used, span, 5min});
        }
    }
    if (!observations.empty())
        observations.push_back(recording(u"nodes"_s, span));
    return observations;
}

} // namespace batchscope
