#pragma once

#include "models/cluster/failure.h"
#include "models/cluster/jobuse.h"
#include "models/cluster/records.h"

#include <QHash>

namespace batchscope {

/// The time over which a node's failures are counted, and in which a failure's logs are read unasked.
constexpr Duration failuresCountFor = 24h;

/// What was seen of jobs, and what their objects may no longer tell. It starts from history.
struct JobMemory {
    /// The last one of each job.
    QHash<Uid, FailurePtr> failures;
    /// When a pod of a job last ended on a node: by the node, and then by a hash of the job's UID.
    QHash<QString, QHash<size_t, Timestamp>> endings;
    QHash<Uid, std::shared_ptr<const JobUse>> uses;

    void noteEnding(const QString &node, const Uid &job, Timestamp at)
    {
        Timestamp &last = endings[node][qHash(job)];
        last = std::max(last, at);
    }
};

} // namespace batchscope
