#pragma once

#include "models/support/background.h"
#include "widgets/charts/chart.h"

namespace batchscope::test {

/// Gives every chart something to draw: one analysis, and a little made-up history of its context.
class GivenCharts : public ChartSource
{
public:
    explicit GivenCharts(AnalysisPtr cluster) : m_cluster(std::move(cluster)) {}

    AnalysisPtr cluster() override { return m_cluster; }
    FleetPtr fleet() override { return fleetOf({m_cluster}, m_cluster->at); }

    QFuture<SeriesSet> series(const SeriesQuery & /*query*/) override
    {
        const TimeGrid grid = TimeGrid::covering({m_cluster->at - 1h, m_cluster->at}, 1min);
        return readyFuture(
            SeriesSet{grid,
                      {{{{"resource", "pytorchjobs.kubeflow.org"}}, std::vector<double>(grid.count, 2.7)}},
                      std::vector<double>(grid.count, 60)});
    }

    QFuture<Rebalance> rebalance() override
    {
        return readyFuture(Rebalance{.shifts = {{"hot", {90, 10}, {50, 10}, true}}});
    }

    QFuture<UsagePtr> usage(UsageGrouping by) override
    {
        const TimeGrid grid = TimeGrid::covering({m_cluster->at - 1h, m_cluster->at}, 0s);
        const GpuSplit split{8, 4, 1, 6};
        const ModelCapacity gpus{.hours = split,
                                 .means = std::vector<std::optional<GpuSplit>>(grid.count, split)};
        return readyFuture(std::make_shared<const Usage>(
            Usage{.query = {.by = by, .namespaces = m_cluster->settings.namespaces},
                  .rows = {{"vision", {.gpuHours = 8}}},
                  .clusters = {{m_cluster->context}},
                  .capacity = {.grid = grid,
                               .covered = 100,
                               .coveredShares = std::vector<double>(grid.count, 1),
                               .all = gpus,
                               .models = {gpus}}}));
    }

    QFuture<AdoptionPtr> adoption() override
    {
        const IntegrationUse use{.enabled = true, .jobs = JobTally{3, 1}, .trend = {{1, 1}, {3, 1}}};
        Adoption adoption = Adoption::of({{.context = m_cluster->context, .uses = {{"batch/job", use}}}},
                                         *parsePeriod("1d", {}, m_cluster->at), m_cluster->at);
        adoption.namespaces = m_cluster->settings.namespaces;
        return readyFuture(std::make_shared<const Adoption>(adoption));
    }

    QFuture<FailureReportPtr> failures() override
    {
        Failure failure{.job = "gone", .cause = FailureCause::Preempted, .blame = Blame::Cluster};
        failure.resource = "jobs.batch";
        failure.namespaceName = "vision";
        failure.name = "llm";
        failure.node = "n0";
        failure.preemptor = "speech/urgent";
        failure.at = m_cluster->at - 10min;
        failure.gpuHours = 12;
        const PastFailures past{.failures = {std::make_shared<const Failure>(failure)}};
        return readyFuture(std::make_shared<const FailureReport>(
            FailureReport::of(*m_cluster, past, {m_cluster->at - 1h, m_cluster->at}, {})));
    }

private:
    AnalysisPtr m_cluster;
};

} // namespace batchscope::test
