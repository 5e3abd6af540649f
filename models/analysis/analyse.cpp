#include "models/analysis/analyse.h"

#include "models/admission/queues.h"
#include "models/admission/waiting.h"
#include "models/analysis/frameworks.h"
#include "models/analysis/jobs.h"
#include "models/findings/loadfindings.h"
#include "models/nodes/nodeload.h"
#include "models/support/prefetch.h"

namespace batchscope {

Analysis analyse(const Snapshot &snapshot, const AnalysisSettings &settings, Timestamp now)
{
    Analysis analysis{.at = now, .settings = settings, .sources = snapshot.sources};

    analysis.schedulers = {
        {{"Kueue"_L1, Gate::Job},
         {},
         sources::workloads,
         sources::clusterQueues,
         sources::localQueues,
         sources::kueueConfiguration},
        {{"Volcano"_L1}, {}, sources::podGroups, sources::volcanoQueues, {}, sources::volcanoConfiguration}};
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

    std::vector<JobGroup> groups = groupJobs(jobs);
    for (const JobGroup &group : groups)
        analysis.namespaces.append(group.namespaceName);
    analysis.namespaces.removeDuplicates();
    analysis.namespaces.sort();
    if (!settings.namespaces.isEmpty()) {
        const auto isHidden = [&](const QString &name) { return !settings.namespaces.contains(name); };
        std::erase_if(jobs, [&](const JobRow &job) { return isHidden(job.record->namespaceName); });
        std::erase_if(groups, [&](const JobGroup &group) { return isHidden(group.namespaceName); });
    }
    for (const JobGroup &group : groups)
        analysis.jobTotals += group.jobs;

    analysis.frameworks = summariseFrameworks(snapshot, groups, settings.namespaces);
    analysis.integrations = summariseIntegrations(snapshot, groups, settings.namespaces);
    analysis.jobGroups = std::move(groups);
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
