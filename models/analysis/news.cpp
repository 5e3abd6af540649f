#include "models/analysis/news.h"

#include "models/failures/failurewording.h"
#include "models/support/format.h"

namespace batchscope {

std::optional<News::Notice> News::take(const Analysis &analysis, const Preferences &wanted)
{
    if (!analysis.isSettled() || analysis.link.isDown())
        return std::nullopt;
    QStringList lines;
    qint64 findings = 0;
    for (const Finding &finding : analysis.findings.rows) {
        if (!m_findingsSeenAt.contains(finding.id()) && wanted.notifiesOfFindings &&
            !analysis.isSnoozed(finding.id())) {
            lines.append(plainLine(tr("%1: %2").arg(finding.subject, finding.message), 160));
            ++findings;
        }
        m_findingsSeenAt.insert(finding.id(), analysis.at);
    }
    // Forget a finding only after it has been gone for an hour. Otherwise a finding that comes and goes at a
    // threshold would be announced each time.
    m_findingsSeenAt.removeIf([&](const auto &entry) { return analysis.at - entry.value() > 1h; });

    const QSet<Uid> failedBefore = std::exchange(m_failed, {});
    for (const JobRow &job : analysis.troubledJobs) {
        if (job.state != JobState::Failed)
            continue;
        // Wait a little before announcing a failure. The job's log may be about to give the cause, and its
        // pods arrive by another watch than the job.
        const bool isNew = !failedBefore.contains(job.record->uid);
        const Duration patience = job.failure->awaitsLogs ? 30s : job.failure->pod.isEmpty() ? 5s : 0s;
        if (isNew && m_hasBaseline && patience > 0s &&
            analysis.at - job.record->stateSince.value_or(job.failure->time()) < patience)
            continue;
        m_failed.insert(job.record->uid);
        // An old failure can come into view with a wider filter or role.
        const bool isRecent = !job.record->stateSince || analysis.at - *job.record->stateSince < 10min;
        if (wanted.notifiesOfFailures && isRecent && isNew)
            lines.append(plainLine(
                tr("%1 failed: %2").arg(job.record->qualifiedName(), summaryOf(*job.failure)), 160));
    }
    if (!std::exchange(m_hasBaseline, true) || lines.isEmpty())
        return std::nullopt;

    QStringList counts;
    if (findings > 0)
        counts.append(countOf(findings, "new finding", "new findings"));
    if (lines.size() > findings)
        counts.append(countOf(lines.size() - findings, "failed job", "failed jobs"));
    constexpr qsizetype mostLines = 3;
    return Notice{tr("%1: %2").arg(analysis.context.shortName(), counts.join(u", ")),
                  lines.mid(0, mostLines).join(u'\n')};
}

} // namespace batchscope
