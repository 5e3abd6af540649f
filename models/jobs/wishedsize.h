#pragma once

#include "models/devices/claimresolver.h"

namespace batchscope {

/// A job's size with what its pods ask for through claims and as fractions.
struct WishedSize {
    JobSize size;
    QString problem; ///< A sentence on why some of it is unknown. Empty if none is.
};

/// False for a size that counts all of a job's devices as it is.
bool needsResolving(const JobSize &size, const ClaimResolver &claims);

/// `sharers` are the job's resident pods that have `shares`. What they were given tells the size where the
/// requests alone do not.
WishedSize resolveWishes(const JobSize &size, const QString &namespaceName,
                         const std::vector<const PodRecord *> &sharers, const ClaimResolver &claims,
                         const Snapshot &snapshot);

} // namespace batchscope
