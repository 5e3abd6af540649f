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
    std::shared_ptr<const Catalogue> catalogue; ///< Keeps the snapshot's alive, where that is needed.
    std::vector<const MarkReader *> markReaders;
    SubmissionRules rules;
    KubectlTarget kubectl;
};

/// A quota that exists, and what it becomes.
struct QuotaChange {
    QueueId queue;
    const QueueRecord *record = nullptr;
    bool isCohort = false;
    const Quota *quota = nullptr;
    Quantity nominal;
};

/// A cluster with the nodes and jobs that some changes add or cordon. A Play makes the other changes.
struct ChangedCluster {
    Snapshot snapshot;
    SubmissionRules rules; ///< With the classes that the manifests define.
    CastChanges cast;
    std::vector<QuotaChange> quotas;
    QStringList assumptions;

    /// An error names what is unknown, or cannot be used.
    static Result<ChangedCluster> of(const WhatIfInput &input, const WhatIfChanges &changes, Timestamp now);
};

} // namespace batchscope
