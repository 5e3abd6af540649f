#include "app/commands/chartdata.h"

#include "app/commands/console.h"
#include "app/commands/reading.h"
#include "models/fleet/fleet.h"
#include "models/monitor/monitor.h"
#include "widgets/charts/figures/rebalancefigure.h"
#include "widgets/charts/figures/timefigure.h"
#include "widgets/charts/figures/usagefigure.h"

#include <algorithm>

namespace batchscope {

namespace {

template <typename Kind>
std::vector<Kind *> ofKind(const std::vector<Figure *> &figures)
{
    std::vector<Kind *> found;
    for (Figure *figure : figures) {
        if (auto *one = dynamic_cast<Kind *>(figure))
            found.push_back(one);
    }
    return found;
}

/// Null after a failure.
AnalysisPtr readOneCluster(const std::vector<Figure *> &figures, const KnownContext &context,
                           const Invocation &invocation, const Workspace &workspace)
{
    const std::vector<TimeFigure *> overTime = ofKind<TimeFigure>(figures);
    const TimeRange range = periodOf(invocation, u"1h"_s).value_or(Period()).range;
    const auto fill = [&](Monitor &monitor, const Analysis &analysis) {
        for (TimeFigure *figure : overTime)
            figure->setData(monitor.query(figure->queryFor(invocation.namespaces), range).result());
        for (RebalanceFigure *figure : ofKind<RebalanceFigure>(figures))
            figure->setPreview(monitor.previewRebalance(analysis.settings.load).result());
    };
    AnalysisPtr analysis =
        readCluster(context, invocation, workspace,
                    {.history = overTime.empty() ? HistoryUse::None : HistoryUse::Read, .then = fill});
    warnOfTrouble(*analysis);
    if (exitStatusOf({analysis}, invocation) != ExitStatus::Done)
        return nullptr;

    const auto isBlank = [](const TimeFigure *figure) {
        return !figure->data() || figure->data()->recordedShare() == 0;
    };
    if (overTime.empty() || !std::ranges::all_of(overTime, isBlank))
        return analysis;
    warn(tr("%1: nothing was recorded from %2.").arg(context.name, formatRange(range)));
    return invocation.strict ? nullptr : analysis;
}

AnalysisPtr readFleet(const std::vector<KnownContext> &contexts, const Invocation &invocation,
                      const Workspace &workspace)
{
    const std::vector<AnalysisPtr> clusters = readClusters(contexts, invocation, workspace);
    for (const AnalysisPtr &cluster : clusters)
        warnOfTrouble(*cluster);
    return exitStatusOf(clusters, invocation) == ExitStatus::Done
               ? std::make_shared<Analysis>(analysisOf(fleetOf(clusters), systemNow()))
               : nullptr;
}

AnalysisPtr readUsageFor(const UsageFigure &figure, const std::vector<KnownContext> &contexts,
                         const Invocation &invocation, const Workspace &workspace)
{
    const Result<AnalysisPtr> analysis = periodOf(invocation, u"7d"_s).and_then([&](const Period &period) {
        return readUsage(contexts, period, figure.grouping(), invocation, workspace);
    });
    if (!analysis)
        warn(analysis.error().message);
    return analysis && exitStatusOf(*(*analysis)->usage, invocation) == ExitStatus::Done ? *analysis
                                                                                         : nullptr;
}

} // namespace

std::vector<AnalysisPtr> readForFigures(const std::vector<Figure *> &figures,
                                        const std::vector<KnownContext> &contexts,
                                        const Invocation &invocation, const Workspace &workspace)
{
    std::optional<AnalysisPtr> cluster;
    std::optional<AnalysisPtr> fleet;
    bool hasUsage = true;
    std::vector<AnalysisPtr> analyses;
    for (const Figure *figure : figures) {
        if (const auto *usage = dynamic_cast<const UsageFigure *>(figure)) {
            analyses.push_back(hasUsage ? readUsageFor(*usage, contexts, invocation, workspace) : nullptr);
            hasUsage = analyses.back() != nullptr;
            continue;
        }
        std::optional<AnalysisPtr> &read = figure->spansClusters() ? fleet : cluster;
        if (!read)
            read = figure->spansClusters() ? readFleet(contexts, invocation, workspace)
                                           : readOneCluster(figures, contexts.front(), invocation, workspace);
        analyses.push_back(*read);
    }
    return analyses;
}

} // namespace batchscope
