#include "models/analysis/analyse.h"

#include "models/admission/cohortsummary.h"
#include "models/admission/queuesummary.h"
#include "models/analysis/failuresurvey.h"
#include "models/analysis/frameworks.h"
#include "models/analysis/jobs.h"
#include "models/failures/lemons.h"
#include "models/findings/crashloops.h"
#include "models/findings/hotnodes.h"
#include "models/findings/idlegpus.h"
#include "models/findings/inertplugins.h"
#include "models/findings/jobfindings.h"
#include "models/findings/unhealthynodes.h"
#include "models/nodes/nodeload.h"
#include "models/support/prefetch.h"

namespace batchscope {

namespace {

QString admittingQueueOf(const Job &job, const JobRow &row, const Queues &queues)
{
    if (!job.entries.isEmpty() && job.entries.front()->scheduler == row.scheduler)
        return queues.queueOf(*job.entries.front());
    for (const Queues::Domain &domain : queues.domains()) {
        if (const QueueRecord *local = domain.state->info.id == row.scheduler
                                           ? domain.tree.localQueue(job.record->namespaceName, row.queue)
                                           : nullptr)
            return local->parent;
    }
    return {};
}

/// Returns the findings on the pods of no job that the filter lets through.
std::vector<Finding> noteIdleGpus(IdleGpus idle, std::vector<JobRow> &rows, Analysis &analysis)
{
    for (const auto &[row, finding] : idle.ofJobs) {
        rows[row].findings.push_back(finding);
        analysis.idleJobs.push_back(rows[row].record->uid);
    }
    analysis.isIdlenessUndecided = idle.isUndecided;
    if (idle.count > 0 || (!idle.isUndecided && analysis.source(sources::gpus).coverage != Coverage::None))
        analysis.idleGpus = idle.count;
    const QStringList &shown = analysis.settings.namespaces;
    std::erase_if(idle.ofOtherPods, [&](const Finding &one) {
        return !shown.isEmpty() && !shown.contains(one.subject.section(u'/', 0, 0));
    });
    return idle.ofOtherPods;
}

struct Examination {
    std::vector<JobRow> jobs;
    std::vector<Finding> otherFindings; ///< Those that are about no job.
};

/// Every job's row with its reasons and findings. It also fills in the queues, which need the same work.
Examination examineJobs(const Snapshot &snapshot, const JobIndex &index, const FailureSurvey &failures,
                        Analysis &analysis)
{
    const Diagnosis diagnosis(snapshot, index, analysis.at);
    const QStringList &shown = analysis.settings.namespaces;
    std::vector<JobRow> rows = rowsOf(index);
    giveTeams(rows, analysis.settings.teamLabel);
    std::vector<ExaminedJob> examined;
    examined.reserve(rows.size());
    for (JobRow &row : fetchingAhead(rows, &JobRow::record)) {
        const Job *job = index.jobs()[examined.size()];
        row.failure = failures.byJob[examined.size()];
        row.admittingQueue = admittingQueueOf(*job, row, diagnosis.queues());
        row.waiting = diagnosis.examine(*job);
        examined.push_back({job, row.waiting.get()});
        row.findings = findJobTrouble(examined.back(), snapshot);
        if (std::optional<Finding> loop = findCrashLoop(*job, row.failure.get(), analysis.at))
            row.findings.push_back(*std::move(loop));
        if (diagnosis.needsEvents(examined.back()) &&
            (shown.isEmpty() || shown.contains(row.record->namespaceName)))
            analysis.namespacesNeedingEvents.insert(row.record->namespaceName);
    }
    std::vector<Finding> onPods = noteIdleGpus(
        findIdleGpus(examined, index, diagnosis, analysis.settings.load, analysis.at), rows, analysis);
    analysis.queues = summariseQueues(snapshot, diagnosis.queues(), examined);
    analysis.cohorts = summariseCohorts(snapshot, analysis.queues.rows.all());
    analysis.queueMembers = queueMembers(examined, diagnosis, analysis.settings.teamLabel);
    analysis.hasForecasts = snapshot.forecasts && !snapshot.forecasts->starts.isEmpty();
    analysis.flavors = summariseFlavors(snapshot, examined, diagnosis.space());
    return {std::move(rows), std::move(onPods)};
}

/// Fills in the failures and the nodes too, since each needs the other and the same index of jobs.
Examination examineCluster(const Snapshot &snapshot, Analysis &analysis)
{
    const AnalysisSettings &settings = analysis.settings;
    const JobIndex index(snapshot);
    FailureSurvey failures = surveyFailures(snapshot, index, settings.keepsLogTails, analysis.at);
    Examination examination = examineJobs(snapshot, index, failures, analysis);

    analysis.thresholds = thresholdsFor(snapshot, settings.load);
    analysis.nodes = nodeLoads(snapshot, analysis.thresholds, analysis.at,
                               findLemons(failures.all, index, snapshot, analysis.at));
    std::ranges::move(findUnhealthyNodes(analysis.nodes, index, snapshot, settings.kubectl),
                      std::back_inserter(examination.otherFindings));

    std::erase_if(failures.all, [&](const FailurePtr &one) {
        return !settings.namespaces.isEmpty() && !settings.namespaces.contains(one->namespaceName);
    });
    analysis.failures = std::move(failures.all);
    analysis.wantedLogs = std::move(failures.wantedLogs);
    analysis.namespacesNeedingEvents += failures.namespacesNeedingEvents;
    return examination;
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

} // namespace

std::vector<Finding> rankFindings(const Analysis &analysis, std::vector<Finding> findings)
{
    std::ranges::move(findHotNodes(analysis.nodes, analysis.thresholds), std::back_inserter(findings));
    std::ranges::move(findInertPlugins(analysis.thresholds.plugins), std::back_inserter(findings));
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
    return findings;
}

void setJobs(Analysis &analysis, std::vector<JobRow> jobs)
{
    const AnalysisSettings &settings = analysis.settings;

    std::vector<JobGroup> groups = groupJobs(jobs);
    for (const JobGroup &group : groups)
        analysis.waitingJobs[group.namespaceName] += group.reason ? group.jobs.total() : 0;
    analysis.namespaces = analysis.waitingJobs.keys();
    if (!settings.namespaces.isEmpty()) {
        const auto isHidden = [&](const QString &name) { return !settings.namespaces.contains(name); };
        std::erase_if(jobs, [&](const JobRow &job) { return isHidden(job.record->namespaceName); });
        std::erase_if(groups, [&](const JobGroup &group) { return isHidden(group.namespaceName); });
    }
    for (const JobGroup &group : groups)
        analysis.jobTotals += group.jobs;

    analysis.recentFailures = std::ranges::count_if(jobs, [now = analysis.at](const JobRow &job) {
        return job.state == JobState::Failed && job.hasEndedSince(now - recentTime);
    });
    analysis.jobGroups = std::move(groups);
    analysis.jobs.rows = std::move(jobs);
}

Analysis analyse(const Snapshot &snapshot, const AnalysisSettings &settings, Timestamp now)
{
    Analysis analysis{{.at = now, .settings = settings, .sources = snapshot.sources}};
    for (const SchedulerState &scheduler : snapshot.schedulers)
        analysis.schedulers.push_back(scheduler.info);

    Examination examination = examineCluster(snapshot, analysis);
    setJobs(analysis, std::move(examination.jobs));
    analysis.frameworks = summariseFrameworks(snapshot, analysis.jobGroups.all(), settings.namespaces);
    analysis.integrations = summariseIntegrations(snapshot, analysis.jobGroups.all(), settings.namespaces);
    analysis.jobs.coverage = analysis.frameworks.coverage;
    if (!snapshot.usageSource.isEmpty())
        analysis.usageSource = snapshot.usageSource;

    analysis.nodeTotals = sumNodes(analysis.nodes);
    analysis.clusterId = snapshot.clusterId;
    analysis.storeAddresses = snapshot.services.totals().addresses;
    analysis.storeAddresses.sort();
    analysis.objectCount = snapshot.objectCount();
    analysis.managerVersion = snapshot.manager().version;
    analysis.nodeLabels = snapshot.nodes.totals().labelKeys.keys();

    analysis.findings.rows = rankFindings(analysis, std::move(examination.otherFindings));
    analysis.findings.coverage =
        coverageOfFindings(snapshot, analysis.jobs.coverage, !analysis.findings.rows.empty());
    if (analysis.source(analysis.usageSource).hasFailed() || analysis.source(sources::gpus).hasFailed())
        analysis.findings.coverage = std::min(analysis.findings.coverage, Coverage::Some);

    analysis.attention = needsAttention(analysis);
    return analysis;
}

} // namespace batchscope
