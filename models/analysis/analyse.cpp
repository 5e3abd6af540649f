#include "models/analysis/analyse.h"

#include "models/admission/queuesummary.h"
#include "models/analysis/frameworks.h"
#include "models/analysis/jobs.h"
#include "models/findings/hotnodes.h"
#include "models/findings/idlegpus.h"
#include "models/findings/inertplugins.h"
#include "models/findings/jobfindings.h"
#include "models/nodes/nodeload.h"
#include "models/support/prefetch.h"

namespace batchscope {

namespace {

/// Every job's row with its reasons and findings. It also fills in the queues, which need the same work.
std::vector<JobRow> examineJobs(const Snapshot &snapshot, Analysis &analysis)
{
    const JobIndex index(snapshot);
    const Diagnosis diagnosis(snapshot, index, analysis.at);
    const QStringList &shown = analysis.settings.namespaces;
    std::vector<JobRow> rows = rowsOf(index);
    std::vector<ExaminedJob> examined;
    examined.reserve(rows.size());
    for (JobRow &row : fetchingAhead(rows, &JobRow::record)) {
        const Job *job = index.jobs()[examined.size()];
        row.waiting = diagnosis.examine(*job);
        examined.push_back({job, row.waiting.get()});
        row.findings = findJobTrouble(examined.back(), snapshot);
        if (diagnosis.needsEvents(examined.back()) &&
            (shown.isEmpty() || shown.contains(row.record->namespaceName)))
            analysis.namespacesNeedingEvents.insert(row.record->namespaceName);
    }
    for (const auto &[row, finding] :
         findIdleGpus(examined, snapshot, diagnosis, analysis.settings.load, analysis.at))
        rows[row].findings.push_back(finding);
    analysis.queues = summariseQueues(snapshot, diagnosis.queues());
    analysis.queueMembers = queueMembers(examined, diagnosis);
    analysis.flavors = summariseFlavors(snapshot, examined, diagnosis.space());
    return rows;
}

Coverage coverageOfFindings(const Snapshot &snapshot, Coverage ofJobs, bool hasOthers)
{
    Coverage coverage = ofJobs == Coverage::None && hasOthers ? Coverage::Some : ofJobs;
    const SchedulerInfo &manager = snapshot.manager().info;
    for (const auto name : {sources::nodes, sources::pods, manager.entrySource, manager.localQueueSource,
                            manager.queueSource, manager.configurationSource}) {
        if (snapshot.source(name).coverageOf({}) != Coverage::All)
            coverage = std::min(coverage, Coverage::Some);
    }
    return coverage;
}

/// Those of jobs, nodes and schedulers, with the most GPUs at stake first.
Listing<Finding> collectFindings(const Snapshot &snapshot, const Analysis &analysis)
{
    std::vector<Finding> findings = findHotNodes(analysis.nodes, analysis.thresholds);
    std::ranges::move(findInertPlugins(analysis.thresholds.plugins), std::back_inserter(findings));
    const Coverage coverage = coverageOfFindings(snapshot, analysis.jobs.coverage, !findings.empty());
    for (const JobRow &job : analysis.jobs.rows)
        findings.insert(findings.end(), job.findings.begin(), job.findings.end());
    std::ranges::sort(findings, {}, [](const Finding &one) {
        return std::tuple(-one.gpus, one.kind, QStringView(one.subject));
    });
    // Jobs of two kinds can share a name.
    QSet<QString> seen;
    std::erase_if(findings, [&](const Finding &one) {
        const qsizetype before = seen.size();
        seen.insert(one.id());
        return seen.size() == before;
    });
    return {coverage, std::move(findings)};
}

} // namespace

Analysis analyse(const Snapshot &snapshot, const AnalysisSettings &settings, Timestamp now)
{
    Analysis analysis{{.at = now, .settings = settings, .sources = snapshot.sources}};
    for (const SchedulerState &scheduler : snapshot.schedulers)
        analysis.schedulers.push_back(scheduler.info);
    std::vector<JobRow> jobs = examineJobs(snapshot, analysis);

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
    analysis.objectCount = snapshot.objectCount();
    analysis.managerVersion = snapshot.manager().version;
    analysis.nodeLabels = snapshot.nodes.totals().labelKeys.keys();

    analysis.findings = collectFindings(snapshot, analysis);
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
