#include "models/support/background.h"
#include "widgets/charts/chart.h"
#include "widgets/charts/figures/adoptionfigure.h"
#include "widgets/charts/figures/capacityfigure.h"
#include "widgets/charts/figures/demandfigure.h"
#include "widgets/charts/figures/failuresfigure.h"
#include "widgets/charts/figures/fleetfigure.h"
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

/// `blank` has no data, and gives the chart's name and title.
Chart chartLike(const Figure &blank, Chart::Subject subject, decltype(Chart::load) load)
{
    return {blank.id(), subject, std::move(load), blank.title()};
}

/// `figureOf` makes the figure from an Analysis, which may be empty.
template <typename FigureOf>
Chart clusterChart(FigureOf figureOf)
{
    return chartLike(figureOf(Analysis()), Chart::Subject::Cluster, [figureOf](ChartSource &source) {
        const AnalysisPtr analysis = source.cluster();
        return analysis ? readyFuture(sharedFigure(figureOf(*analysis))) : QFuture<FigurePtr>();
    });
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

Chart rebalanceChart()
{
    Chart chart = chartLike(RebalanceFigure({}, {}), Chart::Subject::Cluster, [](ChartSource &source) {
        const AnalysisPtr analysis = source.cluster();
        if (!analysis || analysis->isPast)
            return QFuture<FigurePtr>();
        return source.rebalance().then([scope = analysis->scope()](const Rebalance &preview) {
            return sharedFigure(RebalanceFigure(scope, preview));
        });
    });
    chart.showsPresent = true;
    return chart;
}

/// `figureOf` makes the figure from a fleet, which may be null.
template <typename FigureOf>
Chart fleetChart(FigureOf figureOf)
{
    return chartLike(figureOf(nullptr), Chart::Subject::Fleet, [figureOf](ChartSource &source) {
        const FleetPtr fleet = source.fleet();
        return fleet ? readyFuture(sharedFigure(figureOf(fleet))) : QFuture<FigurePtr>();
    });
}

Chart usageChart(UsageGrouping by)
{
    return chartLike(UsageFigure(nullptr, by), Chart::Subject::Period, [by](ChartSource &source) {
        return source.usage(by).then(
            [by](const UsagePtr &usage) { return sharedFigure(UsageFigure(usage, by)); });
    });
}

template <typename Kind>
Chart capacityChart()
{
    return chartLike(Kind(nullptr), Chart::Subject::Period, [](ChartSource &source) {
        return source.usage(UsageGrouping::GpuModel).then([](const UsagePtr &usage) {
            return sharedFigure(Kind(usage));
        });
    });
}

Chart failuresChart(FailuresView view)
{
    return chartLike(FailuresFigure(nullptr, view), Chart::Subject::ClusterOverTime,
                     [view](ChartSource &source) {
                         return source.failures().then([view](const FailureReportPtr &report) {
                             return sharedFigure(FailuresFigure(report, view));
                         });
                     });
}

Chart adoptionChart()
{
    constexpr auto of = AdoptionFigure::Of::Period;
    return chartLike(AdoptionFigure(nullptr, of), Chart::Subject::Period, [](ChartSource &source) {
        return source.adoption().then(
            [](const AdoptionPtr &adoption) { return sharedFigure(AdoptionFigure(adoption, of)); });
    });
}

} // namespace

Chart chartOverTime(const TimeChart &chart)
{
    return chartLike(
        TimeFigure({}, chart, nullptr), Chart::Subject::ClusterOverTime, [chart](ChartSource &source) {
            const std::optional<Scope> known = source.scope();
            if (!known)
                return QFuture<FigurePtr>();
            const Scope &scope = *known;
            return source.series(chart.queryFor(scope.namespaces))
                .then([scope, chart](const SeriesSet &data) {
                    return sharedFigure(TimeFigure(scope, chart, std::make_shared<const SeriesSet>(data)));
                });
        });
}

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
        if (measure != Measure::GpuUse)
            add(nodesChart<NodeBarsFigure>(measure));
    }
    add(nodesChart<NodeLoadFigure>(Measure::Health));
    add(rebalanceChart());
    Chart overview = clusterChart([](const Analysis &analysis) { return OverviewFigure(analysis); });
    overview.showsForecasts = true;
    add(overview);
    add(clusterChart(
        [](const Analysis &analysis) { return QueuesFigure(analysis.provenance(), analysis.queues); }));
    for (const JobsView::Grouping grouping :
         {JobsView::Grouping::Framework, JobsView::Grouping::Namespace, JobsView::Grouping::Queue,
          JobsView::Grouping::Runtime, JobsView::Grouping::Reason, JobsView::Grouping::Owner,
          JobsView::Grouping::Team}) {
        add(jobsChart({.grouping = grouping}));
        add(jobsChart({.grouping = grouping, .countsGpus = true}));
    }
    for (const TimeChart &chart : builtInTimeCharts())
        add(chartOverTime(chart));
    for (size_t by = 0; by < failureGroupings; ++by) {
        add(failuresChart({FailureGrouping(by)}));
        add(failuresChart({FailureGrouping(by), true}));
    }
    add(fleetChart([](const FleetPtr &fleet) { return FleetFigure(fleet); }));
    add(fleetChart(AdoptionFigure::ofPresent));
    for (int by = 0; by < usageGroupingKeys().size(); ++by)
        add(usageChart(UsageGrouping(by)));
    add(capacityChart<CapacityFigure>());
    add(capacityChart<DemandFigure>());
    add(adoptionChart());
    return charts;
}

} // namespace batchscope
