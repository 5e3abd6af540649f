#pragma once

#include "models/cluster/decoders.h"
#include "models/simulation/cast.h"
#include "models/simulation/submissionrules.h"
#include "models/simulation/whatifchange.h"
#include "models/support/kubectltarget.h"

namespace batchscope {

/// All that a what-if starts from. The snapshot is a copy, which no other thread changes.
struct WhatIfInput {
    Snapshot snapshot;
    /// Keeps the snapshot's catalogue alive.
    std::shared_ptr<const Catalogue> catalogue;
    std::vector<const MarkReader *> markReaders;
    SubmissionRules rules;
    KubectlTarget kubectl;
};

/// An existing quota, and the nominal amount that a what-if gives it.
struct QuotaChange {
    QueueId queue;
    const QueueRecord *record = nullptr;
    bool isCohort = false;
    const Quota *quota = nullptr;
    Quantity nominal;
};

/// A copy of the cluster with a what-if's new nodes, new jobs and cordons. A Play makes the other changes.
struct ChangedCluster {
    Snapshot snapshot;
    SubmissionRules rules; ///< Includes the priority classes that the manifests define.
    CastChanges cast;
    std::vector<QuotaChange> quotas;
    QStringList assumptions;

    /// Applies the changes to a copy of the input's snapshot. An error names the node or quota that is
    /// unknown, or the manifest that cannot be used.
    static Result<ChangedCluster> of(const WhatIfInput &input, const WhatIfChanges &changes, Timestamp now);
};

} // namespace batchscope
