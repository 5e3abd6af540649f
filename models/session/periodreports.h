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

// How far back each report goes if no period is given.
constexpr auto usualUsageSpan = "7d"_L1;
constexpr auto usualAdoptionSpan = "90d"_L1;
constexpr auto usualActivitySpan = "1h"_L1;
constexpr auto usualFailuresSpan = "24h"_L1;

UsagePtr usageOf(const Workspace &workspace, const std::vector<KnownContext> &contexts,
                 const UsageQuery &query, Timestamp now);
/// One report for each grouping. Like `usageOf`, it takes the prices and the owner keys from the settings.
std::vector<UsagePtr> usagesOf(const Workspace &workspace, const std::vector<KnownContext> &contexts,
                               UsageQuery query, const std::vector<UsageGrouping> &groupings, Timestamp now);

/// Fails if nothing of the period was recorded. The query's grouping is ignored.
Result<Digest> digestOf(const Workspace &workspace, const std::vector<KnownContext> &contexts,
                        const UsageQuery &query, Timestamp now);

/// An empty `namespaces` means all namespaces.
AdoptionPtr adoptionOf(const Workspace &workspace, const std::vector<KnownContext> &contexts,
                       const Period &period, const QStringList &namespaces, Timestamp now);
/// An empty `namespaces` means all namespaces.
Activity activityOf(const Workspace &workspace, const std::vector<KnownContext> &contexts, TimeRange range,
                    const QStringList &namespaces, Timestamp now);

/// The failures of one cluster. `analysis` adds those of the jobs that still exist to those in history.
FailureReportPtr failuresOf(const KnownContext &known, const AnalysisPtr &analysis, TimeRange range,
                            const QString &teamLabel);
} // namespace batchscope
