#pragma once

#include "models/cluster/failure.h"
#include "models/cluster/jobuse.h"
#include "models/cluster/records.h"

#include <QHash>

namespace batchscope {

/// A failure counts against its node for this long. Its logs are read automatically within the same time.
constexpr Duration failuresCountFor = 24h;

/// What was observed of jobs, and what their objects may no longer show. It is first loaded from history.
struct JobMemory {
    /// The last failure of each job, by the job's UID.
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
