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
                        statusOf(*pod), tone});
    }
    return rows;
}

std::vector<Row> rowsOf(const std::vector<Obstacle> &obstacles)
{
    const std::array links{tr("Show queue"), tr("Show node"), tr("Show job")};
    std::vector<Row> rows;
    rows.reserve(obstacles.size());
    for (const Obstacle &obstacle : obstacles)
        rows.push_back({obstacle.name, obstacle.role, links.at(size_t(obstacle.kind))});
    return rows;
}

Drilldown linkTo(const Obstacle &obstacle)
{
    if (obstacle.kind == Obstacle::Kind::Queue)
        return {.page = Drilldown::Page::Queues,
                .text = u"queue:%1 scheduler:%2"_s.arg(obstacle.name, obstacle.scheduler.key())};
    return {.page = obstacle.kind == Obstacle::Kind::Node ? Drilldown::Page::Nodes : Drilldown::Page::Jobs,
            .text = obstacle.name,
            .key = obstacle.uid};
}

QStringList factsOf(const JobRow &job, Timestamp now)
{
    QStringList facts{job.record->framework->name, job.record->runtime, labelOf(job.state)};
    if (job.waiting) {
        const std::optional<Timestamp> &since = job.waiting->since;
        facts.append(tr("waits at %1 for %2")
                         .arg(keyOf(job.waiting->stage), since ? formatAge(now - *since) : unknownMark()));
    }
    if (job.requests)
        facts.append(describeRequests(*job.requests));
    return facts;
}

} // namespace

JobDetailCard::JobDetailCard(Fetch fetch)
    : DetailCard(u"jobDetail"_s, {tr("In its way"), tr("Timeline"), tr("Pods"), tr("Events")}),
      m_fetch(std::move(fetch)),
      m_checklist(new ChecklistView),
      m_detail([this] { fill(); })
{
    addColumn(m_checklist);
    connect(this, &DetailCard::rowActivated, this, &JobDetailCard::follow);
    hide();
}

void JobDetailCard::setJob(const JobRow *job, Timestamp now)
{
    setVisible(job != nullptr);
    const Uid uid = job ? job->record->uid : Uid();
    m_detail.follow(QString::fromUtf8(uid), [&] { return m_fetch(uid); });
    if (!job)
        return;

    QStringList paragraphs{describeStanding(*job), plainLine(job->problem())};
    paragraphs += nextStepsFor(*job);
    paragraphs.removeAll(QString());
    setAbout(job->record->qualifiedName(), factsOf(*job, now), paragraphs.join(u"\n\n"));
    m_checklist->setChecks(checklistOf(*job));
    setFirstSectionShown(job->waiting != nullptr);
}

void JobDetailCard::follow(int section, int row)
{
    const std::optional<JobDetail> &detail = m_detail.answer();
    if (JobSection(section) == JobSection::InItsWay && detail && row >= 0 &&
        size_t(row) < detail->obstacles.size())
        emit drilled(linkTo(detail->obstacles[size_t(row)]));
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
        return rowsOf(detail->timeline);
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
