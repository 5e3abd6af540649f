#include "app/commands/historyreading.h"

#include "app/commands/console.h"
#include "app/commands/reading.h"
#include "models/session/pastreports.h"
#include "models/support/format.h"

namespace batchscope {

Result<std::vector<AnalysisPtr>> readMoments(const std::vector<KnownContext> &contexts, Timestamp at,
                                             const Invocation &invocation, const Workspace &workspace)
{
    const AnalysisSettings settings{.namespaces = invocation.namespaces,
                                    .teamLabel = teamLabelOf(invocation, workspace)};
    std::vector<AnalysisPtr> clusters;
    QStringList problems;
    for (const KnownContext &known : contexts) {
        const Result<AnalysisPtr> moment = momentOf(workspace, known, at, settings, systemNow());
        if (!moment)
            problems.append(tr("%1: %2").arg(known.name, moment.error().message));
        // A cluster without the moment keeps its entry, as an unreachable cluster does, so that no partial
        // sum passes for the whole.
        clusters.push_back(
            moment ? *moment
                   : std::make_shared<const Analysis>(Analysis{{.context = workspace.labelOf(known),
                                                                .link = linkFailedWith(moment.error()),
                                                                .at = at,
                                                                .settings = settings,
                                                                .isPast = true}}));
    }
    if (problems.size() < std::ssize(contexts))
        return clusters;
    std::ranges::for_each(problems.first(problems.size() - 1), warn);
    return fail(problems.last());
}

Result<UsagePtr> readUsage(const std::vector<KnownContext> &contexts, const Period &period, UsageGrouping by,
                           const Invocation &invocation, const Workspace &workspace)
{
    UsagePtr usage =
        usageOf(workspace, contexts, {period, by, teamLabelOf(invocation, workspace), invocation.namespaces},
                systemNow());
    for (const auto &[context, covered, problem] : usage->clusters) {
        if (!problem.isEmpty() && problem != usage->problem)
            warn(tr("%1: %2").arg(context.name, problem));
    }
    if (!usage->problem.isEmpty())
        return fail(tr("%1: %2").arg(usage->scope().context.shortName(), usage->problem));
    return usage;
}

Result<AdoptionPtr> readAdoption(const std::vector<KnownContext> &contexts, const Period &period,
                                 const Invocation &invocation, const Workspace &workspace)
{
    AdoptionPtr adoption = adoptionOf(workspace, contexts, period, invocation.namespaces, systemNow());
    for (const ClusterAdoption &cluster : adoption->clusters) {
        if (!cluster.problem.isEmpty() && cluster.problem != adoption->problem)
            warn(tr("%1: %2").arg(cluster.context.name, cluster.problem));
    }
    if (!adoption->problem.isEmpty())
        return fail(tr("%1: %2").arg(adoption->scope().context.shortName(), adoption->problem));
    return adoption;
}

ExitStatus exitStatusOf(const Usage &usage, const Invocation &invocation)
{
    const bool lacksAny = std::ranges::count(usage.clusters, 0, &Usage::Recording::covered) > 0;
    return invocation.strict && lacksAny ? ExitStatus::Failed : ExitStatus::Done;
}

ExitStatus exitStatusOf(const Adoption &adoption, const Invocation &invocation)
{
    return invocation.strict && adoption.clustersWithFigures() < std::ssize(adoption.clusters)
               ? ExitStatus::Failed
               : ExitStatus::Done;
}

} // namespace batchscope
