#include "models/analysis/provenance.h"

#include <algorithm>

namespace batchscope {

namespace {

/// The scheduler that gates whole jobs, and so has integrations. Its names are empty if there is none.
SchedulerInfo jobManagerAmong(const std::vector<SchedulerInfo> &schedulers)
{
    const auto found =
        std::ranges::find(schedulers, Gate::Job, [](const SchedulerInfo &one) { return one.id.gate; });
    return found == schedulers.end() ? SchedulerInfo() : *found;
}

} // namespace

const Source &Provenance::workloadsSource() const
{
    return source(jobManagerAmong(schedulers).entrySource);
}

const Source &Provenance::integrationsSource() const
{
    return source(jobManagerAmong(schedulers).configurationSource);
}

std::vector<const Source *> Provenance::queueSources() const
{
    std::vector<const Source *> found;
    found.reserve(schedulers.size());
    for (const SchedulerInfo &scheduler : schedulers) {
        if (scheduler.id.hasQueues)
            found.push_back(&source(scheduler.queueSource));
    }
    return found;
}

bool Provenance::knowsLoadPlugins() const
{
    return !failure() && std::ranges::all_of(schedulers, [this](const SchedulerInfo &scheduler) {
        return !scheduler.hasLoadPlugins ||
               source(scheduler.configurationSource).coverageOf({}) != Coverage::None;
    });
}

bool Provenance::isSettled() const
{
    return link.isDown() || (link.state == LinkState::Live &&
                             std::ranges::count(sources, SourceState::Loading, &Source::state) == 0);
}

bool Provenance::equalsApartFromTime(const Provenance &other) const
{
    const auto answerAlike = [](Source one, const Source &another) {
        one.readAt = another.readAt;
        return one == another;
    };
    return context.name == other.context.name && settings.choosesAlike(other.settings) &&
           isPast == other.isPast && link.state == other.link.state && usageSource == other.usageSource &&
           std::ranges::equal(sources, other.sources, answerAlike);
}

std::optional<QString> Provenance::failure() const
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

Scope Provenance::scope() const
{
    return {.context = context,
            .namespaces = settings.namespaces,
            .at = link.isDown() ? link.lastContact.value_or(at) : at,
            .isStale = link.isDown(),
            .isPast = isPast,
            .isStandIn = isStandIn};
}

} // namespace batchscope
