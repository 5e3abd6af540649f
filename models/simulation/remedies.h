#pragma once

#include "models/cluster/snapshot.h"
#include "models/simulation/whatifchange.h"

#include <stop_token>

namespace batchscope {

/// Changes that would get a waiting job admitted or started now, according to the model.
struct Remedy {
    enum class Kind { MoreQuota, EndIdleJobs };

    Kind kind = Kind::MoreQuota;
    WhatIfChanges changes;
    QString description; ///< Whole sentences.
};

/// The stable name that reports use.
QString keyOf(Remedy::Kind kind);

/// Looks for two remedies for a waiting job. One is the least extra quota in its queue and in the parent
/// queues. The other is a set of `idleJobs` to end, from which none can be left out. A remedy is missing if
/// it would not help, or if the search was stopped or took too long.
std::vector<Remedy> findRemedies(const Snapshot &snapshot, const Uid &job, const std::vector<Uid> &idleJobs,
                                 Timestamp now, const std::stop_token &stop = {});

} // namespace batchscope
