#include "widgets/pages/queues/queuedetailcard.h"

#include "models/admission/quotawording.h"
#include "models/items/tables.h"
#include "models/simulation/forecastwording.h"
#include "models/support/format.h"
#include "widgets/charts/figures/queuetimelinefigure.h"
#include "widgets/charts/figureview.h"
#include "widgets/kit/changedialogs.h"

#include <QMenu>

namespace batchscope {

namespace {

enum class QueueSection { Waiting, Holding, Timeline, Cohort };

constexpr size_t mostListed = 50;

TwoLineList::Row rowOfMember(const QueueMember &member, Timestamp now)
{
    QStringList parts{member.position ? tr("Position %1").arg(formatCount(member.position)) : QString(),
                      member.role == QueueMember::Role::Waits && member.reason ? labelOf(*member.reason)
                                                                               : labelOf(member.role),
                      member.gpus > 0 ? countOf(*member.gpus, "GPU", "GPUs") : QString(),
                      member.forecast ? tr("likely start %1").arg(describeBriefly(*member.forecast, now))
                                      : QString()};
    parts.removeAll(QString());
    return {member.job, parts.join(u" · "_s), member.since ? formatAge(now - *member.since) : QString(),
            std::nullopt, Drilldown::toJob(member.uid, member.job)};
}

} // namespace

QueueDetailCard::QueueDetailCard()
    : DetailCard(u"queueDetail"_s,
                 {tr("Queued jobs"), tr("Jobs that hold quota"), tr("Timeline"), tr("Its cohort")}),
      m_timeline(new FigureView(QueueTimelineFigure()))
{
    setSectionWidget(int(QueueSection::Timeline), m_timeline);
    addWhatIfMenu().addAction(tr("Change quota…"), this, [this] { askForQuota(this, m_queue); });
}

void QueueDetailCard::setQueue(const QueueRow &queue, const ObjectName &object, Cluster cluster)
{
    m_queue = queue;
    m_cluster = std::move(cluster);
    const QString cohort = queue.above.isEmpty()
                               ? QString()
                               : (queue.id.scheduler.gate == Gate::Job ? tr("cohort %1") : tr("parent %1"))
                                     .arg(queue.above.first());
    const QString counts = tr("%1 queued, %2 admitted")
                               .arg(queue.pending ? countOf(*queue.pending, "job", "jobs") : unknownMark(),
                                    formatCount(queue.admitted));
    About about{
        .object = object,
        .title = queue.id.name,
        .summary = {tr("%1's queue").arg(queue.id.scheduler.name), cohort, counts,
                    queue.waitingSince
                        ? tr("longest wait %1").arg(formatAge(m_cluster.at - *queue.waitingSince))
                        : QString()},
        .links = {{cohort, {.page = Drilldown::Page::Queues, .text = u"cohort:"_s + queue.above.value(0)}},
                  {counts, Drilldown::toJobsOf(queue.id)}}};
    if (!queue.inactivity.isEmpty()) {
        about.explanation = tr("It admits nothing: %1").arg(plainLine(queue.inactivity));
    } else if (queue.scarcest && queue.scarcest->loan) {
        about.explanation = describeLoan(*queue.scarcest->loan, ResourceName(queue.scarcest->resource));
        std::ranges::move(linksToBorrowers(*queue.scarcest->loan, queue.id.scheduler),
                          std::back_inserter(about.links));
    }
    std::vector<QueueQuota> quotas = queue.quotas;
    std::ranges::stable_partition(quotas, &QueueQuota::countsGpus);
    for (const QueueQuota &quota : quotas)
        about.facts.push_back({labelOf(quota), describeUse(quota)});
    setAbout(about);
    setWhatIfShown(!queue.quotas.empty() && !m_cluster.isPast);
    m_timeline->setFigure(m_cluster.members ? std::make_shared<QueueTimelineFigure>(
                                                  *m_cluster.members, m_cluster.at, m_cluster.isPast)
                                            : nullptr);
    setSectionsShown({queue.pending != 0 || queue.waitingSince, true});
    fill();
}

std::vector<TwoLineList::Row> QueueDetailCard::memberRows(const SharedRows<QueueMember> &all,
                                                          bool waiting) const
{
    std::vector<const QueueMember *> members;
    for (const QueueMember &member : all) {
        if ((member.role >= QueueMember::Role::Waits) == waiting)
            members.push_back(&member);
    }
    if (!waiting)
        std::ranges::stable_sort(members, std::greater(), &QueueMember::gpus);
    std::vector<TwoLineList::Row> rows;
    for (const QueueMember *member : members | std::views::take(mostListed))
        rows.push_back(rowOfMember(*member, m_cluster.at));
    if (members.size() > rows.size())
        rows.push_back({tr("%1 more").arg(formatCount(std::ssize(members) - std::ssize(rows))),
                        tr("Show all jobs of this queue"),
                        {},
                        std::nullopt,
                        Drilldown::toJobsOf(m_queue.id)});
    return rows;
}

std::vector<TwoLineList::Row> QueueDetailCard::cohortRows() const
{
    std::vector<TwoLineList::Row> rows;
    for (const QueueRow &other : m_cluster.queues) {
        if (other.id == m_queue.id || other.id.scheduler != m_queue.id.scheduler || m_queue.above.isEmpty() ||
            !other.above.endsWith(m_queue.above.last()))
            continue;
        // For each other queue, show its quota of the resource that is scarcest in this queue.
        const auto same = std::ranges::find_if(other.quotas, [&](const Quota &one) {
            return m_queue.scarcest && one.flavor == m_queue.scarcest->flavor &&
                   one.resource == m_queue.scarcest->resource;
        });
        const bool borrows = same != other.quotas.end() && same->borrowed > Quantity();
        rows.insert(
            borrows ? rows.begin() : rows.end(),
            {other.id.name,
             same == other.quotas.end() ? QString() : tr("%1: %2").arg(labelOf(*same), describeUse(*same)),
             borrows ? tr("Borrows") : QString(), std::nullopt, Drilldown::toQueue(other.id)});
    }
    return rows;
}

std::optional<std::vector<TwoLineList::Row>> QueueDetailCard::rowsIn(int section) const
{
    if (QueueSection(section) == QueueSection::Cohort)
        return cohortRows();
    if (!m_cluster.members)
        return std::nullopt;
    return memberRows(*m_cluster.members, QueueSection(section) == QueueSection::Waiting);
}

} // namespace batchscope
