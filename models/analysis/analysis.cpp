#include "models/analysis/analysis.h"

#include "models/admission/queues.h"
#include "models/admission/waiting.h"
#include "models/analysis/attention.h"
#include "models/analysis/frameworks.h"
#include "models/analysis/jobs.h"
#include "models/findings/loadfindings.h"
#include "models/nodes/nodeload.h"
#include "models/support/prefetch.h"

namespace batchscope {

bool Analysis::isSettled() const
{
    return link.isDown() || (link.state == LinkState::Live &&
                             std::ranges::count(sources, SourceState::Loading, &Source::state) == 0);
}

bool Analysis::knowsAll(FindingKind kind) const
{
    switch (kind) {
    case FindingKind::IdleGpus:
        return source(sources::gpus).state == SourceState::Ok && jobs.coverage == Coverage::All;
    case FindingKind::HotNode:
        return source(usageSource).state == SourceState::Ok && nodes.coverage == Coverage::All;
    case FindingKind::InertPlugin:
        return source(sources::volcanoConfiguration).coverageOf({}) == Coverage::All;
    default:
        return findings.coverage == Coverage::All;
    }
}

std::optional<QString> Analysis::failure() const
{
    const auto hasAnswered = [](const Source &one) { return one.coverage != Coverage::None; };
    if (std::ranges::any_of(sources, hasAnswered))
        return std::nullopt;
    if (link.isDown())
        return link.message;
    // Discovery is open to every user, so its failure means that this is no API server, or we are no user.
    const Source &discovery = source(sources::discovery);
    return discovery.hasFailed() && isSettled() ? std::optional(discovery.detail) : std::nullopt;
}

Analysis Analysis::outline() const
{
    return {.catalogue = catalogue,
            .context = context,
            .link = link,
            .at = at,
            .settings = settings,
            .sources = sources,
            .frameworks = frameworks,
            .integrations = integrations,
            .nodes = nodes,
            .metrics = metrics,
            .pins = pins,
            .nodeTotals = nodeTotals,
            .nodeLabels = nodeLabels,
            .thresholds = thresholds,
            .usageSource = usageSource,
            .namespaces = namespaces};
}

Analysis analyse(const Snapshot &snapshot, const AnalysisSettings &settings, Timestamp now)
{
    Analysis analysis{.at = now, .settings = settings, .sources = snapshot.sources};

    std::vector<JobRow> jobs = topLevelJobs(snapshot);
    const Quotas quotas(snapshot);
    Capacity capacity(snapshot);
    Diagnosis diagnosis(snapshot, quotas, capacity);
    for (JobRow &job : fetchingAhead(jobs, &JobRow::record))
        diagnosis.examine(job);
    findIdleGpus(snapshot, quotas, settings.load, now, jobs);
    analysis.queues = summariseQueues(snapshot, quotas);
    analysis.queueMembers = queueMembers(jobs, quotas);
    analysis.flavors = summariseFlavors(snapshot, jobs, capacity);

    analysis.jobGroups = groupJobs(jobs);
    for (const JobGroup &group : analysis.jobGroups)
        analysis.namespaces.append(group.namespaceName);
    analysis.namespaces.removeDuplicates();
    analysis.namespaces.sort();
    if (!settings.namespaces.isEmpty()) {
        const auto isHidden = [&](const QString &name) { return !settings.namespaces.contains(name); };
        std::erase_if(jobs, [&](const JobRow &job) { return isHidden(job.record->namespaceName); });
        std::erase_if(analysis.jobGroups,
                      [&](const JobGroup &group) { return isHidden(group.namespaceName); });
    }
    for (const JobGroup &group : analysis.jobGroups)
        analysis.jobTotals += group.jobs;

    analysis.frameworks = summariseFrameworks(snapshot, analysis.jobGroups, settings.namespaces);
    analysis.integrations = summariseIntegrations(snapshot, analysis.jobGroups, settings.namespaces);
    analysis.jobs = {analysis.frameworks.coverage, std::move(jobs)};
    analysis.thresholds = thresholdsFor(snapshot, settings.load);
    if (!snapshot.usageSource.isEmpty())
        analysis.usageSource = snapshot.usageSource;
    analysis.nodes = nodeLoads(snapshot, analysis.thresholds, now);
    analysis.nodeTotals = sumNodes(analysis.nodes);
    analysis.clusterId = snapshot.clusterId;
    analysis.kueueVersion = snapshot.kueueVersion;
    analysis.nodeLabels = snapshot.nodes.totals().labelKeys.keys();

    analysis.findings = collectFindings(snapshot, analysis.jobs,
                                        findNodeTrouble(snapshot, analysis.nodes, analysis.thresholds));
    if (analysis.source(analysis.usageSource).hasFailed() || analysis.source(sources::gpus).hasFailed())
        analysis.findings.coverage = std::min(analysis.findings.coverage, Coverage::Some);
    if (analysis.source(sources::gpus).coverage != Coverage::None)
        analysis.idleGpus = 0;
    for (const Finding &finding : analysis.findings.rows) {
        if (finding.kind == FindingKind::IdleGpus)
            analysis.idleGpus = analysis.idleGpus.value_or(0) + finding.gpus;
    }
    analysis.attention = needsAttention(analysis);
    return analysis;
}

} // namespace batchscope
