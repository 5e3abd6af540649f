#include "models/analysis/portion.h"

namespace batchscope {

namespace {

QStringList sourcesOfQueues(const Provenance &from)
{
    QStringList names;
    for (const SchedulerInfo &scheduler : from.schedulers)
        names << scheduler.queueSource << scheduler.localQueueSource << scheduler.cohortSource
              << scheduler.flavorSource;
    return names;
}

QStringList sourcesOfNodes()
{
    return {sources::nodes,         sources::pods,   sources::deviceSlices,
            sources::deviceClasses, sources::claims, sources::deviceTaintRules};
}

QStringList sourcesOfJobs(const Provenance &from)
{
    QStringList names{sources::claimTemplates};
    for (const SchedulerInfo &scheduler : from.schedulers)
        names << scheduler.entrySource << scheduler.configurationSource;
    for (const Framework &framework : (from.catalogue ? *from.catalogue : Catalogue::builtIn()).frameworks())
        names << framework.resourceName;
    return names;
}

} // namespace

bool hasLoaded(Portion portion, const Provenance &from)
{
    QStringList needed{sources::discovery};
    if (portion != Portion::Nodes)
        needed += sourcesOfQueues(from);
    if (portion != Portion::Queues)
        needed += sourcesOfNodes();
    // A metrics server that is slow to answer must not keep the jobs waiting.
    if (portion == Portion::Nodes)
        needed << sources::nodeMetrics << from.usageSource;
    if (portion == Portion::Everything)
        needed += sourcesOfJobs(from);
    return std::ranges::none_of(from.sources, [&](const Source &source) {
        return source.state == SourceState::Loading && needed.contains(source.name);
    });
}

} // namespace batchscope
