#include "models/moments/pastanalysis.h"

#include "models/analysis/analyser.h"
#include "models/analysis/frameworks.h"
#include "models/nodes/nodeload.h"
#include "models/support/text.h"

namespace batchscope {

namespace {

template <typename Row>
std::vector<Row> placedRows(const MomentParts &parts, Part part)
{
    auto placed = parts.all<Placed<Row>>(part);
    std::ranges::sort(placed, {}, [](const auto &one) { return one.second.place; });
    std::vector<Row> rows;
    rows.reserve(placed.size());
    for (auto &[subject, one] : placed)
        rows.push_back(std::move(one.row));
    return rows;
}

using EditableJobs = std::vector<std::shared_ptr<JobRow>>;

/// Puts jobs and their places in queues together again.
class JobRebuilder
{
public:
    JobRebuilder(const MomentParts &parts, Catalogue &catalogue) : m_catalogue(catalogue)
    {
        for (auto &[subject, figures] : parts.all<FiguresPart>(Part::Figures))
            m_figures.insert(subject, figures);
        for (const qint64 subject : parts.subjects(Part::Job))
            add(parts.of<JobPart>(Part::Job, subject), parts.of<StandingPart>(Part::Standing, subject));
        addUpPositions();
    }

    EditableJobs takeJobs() { return std::move(m_jobs); }

private:
    /// Lets jobs with equal texts and requests share them. Jobs repeat most of their texts, which would
    /// otherwise take as much memory as all the rest.
    void shareRepeatedValues(JobPart &job, StandingPart &standing)
    {
        const auto share = [this](QString &text) {
            if (!text.isEmpty())
                text = *m_texts.insert(text);
        };
        for (QString *text : {&job.namespaceName, &job.labels, &job.owner, &job.runtime, &job.queue,
                              &job.queueLabel, &standing.admittingQueue})
            share(*text);
        std::ranges::for_each(standing.nodes, share);
        if (job.requests)
            job.requests = *m_requests.insert(*job.requests);
        if (standing.member)
            share(standing.member->queue.name);
        if (standing.waiting)
            share(standing.waiting->quote.text);
    }

    std::vector<Reason> reasonsOf(const std::vector<StoredReason> &stored) const
    {
        std::vector<Reason> reasons;
        reasons.reserve(stored.size());
        for (const StoredReason &one : stored) {
            const FiguresPart figures = one.ownFigures.value_or(m_figures.value(one.sharedFigures));
            reasons.push_back({one.cause, one.subject, figures.place, figures.detail, one.quoted,
                               one.resource ? std::optional(one.resource->toName()) : std::nullopt, one.asked,
                               figures.available, figures.freeInTotal, figures.unhealthy, figures.promised,
                               one.pods, figures.count, one.exitCode, one.until, figures.loan,
                               figures.isOfLimit});
        }
        return reasons;
    }

    std::shared_ptr<Waiting> waitingOf(const StoredWait &stored) const
    {
        return std::make_shared<Waiting>(Waiting{stored.stage, stored.since, reasonsOf(stored.reasons),
                                                 reasonsOf(stored.later), stored.quote, stored.prospect,
                                                 nullptr, stored.queue, stored.otherPosition,
                                                 stored.evictionReason, stored.mayBeQueued, stored.unread});
    }

    void add(JobPart job, StandingPart standing)
    {
        shareRepeatedValues(job, standing);
        const Framework *&framework = m_frameworks[job.resource];
        if (!framework)
            framework = &recordedFramework(m_catalogue, job.resource);
        JobRecord record{{job.uid, job.namespaceName, job.name, job.created}, framework};
        record.stateSince = standing.stateSince;
        record.restarts = standing.restarts;
        record.ownState = standing.ownState;
        record.runtime = job.runtime;
        record.labels = job.labels;
        record.queueLabel = job.queueLabel;

        const std::shared_ptr<Waiting> waiting = standing.waiting ? waitingOf(*standing.waiting) : nullptr;
        JobRow &row = *m_jobs.emplace_back(
            std::make_shared<JobRow>(JobRow{.record = std::make_shared<const JobRecord>(std::move(record)),
                                            .state = standing.state,
                                            .queue = job.queue,
                                            .admittingQueue = standing.admittingQueue,
                                            .scheduler = standing.scheduler,
                                            .managed = standing.managed,
                                            .role = job.role,
                                            .gpusAsked = job.gpusAsked,
                                            .requests = job.requests,
                                            .gpusHeld = standing.gpusHeld,
                                            .gpusOfOthers = standing.gpusOfOthers,
                                            .cardsHeld = standing.cardsHeld,
                                            .nodes = standing.nodes,
                                            .waiting = waiting,
                                            .otherProblem = job.problem,
                                            .owner = job.owner}));
        if (standing.failure) {
            Failure failure = *standing.failure;
            std::tie(failure.job, failure.resource, failure.namespaceName, failure.name, failure.labels) =
                std::tie(job.uid, job.resource, job.namespaceName, job.name, job.labels);
            row.failure = std::make_shared<const Failure>(std::move(failure));
        }
        if (const std::optional<StoredMember> &member = standing.member) {
            row.place = {.scheduler = member->queue.scheduler,
                         .queue = member->queue.name,
                         .role = member->role,
                         .isQueueNameShared = member->isQueueNameShared,
                         .since = member->since,
                         .priority = member->priority};
            if (member->positionStep)
                m_inLine.push_back(
                    {m_jobs.size() - 1, *member->positionStep,
                     standing.waiting && standing.waiting->hasMembersPosition ? waiting : nullptr});
        }
    }

    struct InLine {
        size_t job = 0;
        qint64 positionStep = 0;
        std::shared_ptr<Waiting> sharesPosition;
    };

    void addUpPositions()
    {
        const auto placeOf = [this](const InLine &one) { return m_jobs[one.job]->place.operator->(); };
        std::ranges::sort(m_inLine, {}, [&](const InLine &one) {
            return usualOrderOf(*placeOf(one), m_jobs[one.job]->record->uid);
        });
        for (qint64 position = 0; const InLine &one : m_inLine) {
            position += one.positionStep;
            placeOf(one)->position = position;
            if (one.sharesPosition)
                one.sharesPosition->position = position;
        }
    }

    Catalogue &m_catalogue;
    QHash<QString, const Framework *> m_frameworks;
    QHash<qint64, FiguresPart> m_figures;
    QSet<QString> m_texts;
    QSet<ResourceList> m_requests;
    EditableJobs m_jobs;
    std::vector<InLine> m_inLine;
};

std::vector<NodeRow> nodesOf(const RecordedMoment &moment, const LoadThresholds &thresholds)
{
    std::vector<NodeRow> nodes;
    for (auto &[subject, node] : moment.parts.all<NodeRow>(Part::Node)) {
        const auto requests = moment.parts.of<RequestsPart>(Part::Requests, subject);
        node.cpu.requested = requests.cpu;
        node.memory.requested = requests.memory;
        node.cards = requests.cards;
        node.gpu = {node.cards.allocatable, node.cards.requested};
        node.health = moment.parts.of<NodeHealth>(Part::Health, subject);

        const auto [cores, bytes, gpuPercent] = moment.loads.value(node.name);
        node.cpu.used = cores;
        node.memory.used = bytes;
        if (cores && bytes)
            node.mean = {*cores, *bytes};
        node.recordedMeanOver = moment.loadStep;
        node.gpuUtilization = gpuPercent;
        if (gpuPercent && node.gpu.allocatable)
            node.gpu.used = *gpuPercent / 100 * node.cards.physical.value_or(*node.gpu.allocatable);
        node.load = classifyLoad(node, thresholds);
        // Do not say that a load plugin closed the node. The recorded load is a mean over minutes or more,
        // which does not tell what a scheduler did at one moment.
        if (std::ranges::any_of(thresholds.plugins,
                                [&name = node.name](const PluginVerdict &one) { return one.guards(name); }))
            node.closedBy.reset();
        nodes.push_back(std::move(node));
    }
    std::ranges::sort(nodes, {}, &NodeRow::name);
    return nodes;
}

std::vector<Source> sourcesOf(const RecordedMoment &moment, MomentUse use)
{
    std::vector<Source> sources;
    for (auto &[subject, source] : moment.parts.all<Source>(Part::Source)) {
        if (source.isCurrent())
            source.readAt = moment.at;
        if (source.state == SourceState::Loading && use == MomentUse::Past) {
            source.state = SourceState::Unavailable;
            source.detail = tr("It had not answered yet at that time.");
        }
        sources.push_back(std::move(source));
    }
    return sources;
}

/// Returns the rows with a zero for each count that was known. The jobs are counted into them later.
std::vector<FrameworkRow> frameworksOf(const MomentParts &parts, Catalogue &catalogue)
{
    std::vector<FrameworkRow> rows;
    for (const auto &[subject, part] : parts.all<FrameworkPart>(Part::Framework))
        rows.push_back({&recordedFramework(catalogue, part.resource, part.name), part.source,
                        part.knowsJobs ? std::optional(StateCounts()) : std::nullopt,
                        part.knowsGpus ? std::optional<qint64>(0) : std::nullopt});
    std::ranges::sort(rows, {}, [](const FrameworkRow &row) { return row.framework->index; });
    return rows;
}

/// Returns the rows with a zero for each count that was known. The jobs are counted into them later.
std::vector<IntegrationRow> integrationsOf(const MomentParts &parts, Catalogue &catalogue)
{
    std::vector<IntegrationRow> rows;
    for (const auto &[subject, part] : parts.all<IntegrationPart>(Part::Integration)) {
        const std::optional<qint64> count = part.knowsJobs ? std::optional<qint64>(0) : std::nullopt;
        rows.push_back({part.name,
                        part.resource.isEmpty()
                            ? nullptr
                            : &recordedFramework(catalogue, part.resource, part.frameworkName),
                        part.enabled, part.installed, count, count, count, part.runByOperator});
    }
    return rows;
}

/// Gives each job its findings. Returns the findings that belong to no job, without those of idle GPUs
/// outside `namespaces`.
std::vector<Finding> handOutFindings(const MomentParts &parts, const EditableJobs &jobs,
                                     const QStringList &namespaces)
{
    QHash<Uid, std::vector<Finding>> byJob;
    for (auto &[subject, finding] : parts.all<Finding>(Part::Finding))
        byJob[finding.job].push_back(finding);
    for (const std::shared_ptr<JobRow> &job : jobs)
        job->findings = byJob.value(job->record->uid);
    std::vector<Finding> others = byJob.value({});
    std::erase_if(others, [&](const Finding &one) {
        return one.kind == FindingKind::IdleGpus && !namespaces.isEmpty() &&
               !namespaces.contains(one.subject.section(u'/', 0, 0));
    });
    return others;
}

void addQueues(Analysis &analysis, const MomentParts &parts, Coverage coverage)
{
    std::vector<QueueRow> queues = placedRows<QueueRow>(parts, Part::Queue);
    for (QueueRow &queue : queues)
        queue.scarcest = scarcestOf(queue.quotas, queue.shortages);
    analysis.queues = {coverage, std::move(queues)};
    std::vector<CohortRow> cohorts = placedRows<CohortRow>(parts, Part::Cohort);
    for (CohortRow &cohort : cohorts)
        cohort.sum.scarcest = scarcestOf(cohort.sum.quotas, cohort.sum.shortages);
    analysis.cohorts = std::move(cohorts);
    analysis.flavors = placedRows<FlavorRow>(parts, Part::Flavor);
}

} // namespace

const Framework &recordedFramework(Catalogue &catalogue, const QString &resource, const QString &name)
{
    if (const Framework *known = catalogue.findResource(resource))
        return *known;
    return catalogue.addExternal({.group = resource.section(u'.', 1),
                                  .plural = resource.section(u'.', 0, 0),
                                  .kind = name.isEmpty() ? frameworkNameOf(resource) : name},
                                 {});
}

Analysis analysisOf(const RecordedMoment &moment, const ContextLabel &context,
                    const AnalysisSettings &settings, MomentUse use)
{
    const MomentParts &parts = moment.parts;
    const ClusterPart cluster = parts.all<ClusterPart>(Part::Cluster).at(0).second;
    const IdlenessPart idleness = parts.all<IdlenessPart>(Part::Idleness).at(0).second;
    const auto catalogue = std::make_shared<Catalogue>(Catalogue::builtIn());

    Analysis analysis{{.catalogue = catalogue,
                       .context = context,
                       .link = {.state = LinkState::Live, .lastContact = moment.at},
                       .at = moment.at,
                       .settings = settings,
                       .sources = sourcesOf(moment, use),
                       .schedulers = cluster.schedulers,
                       .usageSource = cluster.usageSource,
                       .isPast = true,
                       .isStandIn = use == MomentUse::StandIn}};
    // Snoozes and the chosen node metric are choices about the present.
    if (use == MomentUse::Past)
        analysis.settings.snoozed.clear();
    analysis.settings.nodeMetric.clear();
    analysis.settings.load = cluster.rules;
    analysis.clusterId = cluster.id;
    analysis.managerVersion = cluster.managerVersion;
    analysis.idleGpus = idleness.gpus;
    analysis.isIdlenessUndecided = idleness.isUndecided;

    analysis.thresholds = cluster.thresholds;
    analysis.nodes = {cluster.nodes, nodesOf(moment, cluster.thresholds)};
    analysis.nodeTotals = sumNodes(analysis.nodes);
    QMap<QString, QString> anyLabels;
    for (const NodeRow &node : analysis.nodes.rows)
        anyLabels.insert(node.labels);
    analysis.nodeLabels = anyLabels.keys();
    addQueues(analysis, parts, cluster.queues);

    std::vector<FrameworkRow> frameworks = frameworksOf(parts, *catalogue);
    std::vector<IntegrationRow> integrations = integrationsOf(parts, *catalogue);
    const EditableJobs jobs = JobRebuilder(parts, *catalogue).takeJobs();

    std::vector<Finding> otherFindings = handOutFindings(parts, jobs, settings.namespaces);
    FilteredJobs rows;
    rows.setFilter(settings.namespaces);
    for (const std::shared_ptr<JobRow> &job : jobs) {
        job->team = job->record->team(settings.teamLabel);
        rows.replace(nullptr, job);
    }
    rows.fill(analysis);
    analysis.jobs.coverage = cluster.frameworks;
    countJobsInto(frameworks, integrations, analysis.jobGroups.all(), *catalogue);
    analysis.frameworks = {cluster.frameworks, std::move(frameworks)};
    analysis.integrations = {cluster.integrations, std::move(integrations)};

    analysis.findings = {cluster.findings, rankFindings(analysis, std::move(otherFindings))};
    // Hot nodes are found from the recorded load.
    if (cluster.hadLoad && analysis.nodeTotals.sampled == 0)
        analysis.findings.coverage = std::min(cluster.findings, Coverage::Some);
    analysis.attention = needsAttention(analysis);
    return analysis;
}

} // namespace batchscope
