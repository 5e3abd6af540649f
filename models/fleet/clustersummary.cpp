#include "models/fleet/clustersummary.h"

#include "models/support/format.h"

namespace batchscope {

SummaryPtr ClusterSummary::of(const Analysis &analysis)
{
    auto summary = std::make_shared<ClusterSummary>(
        ClusterSummary{.context = analysis.context, .clusterId = analysis.clusterId, .at = analysis.at});
    const std::optional<QString> failure =
        analysis.link.isDown() ? analysis.link.message : analysis.failure();
    if (failure) {
        summary->state = analysis.link.state == LinkState::LoginRequired ? State::SignedOut : State::Failed;
        summary->problem = *failure;
    }
    if (failure || !analysis.isSettled())
        return summary;

    summary->state = State::Answered;
    for (const Source &source : analysis.sources)
        summary->sourcesRead += qsizetype(source.coverage);

    std::vector<FleetJob> jobs;
    jobs.reserve(analysis.jobs.rows.size());
    for (const JobRow &job : analysis.jobs.rows) {
        const Framework &kind = *job.record->framework;
        jobs.push_back({job.record->uid, kind.resourceName, kind.name, kind.integration,
                        job.record->namespaceName, job.record->name, job.state, job.role, job.managed == true,
                        job.gpusAsked, job.owner, job.team});
    }
    summary->jobs = {analysis.jobs.coverage, std::move(jobs)};
    for (const IntegrationRow &row : analysis.integrations.rows)
        summary->integrations.insert(row.name,
                                     {row.label(), row.enabled, row.managedJobs.has_value(), row.installed});
    summary->gpus = analysis.nodeTotals.gpu.allocatable;
    summary->freeGpus = analysis.nodeTotals.freeGpus;
    if (analysis.findings.coverage != Coverage::None)
        summary->findings = std::ssize(analysis.findings.rows);
    if (const Source &kueue = analysis.workloadsSource();
        analysis.source(sources::discovery).coverage != Coverage::None)
        summary->hasKueue = kueue.state != SourceState::Absent;
    summary->kueueVersion = analysis.managerVersion;
    return summary;
}

} // namespace batchscope
