#pragma once

#include "app/commands/command.h"
#include "models/history/usage.h"
#include "models/session/periodreports.h"

/// How commands read what history has recorded. They contact no cluster for it.
namespace batchscope {

/// Returns the clusters as they were at that time, from history. A cluster whose history lacks the moment
/// gets an analysis with that failure. The call fails if every cluster lacks the moment.
Result<std::vector<AnalysisPtr>> readMoments(const std::vector<KnownContext> &contexts, Timestamp at,
                                             const Invocation &invocation, const Workspace &workspace);

/// Reads usage from history. Warns of each cluster that has no history, and fails if no cluster has any.
Result<UsagePtr> readUsage(const std::vector<KnownContext> &contexts, const Period &period, UsageGrouping by,
                           const Invocation &invocation, const Workspace &workspace);

/// Reads adoption from history. Warns of each cluster that has no history, and fails if no cluster has any.
Result<AdoptionPtr> readAdoption(const std::vector<KnownContext> &contexts, const Period &period,
                                 const Invocation &invocation, const Workspace &workspace);

/// Done, unless --strict is given and a cluster has no history of the period.
ExitStatus exitStatusOf(const Usage &usage, const Invocation &invocation);
ExitStatus exitStatusOf(const Adoption &adoption, const Invocation &invocation);

} // namespace batchscope
