#include "models/support/background.h"
#include "widgets/charts/chart.h"
#include "widgets/charts/figures/fleetfigures.h"
#include "widgets/charts/figures/integrationsfigure.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/charts/figures/nodebarsfigure.h"
#include "widgets/charts/figures/nodeloadfigure.h"
#include "widgets/charts/figures/overviewfigure.h"
#include "widgets/charts/figures/queuesfigure.h"
#include "widgets/charts/figures/rebalancefigure.h"
#include "widgets/charts/figures/timefigure.h"
#include "widgets/charts/figures/usagefigure.h"

#include <algorithm>

namespace batchscope {

namespace {

template <typename Kind>
FigurePtr sharedFigure(Kind figure)
{
    return std::make_shared<const Kind>(std::move(figure));
}

/// `figureOf` makes the figure from an Analysis, which may be empty.
template <typename FigureOf>
Chart clusterChart(FigureOf figureOf)
{
    return {figureOf(Analysis()).id(), Chart::Subject::Cluster, [figureOf](ChartSource &source) {
                const AnalysisPtr analysis = source.cluster();
                return analysis ? readyFuture(sharedFigure(figureOf(*analysis))) : QFuture<FigurePtr>();
            }};
}

Chart jobsChart(JobsView view)
{
    return clusterChart([view](const Analysis &analysis) { return JobsFigure(analysis.jobSums(), view); });
}

template <typename Kind>
Chart nodesChart(Measure measure)
{
    return clusterChart(
        [measure](const Analysis &analysis) { return Kind(analysis.nodeSurvey(), {measure}); });
}

Chart chartOverTime(const TimeChart &chart)
{
    return {chart.id, Chart::Subject::ClusterOverTime, [chart](ChartSource &source) {
                const AnalysisPtr analysis = source.cluster();
                if (!analysis)
                    return QFuture<FigurePtr>();
                const Scope scope = analysis->scope();
                return source.series(chart.queryFor(scope.namespaces))
                    .then([scope, chart](const SeriesSet &data) {
                        return sharedFigure(
                            TimeFigure(scope, chart, std::make_shared<const SeriesSet>(data)));
                    });
            }};
}

Chart rebalanceChart()
{
    return {RebalanceFigure({}, {}).id(), Chart::Subject::Cluster, [](ChartSource &source) {
                const AnalysisPtr analysis = source.cluster();
                if (!analysis)
                    return QFuture<FigurePtr>();
                return source.rebalance().then([scope = analysis->scope()](const Rebalance &preview) {
                    return sharedFigure(RebalanceFigure(scope, preview));
                });
            }};
}

Chart fleetChart(FleetFigure::Part part)
{
    return {FleetFigure(nullptr, part).id(), Chart::Subject::Fleet, [part](ChartSource &source) {
                const FleetPtr fleet = source.fleet();
                return fleet ? readyFuture(sharedFigure(FleetFigure(fleet, part))) : QFuture<FigurePtr>();
            }};
}

Chart usageChart(UsageGrouping by)
{
    return {UsageFigure(nullptr, by).id(), Chart::Subject::Usage, [by](ChartSource &source) {
                return source.usage(by).then(
                    [by](const UsagePtr &usage) { return sharedFigure(UsageFigure(usage, by)); });
            }};
}

} // namespace

std::vector<Chart> allCharts()
{
    std::vector<Chart> charts;
    // Some views come up twice below, such as the chart of evictions, which is the same for every event.
    const auto add = [&charts](Chart chart) {
        if (std::ranges::count(charts, chart.id, &Chart::id) == 0)
            charts.push_back(std::move(chart));
    };

    add(jobsChart({}));
    add(clusterChart([](const Analysis &analysis) {
        return IntegrationsFigure(analysis.jobSums(), analysis.integrations);
    }));
    for (const Measure measure : {Measure::Cpu, Measure::Memory, Measure::GpusHeld, Measure::GpuUse}) {
        add(nodesChart<NodeLoadFigure>(measure));
        add(chartOverTime(poolChart(measure)));
        if (measure != Measure::GpuUse)
            add(nodesChart<NodeBarsFigure>(measure));
    }
    add(rebalanceChart());
    add(clusterChart([](const Analysis &analysis) { return OverviewFigure(analysis); }));
    add(clusterChart(
        [](const Analysis &analysis) { return QueuesFigure(analysis.provenance(), analysis.queues); }));
    for (const JobsView::Grouping grouping :
         {JobsView::Grouping::Framework, JobsView::Grouping::Namespace, JobsView::Grouping::Queue,
          JobsView::Grouping::Runtime, JobsView::Grouping::Reason}) {
        add(jobsChart({.grouping = grouping}));
        add(jobsChart({.grouping = grouping, .countsGpus = true}));
    }
    for (const QString &event : jobEventNames()) {
        for (const TimeChart &chart : activityCharts({event}))
            add(chartOverTime(chart));
    }
    add(fleetChart(FleetFigure::Part::Clusters));
    add(fleetChart(FleetFigure::Part::Integrations));
    for (int by = 0; by < usageGroupingKeys().size(); ++by)
        add(usageChart(UsageGrouping(by)));
    return charts;
}

} // namespace batchscope
