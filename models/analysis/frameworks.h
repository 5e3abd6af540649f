#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"

/// Sums over jobs. `filter` names the namespaces that the jobs were narrowed to.
namespace batchscope {

/// A row for each installed kind, the busiest first.
Listing<FrameworkRow> summariseFrameworks(const Snapshot &snapshot, const std::vector<JobGroup> &groups,
                                          const QStringList &filter);

/// A row for each integration that the catalogue knows or the job manager's configuration names.
Listing<IntegrationRow> summariseIntegrations(const Snapshot &snapshot, const std::vector<JobGroup> &groups,
                                              const QStringList &filter);

/// Recounts the jobs of rows that come from history, from `groups`. A count that is empty stays empty.
void countJobsInto(std::vector<FrameworkRow> &frameworks, std::vector<IntegrationRow> &integrations,
                   const std::vector<JobGroup> &groups, const Catalogue &catalogue);

} // namespace batchscope
