#pragma once

#include "models/cluster/snapshot.h"
#include "models/simulation/whatifchange.h"

#include <stop_token>

namespace batchscope {

/// Changes with which the model starts a job now.
struct Remedy {
    enum class Kind { MoreQuota, EndIdleJobs };

    Kind kind = Kind::MoreQuota;
    WhatIfChanges changes;
    QString description; ///< Whole sentences.
};

/// The word in reports.
QString keyOf(Remedy::Kind kind);

/// The least extra quota in its queue and in those above it, and a set of the idle jobs from which none can
/// be left out. Either is missing if it would not help.
std::vector<Remedy> findRemedies(const Snapshot &snapshot, const Uid &job, const std::vector<Uid> &idleJobs,
                                 Timestamp now, const std::stop_token &stop = {});

} // namespace batchscope
