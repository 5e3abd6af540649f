#include "widgets/pages/jobs/jobdetailcard.h"

#include "models/admission/wording.h"
#include "models/support/format.h"

namespace batchscope {
namespace {

using Row = TwoLineList::Row;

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
        const QString reason =
            pod->waiting && !pod->waiting->reason.isEmpty() ? pod->waiting->reason : tr("Pending");
        const QString phase = pod->phase == PodPhase::Running ? tr("Running")
                              : pod->failed                   ? tr("Failed")
                              : pod->phase == PodPhase::Ended ? tr("Succeeded")
                                                              : reason;
        rows.push_back({pod->name, pod->node.isEmpty() ? tr("No node") : tr("On %1").arg(pod->node), phase,
                        pod->failed                       ? Tone::Fault
                        : pod->phase == PodPhase::Pending ? Tone::Neutral
                                                          : Tone::Good});
    }
    return rows;
}

} // namespace

JobDetailCard::JobDetailCard(Fetch fetch)
    : DetailCard(u"jobDetail"_s, {tr("Timeline"), tr("Pods"), tr("Events")}),
      m_fetch(std::move(fetch)),
      m_detail([this] { fill(); })
{
    hide();
}

void JobDetailCard::setJob(const JobRow *job, Timestamp now)
{
    setVisible(job != nullptr);
    const Uid uid = job ? job->record->uid : Uid();
    m_detail.follow(QString::fromUtf8(uid), [&] { return m_fetch(uid); });
    if (!job)
        return;

    const JobRecord &record = *job->record;
    QStringList facts{record.framework->name, record.runtime, labelOf(job->state)};
    QStringList paragraphs;
    if (job->waiting) {
        facts.append(tr("waits at %1 for %2")
                         .arg(keyOf(job->waiting->stage),
                              job->waiting->since ? formatAge(now - *job->waiting->since) : unknownMark()));
        paragraphs.append(plainLine(describe(*job->waiting)));
    }
    for (const Finding &finding : job->findings)
        paragraphs.append(plainLine(job->waiting && finding.kind != FindingKind::IdleGpus
                                        ? finding.nextStep
                                        : finding.message + u' ' + finding.nextStep));
    setAbout(record.qualifiedName(), facts, paragraphs.join(u"\n\n"));
}

std::optional<std::vector<Row>> JobDetailCard::rowsIn(int section) const
{
    const std::optional<JobDetail> &detail = m_detail.answer();
    if (!detail)
        return std::nullopt;
    std::vector<Row> rows =
        section == 1 ? rowsOf(detail->pods) : rowsOf(section == 0 ? detail->timeline : detail->events);
    if (section == 2 && !detail->eventsProblem.isEmpty())
        rows.push_back({tr("Events are missing"), detail->eventsProblem, {}, Tone::Fault});
    return rows;
}

} // namespace batchscope
