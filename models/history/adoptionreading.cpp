#include "models/history/adoptionreading.h"

namespace batchscope {

namespace {

std::optional<RecordedConfiguration> configurationOf(const Snapshot &snapshot, Timestamp now)
{
    const SchedulerState &manager = snapshot.manager();
    const Source &configuration = snapshot.source(manager.info.configurationSource);
    const Source &discovery = snapshot.source(sources::discovery);
    if (configuration.state == SourceState::Loading || discovery.state == SourceState::Loading)
        return std::nullopt;

    RecordedConfiguration recorded{.at = now};
    const bool isAbsent = configuration.state == SourceState::Absent;
    if (discovery.coverage != Coverage::None)
        recorded.hasKueue = !isAbsent;
    if (!isAbsent)
        recorded.version = manager.version;
    if (manager.integrations || isAbsent) {
        recorded.enabled = manager.integrations.value_or(Integrations()).frameworks;
        recorded.enabled->sort();
    }
    for (const Framework &framework : snapshot.catalogue->frameworks()) {
        const std::optional<bool> installed = snapshot.installed[framework.index];
        const bool hasNone = installed == false || (framework.onlyWhenManaged && isAbsent);
        if (!framework.integration.isEmpty())
            recorded.kinds.push_back(
                {framework.integration, framework.resourceName, installed,
                 hasNone || snapshot.source(framework.resourceName).coverageOf({}) != Coverage::None});
    }
    return recorded;
}

} // namespace

AdoptionReading observeAdoption(const Snapshot &snapshot, TimeRange span)
{
    bool readsAny = false;
    bool readsAll = true;
    for (const Framework &framework : snapshot.catalogue->frameworks()) {
        const Source &source = snapshot.source(framework.resourceName);
        if (framework.integration.isEmpty() || framework.onlyWhenManaged ||
            source.state == SourceState::Absent)
            continue;
        readsAny |= source.isCurrent();
        readsAll &= source.isCurrent() && source.coverage == Coverage::All;
    }
    return {readsAny ? std::optional(CountedSpan{span, readsAll}) : std::nullopt,
            configurationOf(snapshot, span.to)};
}

} // namespace batchscope
