#pragma once

#include "models/admission/diagnosis.h"
#include "models/admission/queuerows.h"
#include "models/cluster/listing.h"

namespace batchscope {

/// What jobs say about their queues. Queues are the cluster's, so it counts every job, whatever the namespace
/// filter.
struct QueueTally {
    /// Of the jobs that are queued in one queue.
    struct Backlog {
        std::map<Timestamp, qint64> since; ///< How many began to wait at each time.
        Shortages lacking;
    };

    QHash<QueueId, Backlog> backlogs;
    QHash<QueueId, EntryCounts> gangs; ///< A job counts once, however many gangs it has.
    QuotaUse heldUnplaced;             ///< By admitted jobs whose pods wait for nodes.

    /// `sign` is +1 as a job arrives, and -1 as it leaves with the same examination.
    void count(const ExaminedJob &examined, int sign);
};

/// Those that more than one scheduler has.
QSet<QString> sharedQueueNames(const Queues &queues);
/// Nothing unless the job holds quota in a queue, or waits there.
std::optional<QueuePlace> placeInQueue(const ExaminedJob &examined, const Diagnosis &diagnosis,
                                       const QSet<QString> &sharedNames);

Listing<QueueRow> summariseQueues(const Snapshot &snapshot, const Queues &queues, const QueueTally &jobs);
std::vector<FlavorRow> summariseFlavors(const Snapshot &snapshot, const QueueTally &jobs,
                                        const NodeSpace &space);

} // namespace batchscope
