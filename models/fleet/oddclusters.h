#pragma once

#include "models/fleet/adoption.h"

namespace batchscope {

/// Marks how each cluster differs from the rest of its groups. A cluster differs if at least two thirds of
/// the other clusters in one of its groups agree on another value. In a group of two, the cluster that lacks
/// something or has the older version is marked. The clusters without a group form one group. `names` are the
/// integrations to compare.
void markOddClusters(std::vector<ClusterAdoption> &clusters, const QStringList &names);

} // namespace batchscope
