#pragma once

#include "models/fleet/adoption.h"

namespace batchscope {

/// Marks where a cluster differs from the rest of one of its groups: two thirds of the others agree on
/// something else. Of two clusters, the one that has less or is older differs. The clusters without a group
/// are one group. `names` are the integrations to compare.
void markOddClusters(std::vector<ClusterAdoption> &clusters, const QStringList &names);

} // namespace batchscope
