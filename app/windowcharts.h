#pragma once

#include "models/session/fleetsession.h"
#include "models/session/viewpoint.h"
#include "widgets/charts/chart.h"
#include "widgets/charts/timeline.h"

namespace batchscope {

/// Gives charts the data of the window's open context, over the window's time range. The constructor's
/// arguments must outlive this object.
class WindowCharts : public ChartSource
{
public:
    WindowCharts(Session &session, const Viewpoint &viewpoint, const FleetSession &fleet,
                 const Timeline &timeline)
        : m_session(session), m_viewpoint(viewpoint), m_fleet(fleet), m_timeline(timeline)
    {
    }

    AnalysisPtr cluster() override { return m_viewpoint.analysis(); }
    FleetPtr fleet() override { return nullptr; }
    QFuture<SeriesSet> series(const SeriesQuery &query) override { return m_timeline.fetch(query); }
    QFuture<Rebalance> rebalance() override { return m_session.previewRebalance(); }
    /// `usage`, `adoption` and `failures` cover the same periods that the command line takes by default.
    QFuture<UsagePtr> usage(UsageGrouping by) override;
    QFuture<AdoptionPtr> adoption() override;
    QFuture<FailureReportPtr> failures() override;

    /// `readUsage`, `readAdoption` and `readFailures` are for the pages that choose a period of their own.
    QFuture<UsagePtr> readUsage(const UsageQuery &query, bool wholeFleet) const;
    QFuture<AdoptionPtr> readAdoption(bool wholeFleet, const Period &period) const;
    /// Returns a cancelled future if no context is open, or if the context has no analysis yet.
    QFuture<FailureReportPtr> readFailures(TimeRange range) const;

private:
    std::vector<KnownContext> contextsOf(bool wholeFleet) const;

    Session &m_session;
    const Viewpoint &m_viewpoint;
    const FleetSession &m_fleet;
    const Timeline &m_timeline;
};

} // namespace batchscope
