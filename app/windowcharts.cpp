#include "app/windowcharts.h"

#include "models/session/periodreports.h"
#include "models/support/background.h"

namespace batchscope {

std::vector<KnownContext> WindowCharts::contextsOf(bool wholeFleet) const
{
    const KnownContext *open = m_session.directory().find(m_session.label().name);
    return wholeFleet || !open ? m_fleet.chosenContexts() : std::vector{*open};
}

QFuture<UsagePtr> WindowCharts::readUsage(const UsageQuery &query, bool wholeFleet) const
{
    return QtConcurrent::run(waitingPool(), usageOf, m_session.workspace(), contextsOf(wholeFleet), query,
                             m_session.now());
}

QFuture<AdoptionPtr> WindowCharts::readAdoption(bool wholeFleet, const Period &period) const
{
    // The namespace filter belongs to the open context, so it does not apply to the whole fleet.
    return QtConcurrent::run(waitingPool(), adoptionOf, m_session.workspace(), contextsOf(wholeFleet), period,
                             wholeFleet ? QStringList() : m_session.namespaceFilter(), m_session.now());
}

QFuture<UsagePtr> WindowCharts::usage(UsageGrouping by)
{
    return readUsage({.period = *parsePeriod(usualUsageSpan, {}, m_viewpoint.now()),
                      .by = by,
                      .teamLabel = m_session.workspace().settings.preferences().teamLabel,
                      .namespaces = m_session.namespaceFilter()},
                     false);
}

QFuture<AdoptionPtr> WindowCharts::adoption()
{
    return readAdoption(false, *parsePeriod(usualAdoptionSpan, {}, m_viewpoint.now()));
}

QFuture<FailureReportPtr> WindowCharts::readFailures(TimeRange range) const
{
    const KnownContext *open = m_session.directory().find(m_session.label().name);
    if (!open || !m_viewpoint.analysis())
        return {};
    return QtConcurrent::run(waitingPool(), failuresOf, *open, m_viewpoint.analysis(), range,
                             m_session.workspace().settings.preferences().teamLabel);
}

QFuture<FailureReportPtr> WindowCharts::failures()
{
    return readFailures(parsePeriod(usualFailuresSpan, {}, m_viewpoint.now())->range);
}

} // namespace batchscope
