#include "widgets/jobdetailcard.h"

#include "models/support/format.h"
#include "widgets/controls.h"
#include "widgets/twolinelist.h"

#include <QHBoxLayout>
#include <QToolButton>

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
    : m_fetch(std::move(fetch)),
      m_title(new ElidedLabel("heading")),
      m_facts(makeParagraph("muted")),
      m_why(makeParagraph()),
      m_list(new TwoLineList)
{
    setProperty("role", u"card"_s);
    m_why->setObjectName(u"why"_s);
    m_list->setObjectName(u"jobDetail"_s);
    m_list->setAccessibleName(tr("The job's timeline, pods or events"));
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto *close = new QToolButton;
    close->setText(tr("Close"));
    connect(close, &QToolButton::clicked, this, &JobDetailCard::closeWanted);
    connect(&m_answer, &QFutureWatcherBase::finished, this, [this] {
        if (!m_answer.isCanceled())
            m_detail = m_answer.result();
        fill();
    });

    auto *about = new QVBoxLayout;
    for (QLabel *label : {m_title, m_facts, m_why})
        about->addWidget(label);
    about->addStretch();
    auto *tabs = new QHBoxLayout;
    tabs->addWidget(makeSegments({tr("Timeline"), tr("Pods"), tr("Events")}, 0, [this](int index) {
        m_section = index;
        m_list->scrollToTop();
        fill();
    }));
    tabs->addStretch();
    tabs->addWidget(close);
    auto *lists = new QVBoxLayout;
    lists->addLayout(tabs);
    lists->addWidget(m_list, 1);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 12, 10, 8);
    layout->setSpacing(20);
    layout->addLayout(about, 1);
    layout->addLayout(lists, 1);
    hide();
}

void JobDetailCard::setJob(const JobRow *job, Timestamp now)
{
    setVisible(job != nullptr);
    const Uid uid = job ? job->record->uid : Uid();
    const bool isAnother = std::exchange(m_uid, uid) != uid;
    if (isAnother) {
        m_detail.reset();
        fill();
    }
    if (isAnother || (m_fresh.hasExpired() && m_answer.isFinished())) {
        m_answer.future().cancel();
        m_answer.setFuture(job ? m_fetch(uid) : QFuture<JobDetail>());
        m_fresh.setRemainingTime(10s);
    }
    if (!job)
        return;

    const JobRecord &record = *job->record;
    QStringList facts{record.framework->name, record.runtime, labelOf(job->state)};
    QStringList paragraphs;
    if (job->waiting) {
        facts.append(tr("waits at %1 for %2")
                         .arg(keyOf(job->waiting->stage),
                              job->waiting->since ? formatAge(now - *job->waiting->since) : unknownMark()));
        paragraphs.append(plainLine(job->waiting->message));
    }
    for (const Finding &finding : job->findings)
        paragraphs.append(
            plainLine(job->waiting ? finding.nextStep : finding.message + u' ' + finding.nextStep));
    facts.removeAll(QString());
    m_title->setText(plainLine(record.namespaceName + u'/' + record.name));
    m_facts->setText(plainLine(facts.join(u" · "_s)));
    m_why->setText(paragraphs.join(u"\n\n"));
}

void JobDetailCard::fill()
{
    if (!m_detail) {
        m_list->setRows({{tr("Loading…")}});
        return;
    }
    std::vector<Row> rows = m_section == 1 ? rowsOf(m_detail->pods)
                                           : rowsOf(m_section == 0 ? m_detail->timeline : m_detail->events);
    if (m_section == 2 && !m_detail->eventsProblem.isEmpty())
        rows.push_back({tr("Events are missing"), m_detail->eventsProblem, {}, Tone::Fault});
    m_list->setRows(rows.empty() ? std::vector<Row>{{tr("None")}} : rows);
}

} // namespace batchscope
