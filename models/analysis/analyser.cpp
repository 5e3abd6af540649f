#include "models/analysis/analyser.h"

#include "models/admission/cohortsummary.h"
#include "models/analysis/frameworks.h"
#include "models/failures/lemons.h"
#include "models/findings/hotnodes.h"
#include "models/findings/inertplugins.h"
#include "models/findings/unhealthynodes.h"

namespace batchscope {

namespace {

bool isShown(const QString &namespaceName, const AnalysisSettings &settings)
{
    return settings.namespaces.isEmpty() || settings.namespaces.contains(namespaceName);
}

bool hasEndedPod(const Touches &touches)
{
    bool hasOne = false;
    forEachVersion(touches.pods, [&](const PodRecord &pod) { hasOne |= pod.ended.has_value(); });
    return hasOne;
}

/// Adds the idle jobs and the count of idle GPUs to the analysis. Returns the findings on idle pods of no
/// job, in the namespaces that the filter shows.
std::vector<Finding> addIdleGpus(const IdleGpus &idle, Analysis &analysis)
{
    for (const Finding &finding : idle.ofJobs)
        analysis.idleJobs.push_back(finding.job);
    std::ranges::sort(analysis.idleJobs);
    analysis.isIdlenessUndecided = idle.isUndecided;
    if (idle.count > 0 || (!idle.isUndecided && analysis.source(sources::gpus).coverage != Coverage::None))
        analysis.idleGpus = idle.count;
    std::vector<Finding> shown;
    std::ranges::copy_if(idle.ofOtherPods, std::back_inserter(shown), [&](const Finding &one) {
        return isShown(one.subject.section(u'/', 0, 0), analysis.settings);
    });
    return shown;
}

void addFailures(const FailureSurvey &survey, Analysis &analysis)
{
    analysis.failures = survey.all;
    if (!analysis.settings.namespaces.isEmpty()) {
        std::vector<FailurePtr> shown;
        std::ranges::copy_if(survey.all, std::back_inserter(shown), [&](const FailurePtr &one) {
            return isShown(one->namespaceName, analysis.settings);
        });
        analysis.failures = std::move(shown);
    }
    analysis.wantedLogs = survey.wantedLogs;
    analysis.namespacesNeedingEvents += survey.namespacesNeedingEvents;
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
    for (const JobRow &job : analysis.troubledJobs)
        findings.insert(findings.end(), job.findings.begin(), job.findings.end());
    std::ranges::sort(findings, {}, [](const Finding &one) {
        return std::tuple(-one.gpus, one.kind, QStringView(one.subject), QByteArrayView(one.job));
    });
    // Keep one finding for each id. Jobs of two kinds can share a name, and so an id.
    QSet<QString> seen;
    std::erase_if(findings, [&](const Finding &one) {
        const qsizetype before = seen.size();
        seen.insert(one.id());
        return seen.size() == before;
    });
    return findings;
}

/// Returns whether the results that depend on the time are due to be worked out again. New samples of load
/// make them due, since those rebuild every node's row anyway.
bool Analyser::takeTime(Timestamp now)
{
    if (std::chrono::abs(now - m_judgedAt) < longestUnjudged &&
        m_judgedSamples.isSharedWith(m_snapshot.nodeSamples))
        return false;
    m_judgedAt = now;
    m_judgedSamples = m_snapshot.nodeSamples;
    return true;
}

/// Brings the last NodeSpace up to date, or builds a new one. A space caches every placement that it has
/// matched, so it is also rebuilt from time to time.
NodeSpace Analyser::takeSpace(const Touches &touches, const QSet<QString> &touchedNodes, bool hasTimePassed)
{
    std::optional<NodeSpace> last = std::exchange(m_space, std::nullopt);
    if (!last || touches.isEverything || !touches.nodes.empty() || hasTimePassed)
        return NodeSpace(m_snapshot);
    last->reread(touchedNodes);
    return *std::move(last);
}

Analysis Analyser::analyse(const AnalysisSettings &settings, Timestamp now)
{
    update(settings, now);
    return assemble(settings);
}

void Analyser::update(const AnalysisSettings &settings, Timestamp now)
{
    m_now = now;
    const bool hasTimePassed = takeTime(now);
    if (hasTimePassed)
        m_jobs.reconsiderRestarts();
    JobNews news = m_jobs.takeNews();
    const AnalysisSettings before = std::exchange(m_settings, settings);
    if (before.teamLabel != settings.teamLabel || before.keepsLogTails != settings.keepsLogTails)
        news = {.touches = {.isEverything = true}};
    if (news.touches.isEverything)
        m_examiner = {};

    const JobIndex &index = m_jobs.index();
    const QSet<QString> touchedNodes = nodesTouchedBy(news.touches, m_snapshot);
    const Diagnosis diagnosis(m_snapshot, index, now, takeSpace(news.touches, touchedNodes, hasTimePassed));
    m_examiner.update(news, diagnosis, settings, hasTimePassed);
    m_queues = summariseQueues(m_snapshot, diagnosis.queues(), m_examiner.queues());
    m_cohorts = summariseCohorts(m_snapshot, m_queues.rows.all());
    m_flavors = summariseFlavors(m_snapshot, m_examiner.queues(), diagnosis.space());

    if (m_examiner.areFailuresNew() || hasEndedPod(news.touches) || !news.touches.jobs.empty())
        m_lemons = findLemons(m_examiner.failures().all.all(), index, m_snapshot, now);
    m_nodes.update(m_snapshot, touchedNodes, settings.load, m_lemons, now,
                   hasTimePassed || news.touches.isEverything);
    m_unhealthyNodes = findUnhealthyNodes(m_nodes.nodes(), index, m_snapshot, settings.kubectl);
    m_space = diagnosis.space();
}

Analysis Analyser::unfiltered() const
{
    AnalysisSettings settings = m_settings;
    settings.namespaces.clear();
    return assemble(settings);
}

Analysis Analyser::assemble(const AnalysisSettings &settings) const
{
    const Snapshot &snapshot = m_snapshot;
    Analysis analysis{{.at = m_now, .settings = settings, .sources = snapshot.sources}};
    for (const SchedulerState &scheduler : snapshot.schedulers)
        analysis.schedulers.push_back(scheduler.info);
    if (!snapshot.usageSource.isEmpty())
        analysis.usageSource = snapshot.usageSource;
    analysis.clusterId = snapshot.clusterId;
    analysis.storeAddresses = snapshot.services.totals().addresses;
    analysis.storeAddresses.sort();
    analysis.objectCount = snapshot.objectCount();
    analysis.managerVersion = snapshot.manager().version;

    m_examiner.rows().fill(analysis);
    analysis.frameworks = summariseFrameworks(snapshot, analysis.jobGroups.all(), settings.namespaces);
    analysis.integrations = summariseIntegrations(snapshot, analysis.jobGroups.all(), settings.namespaces);
    analysis.jobs.coverage = analysis.frameworks.coverage;
    analysis.hasForecasts = snapshot.forecasts && !snapshot.forecasts->starts.isEmpty();
    analysis.namespacesNeedingEvents = m_examiner.namespacesNeedingEvents();
    analysis.namespacesNeedingEvents.removeIf([&](const QString &name) { return !isShown(name, settings); });
    addFailures(m_examiner.failures(), analysis);

    analysis.queues = m_queues;
    analysis.cohorts = m_cohorts;
    analysis.flavors = m_flavors;
    analysis.queueMembers.forecasts = snapshot.forecasts;

    analysis.thresholds = m_nodes.thresholds();
    analysis.nodes = m_nodes.nodes();
    analysis.nodeTotals = m_nodes.totals();
    analysis.nodeLabels = snapshot.nodes.totals().labelKeys.keys();

    std::vector<Finding> ofNoJob = addIdleGpus(m_examiner.idleGpus(), analysis);
    ofNoJob.insert(ofNoJob.end(), m_unhealthyNodes.begin(), m_unhealthyNodes.end());
    analysis.findings.rows = rankFindings(analysis, std::move(ofNoJob));
    analysis.findings.coverage =
        coverageOfFindings(snapshot, analysis.jobs.coverage, !analysis.findings.rows.empty());
    if (analysis.source(analysis.usageSource).hasFailed() || analysis.source(sources::gpus).hasFailed())
        analysis.findings.coverage = std::min(analysis.findings.coverage, Coverage::Some);

    analysis.attention = needsAttention(analysis);
    return analysis;
}

} // namespace batchscope
