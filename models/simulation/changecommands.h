#pragma once

#include "models/simulation/changedcluster.h"

namespace batchscope {

/// The kubectl lines that would make the changes, for a shell. A change that kubectl cannot make gets a
/// comment.
QStringList commandsFor(const WhatIfChanges &changes, const ChangedCluster &cluster, const Cast &cast,
                        const KubectlTarget &target);

} // namespace batchscope
