#include "widgets/pages/jobs/jobdetailcard.h"

#include "models/admission/amounts.h"
#include "models/admission/wording.h"
#include "models/support/format.h"
#include "widgets/pages/jobs/checklistview.h"

namespace batchscope {
namespace {

using Row = TwoLineList::Row;

enum class JobSection { InItsWay, Timeline, Pods, Events };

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

std::vector<Fact> factsOf(const JobRow &job, const std::optional<JobDetail> &detail)
{
    std::vector<Fact> facts{{tr("Requests"), job.requests ? describeRequests(*job.requests) : unknownMark()}};
    if (job.gpusHeld > 0)
        facts.push_back({tr("GPU use"), describeGpuUse(*job.gpusHeld, detail)});
    if (detail && !detail->nodes.isEmpty())
        facts.push_back({detail->nodes.size() == 1 ? tr("Node") : tr("Nodes"), shortList(detail->nodes, 4)});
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
    if (!job.admittingQueue.isEmpty())
        links.push_back({tr("queue %1").arg(job.admittingQueue),
                         Drilldown::toQueue({job.scheduler, job.admittingQueue})});
    for (const QString &label : job.record->labels.split(u'\n', Qt::SkipEmptyParts))
        links.push_back({label, {.text = label}});
    for (const Reason &reason : job.waiting ? job.waiting->reasons : std::vector<Reason>()) {
        if (reason.loan)
            std::ranges::move(linksToBorrowers(*reason.loan, job.scheduler), std::back_inserter(links));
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
    : DetailCard(u"jobDetail"_s, {tr("In its way"), tr("Timeline"), tr("Pods"), tr("Events")}),
      m_fetch(std::move(fetch)),
      m_checklist(new ChecklistView),
      m_detail([this] {
          showJob();
          fill();
      })
{
    addColumn(m_checklist);
}

void JobDetailCard::setJob(const JobRow *job, const Scope &scope)
{
    m_job = job ? std::optional(*job) : std::nullopt;
    m_scope = scope;
    const Uid uid = job ? job->record->uid : Uid();
    m_detail.follow(QString::fromUtf8(uid), [&] { return m_fetch(uid); });
    showJob();
}

void JobDetailCard::showJob()
{
    if (!m_job)
        return;
    const JobRow &job = *m_job;
    const JobRecord &record = *job.record;
    const std::optional<JobDetail> &detail = m_detail.answer();
    QStringList paragraphs{describeStanding(job), plainLine(job.problem())};
    paragraphs += nextStepsFor(job);
    paragraphs.removeAll(QString());
    setAbout({.object = ObjectName::ofJob(m_scope.context.name, record.framework->resourceName(),
                                          record.qualifiedName(), record.uid),
              .title = record.name,
              .summary = {record.framework->name, record.runtime,
                          describeState(job, detail ? detail->started : std::nullopt, m_scope.at),
                          tr("namespace %1").arg(record.namespaceName),
                          job.queue.isEmpty() ? QString() : tr("queue %1").arg(job.shownQueue()),
                          job.waiting && job.waiting->position
                              ? tr("position %1").arg(formatCount(job.waiting->position))
                              : QString()},
              .explanation = paragraphs.join(u"\n\n"),
              .facts = factsOf(job, detail),
              .links = linksOf(job, detail)});
    m_checklist->setChecks(checklistOf(job));
    setFirstSectionShown(job.waiting != nullptr);
}

std::optional<std::vector<Row>> JobDetailCard::rowsIn(int section) const
{
    const std::optional<JobDetail> &detail = m_detail.answer();
    if (!detail)
        return std::nullopt;
    switch (JobSection(section)) {
    case JobSection::InItsWay:
        return rowsOf(detail->obstacles);
    case JobSection::Timeline:
        // The latest step matters most, and a long timeline scrolls.
        return rowsOf(std::vector(detail->timeline.rbegin(), detail->timeline.rend()));
    case JobSection::Pods:
        return detail->knowsPods
                   ? rowsOf(detail->pods)
                   : std::vector<Row>{{tr("Its pods cannot be read"), tr("See Sources for the reason.")}};
    case JobSection::Events:
        break;
    }
    std::vector<Row> rows = rowsOf(detail->events);
    if (!detail->eventsProblem.isEmpty())
        rows.push_back({tr("Events are missing"), detail->eventsProblem, {}, Tone::Fault});
    return rows;
}

} // namespace batchscope
