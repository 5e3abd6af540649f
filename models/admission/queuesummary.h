#pragma once

#include "models/admission/diagnosis.h"
#include "models/admission/queuerows.h"
#include "models/admission/queues.h"
#include "models/cluster/listing.h"

namespace batchscope {

/// Running totals of the jobs in each queue. It counts every job, whatever the namespace filter, since queues
/// belong to the whole cluster.
struct QueueTally {
    /// Totals of the jobs that wait in one queue.
    struct Backlog {
        std::map<Timestamp, qint64> since; ///< How many began to wait at each time.
        Shortages lacking;
    };

    QHash<QueueId, Backlog> backlogs;
    QHash<QueueId, EntryCounts> gangs; ///< A job counts once, however many gangs it has.
    QuotaUse heldUnplaced;             ///< The quota of admitted jobs whose pods wait for nodes.

    /// Adds a job if `sign` is +1, and removes it if `sign` is -1. Remove a job with the same `examined` that
    /// added it.
    void count(const ExaminedJob &examined, int sign);
};

/// The queue names that more than one scheduler uses.
QSet<QString> sharedQueueNames(const Queues &queues);
/// Empty unless the job holds quota in a known queue, or waits in one.
std::optional<QueuePlace> placeInQueue(const ExaminedJob &examined, const Diagnosis &diagnosis,
                                       const QSet<QString> &sharedNames);

Listing<QueueRow> summariseQueues(const Snapshot &snapshot, const Queues &queues, const QueueTally &jobs);
std::vector<FlavorRow> summariseFlavors(const Snapshot &snapshot, const QueueTally &jobs,
                                        const NodeSpace &space);

} // namespace batchscope
