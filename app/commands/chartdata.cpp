#include "app/commands/chartdata.h"

#include "app/commands/console.h"
#include "app/commands/historyreading.h"
#include "app/commands/reading.h"
#include "models/history/pastadoption.h"
#include "models/support/format.h"

#include <algorithm>

namespace batchscope {

namespace {

/// The ChartSource of the command line. Each call blocks until it has its answer, and warns of failures.
class CommandChartSource : public ChartSource
{
public:
    CommandChartSource(const std::vector<KnownContext> &contexts, const Invocation &invocation,
                       const Workspace &workspace, ReadingPlan plan)
        : m_contexts(contexts),
          m_invocation(invocation),
          m_workspace(workspace),
          m_plan(std::move(plan)),
          m_range(periodOf(invocation, usualActivitySpan).value_or(Period()).range)
    {
    }

    AnalysisPtr cluster() override
    {
        if (!endsInThePast(m_invocation))
            return present();
        if (!m_moment) {
            const std::vector<AnalysisPtr> moments = momentsOf({m_contexts.front()});
            m_moment = moments.empty() ? nullptr : moments.front();
        }
        return *m_moment;
    }

    FleetPtr fleet() override
    {
        if (!m_fleet && endsInThePast(m_invocation)) {
            const std::vector<AnalysisPtr> moments = momentsOf(m_contexts);
            m_fleet = moments.empty() ? nullptr : fleetOf(moments, m_range.to);
        } else if (!m_fleet) {
            const std::vector<AnalysisPtr> clusters = readClusters(m_contexts, m_invocation, m_workspace);
            m_fleet = accepts(clusters) ? fleetOf(clusters, systemNow()) : nullptr;
        }
        return *m_fleet;
    }

    std::optional<Scope> scope() override
    {
        // Make the scope without reading a moment. A chart over time needs none, and history may have none at
        // the range's end.
        if (endsInThePast(m_invocation))
            return Scope{.context = m_workspace.labelOf(m_contexts.front()),
                         .namespaces = m_invocation.namespaces,
                         .at = m_range.to,
                         .isPast = true};
        return ChartSource::scope();
    }

    QFuture<SeriesSet> series(const SeriesQuery &query) override
    {
        Monitor *asked = monitor();
        if (!asked)
            return {};
        SeriesSet answer = asked->query(query, m_range).result();
        if (query.expression.isEmpty())
            m_foundHistory = m_foundHistory.value_or(false) || answer.recordedShare() > 0;
        return readyFuture(std::move(answer));
    }

    QFuture<Rebalance> rebalance() override
    {
        Monitor *asked = monitor();
        return asked ? readyFuture(asked->previewRebalance(m_cluster->settings.load).result())
                     : QFuture<Rebalance>();
    }

    QFuture<UsagePtr> usage(UsageGrouping by) override
    {
        // After one failure, do not try again: every grouping reads the same files, and would fail in the
        // same way.
        if (m_lacksUsage)
            return {};
        const Result<UsagePtr> usage =
            periodOf(m_invocation, usualUsageSpan).and_then([&](const Period &period) {
                return readUsage(m_contexts, period, by, m_invocation, m_workspace);
            });
        if (!usage)
            warn(usage.error().message);
        m_lacksUsage = !usage || exitStatusOf(**usage, m_invocation) != ExitStatus::Done;
        return m_lacksUsage ? QFuture<UsagePtr>() : readyFuture(*usage);
    }

    QFuture<AdoptionPtr> adoption() override
    {
        const Result<AdoptionPtr> adoption =
            periodOf(m_invocation, usualAdoptionSpan)
                .and_then(checkAdoptionPeriod)
                .and_then([&](const Period &period) {
                    return readAdoption(m_contexts, period, m_invocation, m_workspace);
                });
        if (!adoption)
            warn(adoption.error().message);
        return adoption && exitStatusOf(**adoption, m_invocation) == ExitStatus::Done
                   ? readyFuture(*adoption)
                   : QFuture<AdoptionPtr>();
    }

    QFuture<FailureReportPtr> failures() override
    {
        if (!m_failures && present()) {
            m_failures = failuresOf(m_contexts.front(), m_cluster,
                                    periodOf(m_invocation, usualFailuresSpan).value_or(Period()).range,
                                    teamLabelOf(m_invocation, m_workspace));
        }
        return m_failures ? readyFuture(m_failures) : QFuture<FailureReportPtr>();
    }

    /// Whether series were read, and none of them had anything recorded.
    bool foundNoHistory() const { return m_foundHistory == false; }
    TimeRange range() const { return m_range; }

private:
    AnalysisPtr present()
    {
        if (!m_reading) {
            m_reading.emplace(std::vector{m_contexts.front()}, m_invocation, m_workspace, m_plan);
            if (accepts(m_reading->analyses()))
                m_cluster = m_reading->analyses().front();
        }
        return m_cluster;
    }

    /// Reads the contexts from history, as they were at the range's end. Empty if that fails.
    std::vector<AnalysisPtr> momentsOf(const std::vector<KnownContext> &contexts) const
    {
        const Result<std::vector<AnalysisPtr>> moments =
            readMoments(contexts, m_range.to, m_invocation, m_workspace);
        if (!moments)
            warn(moments.error().message);
        return moments && accepts(*moments) ? *moments : std::vector<AnalysisPtr>();
    }

    bool accepts(const std::vector<AnalysisPtr> &clusters) const
    {
        for (const AnalysisPtr &one : clusters)
            warnOfTrouble(*one);
        return exitStatusOf(clusters, m_invocation) == ExitStatus::Done;
    }

    /// Null if the cluster could not be read.
    Monitor *monitor() { return present() ? m_reading->monitorOf(m_cluster->context.name) : nullptr; }

    const std::vector<KnownContext> &m_contexts;
    const Invocation &m_invocation;
    const Workspace &m_workspace;
    ReadingPlan m_plan;
    TimeRange m_range;

    std::optional<ClusterReading> m_reading;
    AnalysisPtr m_cluster;
    std::optional<AnalysisPtr> m_moment; ///< Empty until it has been read.
    FailureReportPtr m_failures;
    std::optional<FleetPtr> m_fleet;    ///< Empty until it has been read.
    std::optional<bool> m_foundHistory; ///< Empty until a series has been read.
    bool m_lacksUsage = false;
};

} // namespace

std::vector<FigurePtr> loadFigures(const std::vector<Chart> &charts,
                                   const std::vector<KnownContext> &contexts, const Invocation &invocation,
                                   const Workspace &workspace)
{
    const bool needsHistory =
        std::ranges::count(charts, Chart::Subject::ClusterOverTime, &Chart::subject) > 0;
    CommandChartSource source(contexts, invocation, workspace,
                              {.history = needsHistory ? HistoryUse::Read : HistoryUse::None,
                               .forecasts = std::ranges::any_of(charts, &Chart::showsForecasts)});
    std::vector<FigurePtr> figures;
    QSet<QString> said;
    const bool isPast = endsInThePast(invocation);
    if (const auto present = std::ranges::count(charts, true, &Chart::showsPresent); isPast && present > 0)
        warn(tr("Left out %1 of the present, because --until names an earlier time.")
                 .arg(countOf(present, "chart", "charts")));
    for (const Chart &chart : charts) {
        QFuture<FigurePtr> figure = isPast && chart.showsPresent ? QFuture<FigurePtr>() : chart.load(source);
        figure.waitForFinished();
        figures.push_back(figure.isCanceled() ? nullptr : figure.result());
        const std::optional<Error> problem = figures.back() ? figures.back()->problem() : std::nullopt;
        if (problem && !said.contains(problem->message)) {
            said.insert(problem->message);
            warn(tr("%1: %2").arg(chart.title, problem->message));
        }
        if (problem && invocation.strict)
            figures.back() = nullptr;
    }
    if (source.foundNoHistory()) {
        warn(tr("%1: nothing was recorded from %2 of what is charted.")
                 .arg(contexts.front().name, formatRange(source.range())));
        if (invocation.strict)
            std::ranges::fill(figures, nullptr);
    }
    return figures;
}

} // namespace batchscope
