#include "widgets/pages/failures/failurecard.h"

#include "models/failures/failurewording.h"
#include "models/support/format.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/links.h"
#include "widgets/kit/textview.h"

#include <QToolButton>

namespace batchscope {

using namespace Qt::StringLiterals;

FailureCard::FailureCard(Fetch fetch)
    : DetailCard(u"failureDetail"_s, {tr("End of the log")}),
      m_fetch(std::move(fetch)),
      m_tail(new LogView(u"logTail"_s)),
      m_open(makeToolButton(tr("Open the job"))),
      m_log([this] { showJob(); })
{
    addButton(m_open);
    setSectionWidget(0, m_tail);
    connect(m_open, &QToolButton::clicked, this, [this] {
        if (m_job)
            openLink(this, Drilldown::toJob(m_job->failure->job, m_job->failure->qualifiedName()));
    });
}

void FailureCard::setJob(const FailedJob *job)
{
    m_job = job ? std::optional(*job) : std::nullopt;
    m_log.follow(
        job ? QString::fromUtf8(job->failure->job) + toRfc3339(job->failure->attempt.to) : QString(),
        [&] { return m_fetch(job->failure->job); }, 1min);
    showJob();
}

void FailureCard::showJob()
{
    if (!m_job)
        return;
    const std::optional<FailureLog> &log = m_log.answer();
    const bool isOfLog = log && log->failure && log->failure->isSameAttemptAs(*m_job->failure) &&
                         log->failure->pod == m_job->failure->pod;
    const Failure &failure = isOfLog ? *log->failure : *m_job->failure;
    std::vector<Fact> facts{{tr("Failed"), formatTime(failure.time())},
                            {tr("GPU-hours lost"), formatHours(m_job->lostGpuHours)}};
    if (m_job->attempts > 1)
        facts.push_back({tr("Times"), formatCount(m_job->attempts)});
    const QString space = tr("namespace %1").arg(failure.namespaceName);
    setAbout({.title = failure.name,
              .summary = {frameworkNameOf(failure.resource), summaryOf(failure), space,
                          m_job->isDeleted ? tr("deleted since") : QString()},
              .explanation = describe(failure) + u' ' + describeBlame(failure.blame) + u"\n\n"_s +
                             plainLine(adviceFor(failure)),
              .facts = facts,
              .links = {{failure.node, Drilldown::toNode(failure.node)},
                        {failure.preemptor, Drilldown::toJob({}, failure.preemptor)},
                        {space, Drilldown::toNamespace(failure.namespaceName)}}});
    m_open->setVisible(m_job->exists);
    const bool hasFailedSince = log && log->failure && log->failure->attempt.to > failure.attempt.to;
    m_tail->showTail(isOfLog ? log->tail
                             : fail(!log             ? tr("Loading…")
                                    : hasFailedSince ? tr("Only the log of a job's last failure is shown.")
                                                     : explainNoLog(failure)),
                     failure.basis == Failure::Basis::Log ? failure.logLine : QString());
}

} // namespace batchscope
