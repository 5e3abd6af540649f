#pragma once

#include "models/analysis/search.h"
#include "models/history/pastjob.h"
#include "models/items/deletedjobs.h"
#include "models/items/table.h"
#include "models/nodes/nodedetail.h"
#include "models/session/workspace.h"

/// What history says of one moment, and of single jobs. These block while they read files, and contact no
/// cluster.
namespace batchscope {

/// The cluster as it was. For a time that was not recorded, it fails with NotFound and says which times were.
Result<AnalysisPtr> momentOf(const Workspace &workspace, const KnownContext &known, Timestamp at,
                             const AnalysisSettings &settings, Timestamp now);

/// The last recorded moment, to stand in for the cluster while it loads. Null if there is none that can be
/// read.
AnalysisPtr lastMomentOf(const Workspace &workspace, const KnownContext &known,
                         const AnalysisSettings &settings, Timestamp now);

/// The jobs that were on the node at a moment, with the GPUs that they held there.
NodeDetail pastDetailOfNode(const KnownContext &known, const Analysis &moment, const QString &node);

/// The recorded jobs that match the query, the youngest first, and one of each kind.
Result<std::vector<PastJob>> pastJobsOf(const Workspace &workspace, const KnownContext &known,
                                        const PastJobQuery &query);

/// The recorded jobs that no longer exist. `present` tells which jobs do exist, and gives the namespace
/// filter and the team label.
DeletedJobs deletedJobsOf(const Workspace &workspace, const KnownContext &known, const Analysis &present,
                          const DeletedJobsQuery &query);

/// Search hits for the last few deleted jobs that match all the words, at least one of them in the job's
/// name. If there are more, a final hit links to the full list.
std::vector<SearchHit> searchDeletedJobs(const Workspace &workspace, const KnownContext &known,
                                         const Analysis &present, const QStringList &words);

} // namespace batchscope
