#pragma once

#include "models/digest/digest.h"
#include "models/fleet/adoption.h"
#include "models/history/activity.h"
#include "models/history/failurereport.h"
#include "models/history/historyplace.h"
#include "models/history/usage.h"
#include "models/session/workspace.h"

/// What history says of a period, with each cluster counted once. These read files, and contact no cluster.
namespace batchscope {

// How far each goes back where no period is given.
constexpr auto usualUsageSpan = "7d"_L1;
constexpr auto usualAdoptionSpan = "90d"_L1;
constexpr auto usualActivitySpan = "1h"_L1;
constexpr auto usualFailuresSpan = "24h"_L1;

UsagePtr usageOf(const Workspace &workspace, const std::vector<KnownContext> &contexts,
                 const UsageQuery &query, Timestamp now);
/// One for each grouping. Both take the prices and the owner keys from the settings.
std::vector<UsagePtr> usagesOf(const Workspace &workspace, const std::vector<KnownContext> &contexts,
                               UsageQuery query, const std::vector<UsageGrouping> &groupings, Timestamp now);

/// It fails where nothing of the period was recorded. The query's grouping plays no part.
Result<Digest> digestOf(const Workspace &workspace, const std::vector<KnownContext> &contexts,
                        const UsageQuery &query, Timestamp now);

/// `namespaces` is empty for all, here and in the next.
AdoptionPtr adoptionOf(const Workspace &workspace, const std::vector<KnownContext> &contexts,
                       const Period &period, const QStringList &namespaces, Timestamp now);
Activity activityOf(const Workspace &workspace, const std::vector<KnownContext> &contexts, TimeRange range,
                    const QStringList &namespaces, Timestamp now);

/// Of one cluster, whose analysis adds the jobs that exist.
FailureReportPtr failuresOf(const KnownContext &known, const AnalysisPtr &analysis, TimeRange range,
                            const QString &teamLabel);
HistoryOwner historyOwnerOf(const KnownContext &known);
/// The place of the cluster that the context last recorded.
Result<HistoryPlace> historyOf(const KnownContext &known);

/// Whether some program, this one included, writes the history of the context's cluster.
bool isBeingRecorded(const KnownContext &known);

} // namespace batchscope
