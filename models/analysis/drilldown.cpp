#include "models/analysis/drilldown.h"

#include "models/admission/quotawording.h"
#include "models/findings/finding.h"

namespace batchscope {

Drilldown Drilldown::toJob(const QByteArray &uid, const QString &name)
{
    return {.page = Page::Jobs, .text = name, .key = uid, .namespaceName = name.section(u'/', 0, 0)};
}

Drilldown Drilldown::toQueue(const QueueId &queue)
{
    return {.page = Page::Queues, .key = queue.key()};
}

Drilldown Drilldown::toNode(const QString &name)
{
    return {.page = Page::Nodes, .key = name.toUtf8()};
}

Drilldown Drilldown::toNamespace(const QString &name)
{
    return {.page = Page::Jobs, .text = u"namespace:"_s + name, .namespaceName = name};
}

Drilldown Drilldown::toTeam(const QString &teamLabel, const QString &team)
{
    return teamLabel.isEmpty() ? toNamespace(team)
                               : Drilldown{.page = Page::Jobs, .text = teamLabel + u'=' + team};
}

Drilldown Drilldown::toMoment(TimeRange step, TimeRange range)
{
    const Timestamp from = std::max(step.from, range.from);
    return {.page = Page::Overview, .moment = from + (std::min(step.to, range.to) - from) / 2};
}

Drilldown Drilldown::toOwner(const QString &owner)
{
    return {.page = Page::Jobs, .text = u"owner:"_s + asFilterValue(owner)};
}

Drilldown Drilldown::toJobsOf(const QueueId &queue)
{
    const QString scheduler =
        queue.scheduler.name.isEmpty() ? QString() : u" scheduler:"_s + queue.scheduler.key();
    return {.page = Page::Jobs, .text = u"queue:"_s + queue.name + scheduler};
}

Drilldown Drilldown::toSubjectOf(const Finding &finding)
{
    if (!finding.job.isEmpty())
        return toJob(finding.job, finding.subject);
    return finding.node.isEmpty() ? Drilldown{.page = Page::Findings, .key = finding.id().toUtf8()}
                                  : toNode(finding.node);
}

std::vector<NamedLink> linksToBorrowers(const Loan &loan, SchedulerId scheduler)
{
    std::vector<NamedLink> links;
    links.reserve(size_t(loan.borrowers.size()));
    for (const QString &borrower : loan.borrowers)
        links.push_back({borrower, Drilldown::toQueue({scheduler, borrower}), describeBorrowers(loan)});
    return links;
}

} // namespace batchscope
