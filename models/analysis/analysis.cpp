#include "models/analysis/analysis.h"

namespace batchscope {

const Source &Analysis::workloadsSource() const
{
    return source(jobManagerAmong(schedulers).entrySource);
}

const Source &Analysis::integrationsSource() const
{
    return source(jobManagerAmong(schedulers).configurationSource);
}

std::vector<const Source *> Analysis::queueSources() const
{
    std::vector<const Source *> found;
    found.reserve(schedulers.size());
    for (const SchedulerInfo &scheduler : schedulers)
        found.push_back(&source(scheduler.queueSource));
    return found;
}

bool Analysis::isSettled() const
{
    return link.isDown() || (link.state == LinkState::Live &&
                             std::ranges::count(sources, SourceState::Loading, &Source::state) == 0);
}

bool Analysis::knowsAll(FindingKind kind) const
{
    switch (kind) {
    case FindingKind::IdleGpus:
        return source(sources::gpus).state == SourceState::Ok && jobs.coverage == Coverage::All;
    case FindingKind::HotNode:
        return source(usageSource).state == SourceState::Ok && nodes.coverage == Coverage::All;
    case FindingKind::InertPlugin:
        return std::ranges::all_of(schedulers, [this](const SchedulerInfo &scheduler) {
            return scheduler.id.gate != Gate::Pods || scheduler.configurationSource.isEmpty() ||
                   source(scheduler.configurationSource).coverageOf({}) == Coverage::All;
        });
    default:
        return findings.coverage == Coverage::All;
    }
}

std::optional<QString> Analysis::failure() const
{
    const auto hasAnswered = [](const Source &one) { return one.coverage != Coverage::None; };
    if (std::ranges::any_of(sources, hasAnswered))
        return std::nullopt;
    if (link.isDown())
        return link.message;
    // Discovery is open to every user, so its failure means that this is no API server, or we are no user.
    const Source &discovery = source(sources::discovery);
    return discovery.hasFailed() && isSettled() ? std::optional(discovery.detail) : std::nullopt;
}

Analysis Analysis::outline() const
{
    return {.catalogue = catalogue,
            .context = context,
            .link = link,
            .at = at,
            .settings = settings,
            .sources = sources,
            .schedulers = schedulers,
            .frameworks = frameworks,
            .integrations = integrations,
            .nodes = nodes,
            .metrics = metrics,
            .pins = pins,
            .nodeTotals = nodeTotals,
            .nodeLabels = nodeLabels,
            .thresholds = thresholds,
            .usageSource = usageSource,
            .namespaces = namespaces};
}

} // namespace batchscope
