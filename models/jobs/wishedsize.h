#pragma once

#include "models/devices/claimresolver.h"

namespace batchscope {

/// A job's size, including what its pods ask for through claims and as fractions of cards.
struct WishedSize {
    JobSize size;
    QString problem; ///< A sentence on why part of the size is unknown. Empty if all of it is known.
};

/// Whether the size lacks devices that `resolveWishes` would add.
bool needsResolving(const JobSize &size, const ClaimResolver &claims);

/// Adds the devices of claims and fractions to `size`. `sharers` are the job's resident pods that have
/// `shares`. What they were given decides the size where the requests alone do not.
WishedSize resolveWishes(const JobSize &size, const QString &namespaceName,
                         const std::vector<const PodRecord *> &sharers, const ClaimResolver &claims,
                         const Snapshot &snapshot);

} // namespace batchscope
