#include "widgets/pages/jobs/jobdetailcard.h"

#include "models/admission/amounts.h"
#include "models/admission/wording.h"
#include "models/analysis/usewording.h"
#include "models/failures/failurewording.h"
#include "models/simulation/forecastwording.h"
#include "models/support/format.h"
#include "widgets/charts/figures/jobusefigure.h"
#include "widgets/charts/figureview.h"
#include "widgets/kit/changedialogs.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/links.h"
#include "widgets/kit/textview.h"
#include "widgets/pages/jobs/checklistview.h"

#include <QMenu>
#include <QToolButton>

namespace batchscope {
namespace {

using Row = TwoLineList::Row;

enum class JobSection { Log, InItsWay, Timeline, Use, Pods, Events };

/// Whether the card leads with the job's failure. If the job has gone on since it failed, the failure is only
/// listed among the facts.
bool isAboutFailure(const JobRow &job)
{
    return job.failure && (job.state == JobState::Failed || job.state == JobState::Restarting);
}

QString describeOutlook(const JobRow &job, const std::vector<Remedy> &remedies, Timestamp now)
{
    if (!job.waiting)
        return {};
    QStringList paragraphs;
    if (const std::shared_ptr<const Forecast> &forecast = job.waiting->forecast)
        paragraphs.append(describe(*forecast, now) + u' ' + describeBasis(*forecast));
    for (const Remedy &remedy : remedies)
        paragraphs.append(remedy.description);
    return paragraphs.join(u"\n\n");
}

QString explain(const JobRow &job, const std::optional<JobDetail> &detail, const QString &outlook)
{
    QStringList paragraphs{
        isAboutFailure(job) ? describe(*job.failure) + u' ' + describeBlame(job.failure->blame) : QString(),
        describeStanding(job), plainLine(job.problem()), outlook};
    if (detail)
        paragraphs.append(detail->nodeWarning);
    paragraphs += nextStepsFor(job);
    if (detail && detail->use)
        paragraphs << describeLag(*detail->use, job.state)
                   << adviceOnRequests(*detail->use, job.state, job.record->stateSince).join(u' ');
    paragraphs.removeAll(QString());
    return paragraphs.join(u"\n\n");
}

std::vector<Row> rowsOf(const std::vector<JobDetail::Moment> &moments)
{
    std::vector<Row> rows;
    for (const JobDetail::Moment &moment : moments) {
        const QString time = moment.at ? toDateTime(*moment.at).toString(u"d MMM HH:mm:ss") : QString();
        rows.push_back({moment.title, moment.detail, time, moment.isWarning ? Tone::Warning : Tone::Neutral});
    }
    return rows;
}

std::vector<Row> rowsOf(const std::vector<std::shared_ptr<const PodRecord>> &pods)
{
    std::vector<Row> rows;
    for (const auto &pod : pods) {
        const Tone tone = pod->failed || (pod->waiting && pod->waiting->keepsCrashing) ? Tone::Fault
                          : pod->waiting || pod->isTerminating                         ? Tone::Neutral
                                                                                       : Tone::Good;
        rows.push_back({pod->name, pod->node.isEmpty() ? tr("No node") : tr("On %1").arg(pod->node),
                        statusOf(*pod), tone,
                        pod->node.isEmpty() ? std::nullopt : std::optional(Drilldown::toNode(pod->node))});
    }
    return rows;
}

std::vector<Row> rowsOf(const std::vector<Obstacle> &obstacles)
{
    std::vector<Row> rows;
    rows.reserve(obstacles.size());
    for (const Obstacle &obstacle : obstacles)
        rows.push_back(
            {obstacle.name, obstacle.role, capitalised(keyOf(obstacle.kind)), std::nullopt, obstacle.link()});
    return rows;
}

/// "Running for 10 h", or "Failed 5 min ago, after 2 h".
QString describeState(const JobRow &job, std::optional<Timestamp> started, Timestamp now)
{
    const QString state = labelOf(job.state);
    const std::optional<Timestamp> &ended = job.record->stateSince;
    if (job.isDeleted && !isFinished(job.state))
        return ended ? tr("Last seen %1 ago").arg(formatAge(now - *ended)) : tr("Deleted");
    if (isFinished(job.state) && ended)
        return started ? tr("%1 %2 ago, after %3")
                             .arg(state, formatAge(now - *ended), formatAge(*ended - *started))
                       : tr("%1 %2 ago").arg(state, formatAge(now - *ended));
    if (job.state == JobState::Running && started)
        return tr("%1 for %2").arg(state, formatAge(now - *started));
    return job.waiting && job.waiting->since
               ? tr("%1, waiting for %2").arg(state, formatAge(now - *job.waiting->since))
               : state;
}

QString describeGpuUse(qint64 held, const std::optional<JobDetail> &detail)
{
    if (!detail || !detail->gpuUtilization)
        return detail ? tr("No recent reading") : tr("Loading…");
    const QString use = formatPercent(detail->gpuUtilization);
    const QString all = countOf(held, "GPU", "GPUs");
    return detail->gpusRead < held ? tr("%1 now, on %2 of its %3. The others give no reading.")
                                         .arg(use, formatCount(detail->gpusRead), all)
                                   : tr("%1 now, on the %2 that it holds").arg(use, all);
}

std::vector<Fact> factsOf(const JobRow &job, const std::optional<JobDetail> &detail, const Scope &scope)
{
    const Timestamp now = scope.at;
    std::vector<Fact> facts{{tr("Requests"), job.requests ? describeRequests(*job.requests) : unknownMark()}};
    const bool holdsParts = job.cardsHeld > 0 && job.cardsHeld != job.gpusHeld;
    if (holdsParts)
        facts.push_back({tr("Cards held"), formatDecimal(job.cardsHeld)});
    if (holdsParts && !scope.isPast)
        facts.push_back(
            {tr("GPU use"),
             detail && detail->gpuUtilization
                 ? tr("%1 now, on the GPUs that it has a part of").arg(formatPercent(detail->gpuUtilization))
                 : describeGpuUse(0, detail)});
    else if (job.gpusHeld > 0 && !scope.isPast)
        facts.push_back({tr("GPU use"), describeGpuUse(*job.gpusHeld, detail)});
    QStringList nodes = scope.isPast || !detail ? job.nodes : detail->nodes;
    nodes.removeDuplicates();
    if (!nodes.isEmpty())
        facts.push_back({nodes.size() == 1 ? tr("Node") : tr("Nodes"), shortList(nodes, 4)});
    if (job.failure && !isAboutFailure(job))
        facts.push_back({tr("Last failure"),
                         tr("%1 ago. %2").arg(formatAge(now - job.failure->time()), describe(*job.failure))});
    if (job.record->restarts > 0)
        facts.push_back({tr("Restarts"), formatCount(job.record->restarts)});
    if (const QStringList labels = job.record->labels.split(u'\n', Qt::SkipEmptyParts); !labels.isEmpty())
        facts.push_back({tr("Labels"), labels.join(u'\n')});
    return facts;
}

std::vector<NamedLink> linksOf(const JobRow &job, const std::optional<JobDetail> &detail)
{
    const QString &space = job.record->namespaceName;
    std::vector<NamedLink> links{{tr("namespace %1").arg(space), Drilldown::toNamespace(space)}};
    links.push_back({tr("owner %1").arg(job.owner), Drilldown::toOwner(job.owner)});
    if (!job.admittingQueue.isEmpty())
        links.push_back({tr("queue %1").arg(job.admittingQueue),
                         Drilldown::toQueue({job.scheduler, job.admittingQueue})});
    for (const QString &label : job.record->labels.split(u'\n', Qt::SkipEmptyParts))
        links.push_back({label, {.text = label}});
    for (const Reason &reason : job.waiting ? job.waiting->reasons : std::vector<Reason>()) {
        if (reason.loan)
            std::ranges::move(linksToBorrowers(*reason.loan, job.scheduler), std::back_inserter(links));
    }
    if (job.waiting && job.waiting->forecast) {
        for (const auto &[uid, name] : job.waiting->forecast->after)
            links.push_back({name, Drilldown::toJob(uid, name)});
    }
    if (job.failure) {
        links.push_back({job.failure->node, Drilldown::toNode(job.failure->node)});
        links.push_back({job.failure->preemptor, Drilldown::toJob({}, job.failure->preemptor)});
    }
    if (!detail)
        return links;
    for (const Obstacle &obstacle : detail->obstacles)
        links.push_back(
            {obstacle.name, obstacle.link(),
             obstacle.kind == Obstacle::Kind::Queue ? tr("queue %1").arg(obstacle.name) : QString()});
    for (const QString &node : detail->nodes.mid(0, 4))
        links.push_back({node, Drilldown::toNode(node)});
    return links;
}

} // namespace

JobDetailCard::JobDetailCard(Fetch fetch)
    : DetailCard(u"jobDetail"_s, {tr("End of the log"), tr("In its way"), tr("Timeline"), tr("Use"),
                                  tr("Pods"), tr("Events")}),
      m_fetch(std::move(fetch)),
      m_checklist(new ChecklistView),
      m_tail(new LogView(u"logTail"_s)),
      m_use(new FigureView(JobUseFigure())),
      m_logsButton(makeToolButton(tr("Logs"))),
      m_detail([this] {
          showJob();
          showUse();
          fill();
      }),
      m_failureLog([this] {
          showTail();
          showJob();
      }),
      m_remedies([this] { showJob(); })
{
    QMenu &whatIf = addWhatIfMenu();
    connect(&whatIf, &QMenu::aboutToShow, this, [this, &whatIf] { offerChanges(whatIf); });
    addButton(m_logsButton);
    addColumn(m_checklist);
    setSectionWidget(int(JobSection::Log), m_tail);
    setSectionWidget(int(JobSection::Use), m_use);
    connect(m_logsButton, &QToolButton::clicked, this, &JobDetailCard::openJobLogs);
}

void JobDetailCard::setJob(const JobRow *job, const Scope &scope)
{
    const auto reasonsOf = [](const JobRow &row) {
        return row.waiting ? row.waiting->reasons : std::vector<Reason>();
    };
    // When the reasons change, refresh the detail and the remedies soon, because they are shown beside the
    // reasons and must not contradict them. Remedies are refreshed less often, because finding them takes a
    // second on a large cluster.
    if (job && m_job && reasonsOf(*job) != reasonsOf(*m_job)) {
        m_detail.expireAt(1s);
        m_remedies.expireAt(3s);
    }
    m_job = job ? std::optional(*job) : std::nullopt;
    m_scope = scope;
    const Uid uid = job ? job->record->uid : Uid();
    const QString subject = scope.subjectOf(QString::fromUtf8(uid));
    m_detail.follow(subject, [&] { return m_fetch.detail(uid); });
    const bool hasLog = job && isAboutFailure(*job) && !job->failure->pod.isEmpty();
    m_failureLog.follow(
        hasLog ? subject + toRfc3339(job->failure->attempt.to) : QString(),
        [&] { return m_fetch.failureLog(uid); }, 1min);
    m_remedies.follow(job && job->waiting ? subject : QString(), [&] { return m_fetch.remedies(uid); }, 30s);
    showJob();
}

void JobDetailCard::showJob()
{
    if (!m_job)
        return;
    const JobRow &job = *m_job;
    const JobRecord &record = *job.record;
    const std::optional<JobDetail> &detail = m_detail.answer();
    // If the row's failure names no pod, take the detail's account of the same attempt. History may know more
    // about a job that failed long ago.
    if (detail && detail->failure && job.failure && job.failure->pod.isEmpty() &&
        detail->failure->isSameAttemptAs(*job.failure))
        m_job->reviseFailure(detail->failure);
    // A deleted job's row has a failure only if that failure ended the job, so take any earlier failure from
    // the detail.
    if (detail && job.isDeleted && !job.failure)
        m_job->reviseFailure(detail->failure);
    const bool isFromHistory = m_scope.isPast || job.isDeleted;
    setAbout(
        {.object = isFromHistory ? ObjectName()
                                 : ObjectName::ofJob(m_scope.context.name, record.framework->resourceName,
                                                     record.qualifiedName(), record.uid),
         .title = record.name,
         .summary = {record.framework->name, record.runtime,
                     describeState(job, detail ? detail->started : std::nullopt, m_scope.at),
                     isAboutFailure(job) ? summaryOf(*job.failure) : QString(),
                     job.isDeleted ? tr("deleted") : QString(), tr("namespace %1").arg(record.namespaceName),
                     job.owner.isEmpty() ? QString() : tr("owner %1").arg(job.owner),
                     job.queue.isEmpty() ? QString() : tr("queue %1").arg(job.shownQueue()),
                     job.waiting && job.waiting->position
                         ? tr("position %1").arg(formatCount(job.waiting->position))
                         : QString(),
                     job.waiting && job.waiting->forecast
                         ? tr("likely start %1").arg(describeBriefly(*job.waiting->forecast, m_scope.at))
                         : QString()},
         .explanation =
             explain(job, detail,
                     describeOutlook(job, m_remedies.answer().value_or(std::vector<Remedy>()), m_scope.at)),
         .facts = factsOf(job, detail, m_scope),
         .links = linksOf(job, detail)});
    const bool showsLog = isAboutFailure(job) && !job.failure->pod.isEmpty();
    m_checklist->setChecks(showsLog || job.isDeleted ? std::vector<StageCheck>() : checklistOf(job));
    // History has the end of a log only where the operator asked for that.
    const bool hasLog = !isFromHistory || (m_failureLog.answer() && m_failureLog.answer()->tail);
    setSectionsShown({showsLog && hasLog, job.waiting && !showsLog && !isFromHistory, true});
    setWhatIfShown(!isFinished(job.state) && !isFromHistory);
    m_logsButton->setHidden(isFromHistory);
    m_logsButton->setEnabled(detail && detail->firstLog);
}

void JobDetailCard::offerChanges(QMenu &menu)
{
    menu.clear();
    if (!m_job)
        return;
    const NamedJob job = NamedJob::of(*m_job->record);
    menu.addAction(tr("What if this ended?"), this, [this, job] { openWhatIf(this, {FinishJob{job}}); });
    menu.addAction(tr("Change its priority…"), this, [this, job] { askForPriority(this, job); });
    for (const Remedy &remedy : m_remedies.answer().value_or(std::vector<Remedy>()))
        menu.addAction(remedy.kind == Remedy::Kind::MoreQuota ? tr("Add the quota that would let it in")
                                                              : tr("End the idle jobs that keep it waiting"),
                       this, [this, changes = remedy.changes] { openWhatIf(this, changes); });
}

void JobDetailCard::showUse()
{
    const std::optional<JobDetail> &detail = m_detail.answer();
    m_use->setFigure(detail ? std::make_shared<JobUseFigure>(detail->use, detail->useProblem) : nullptr);
}

void JobDetailCard::showTail()
{
    const std::optional<FailureLog> &log = m_failureLog.answer();
    m_tail->showTail(log ? log->tail : fail(tr("Loading…")),
                     log && log->failure && log->failure->basis == Failure::Basis::Log ? log->failure->logLine
                                                                                       : QString());
}

void JobDetailCard::openJobLogs()
{
    const std::optional<JobDetail> &detail = m_detail.answer();
    if (!m_job || !detail || !detail->firstLog)
        return;
    const bool isOfFailure = isAboutFailure(*m_job);
    const std::optional<LogSource> failed =
        m_failureLog.answer() ? m_failureLog.answer()->source : std::nullopt;
    JobLogs logs{.job = m_job->record->qualifiedName(),
                 .first = failed.value_or(*detail->firstLog),
                 .firstToFail = isOfFailure ? m_job->failure->pod : QString(),
                 .isRunning = !isFinished(m_job->state)};
    logs.first.isPrevious &= isOfFailure;
    for (const auto &pod : detail->pods) {
        if (!pod->node.isEmpty() || pod->name == logs.first.pod)
            logs.pods.append(pod->name);
    }
    openLogs(this, logs);
}

std::optional<std::vector<Row>> JobDetailCard::rowsIn(int section) const
{
    const std::optional<JobDetail> &detail = m_detail.answer();
    if (!detail)
        return std::nullopt;
    if (detail->isFromHistory &&
        (JobSection(section) == JobSection::Pods || JobSection(section) == JobSection::Events))
        return std::vector<Row>{
            {tr("Not recorded"),
             tr("History keeps no single pods or events. The timeline has the job's nodes.")}};
    switch (JobSection(section)) {
    case JobSection::InItsWay:
        return rowsOf(detail->obstacles);
    case JobSection::Timeline:
        // List the latest step first, because it matters most and a long timeline scrolls.
        return rowsOf(std::vector(detail->timeline.rbegin(), detail->timeline.rend()));
    case JobSection::Pods:
        return detail->knowsPods
                   ? rowsOf(detail->pods)
                   : std::vector<Row>{{tr("Its pods cannot be read"), tr("See Sources for the reason.")}};
    case JobSection::Log:
    case JobSection::Use:
        return std::nullopt;
    case JobSection::Events:
        break;
    }
    std::vector<Row> rows = rowsOf(detail->events);
    if (!detail->eventsProblem.isEmpty())
        rows.push_back({tr("Events are missing"), detail->eventsProblem, {}, Tone::Fault});
    return rows;
}

} // namespace batchscope
