#pragma once

#include "models/admission/waiting.h"
#include "models/cluster/jobstate.h"
#include "models/cluster/listing.h"
#include "models/simulation/whatifchange.h"

namespace batchscope {

/// What would become of one job.
struct JobFate {
    std::shared_ptr<const JobRecord> record;
    QueueId queue; ///< Both parts are empty for a job in no queue.
    std::optional<qint64> gpus;
    JobState stateNow = JobState::Unknown;
    std::optional<qint64> positionNow;

    bool isNew = false;
    bool isFinished = false; ///< One of the changes ends it.
    bool isAdmitted = false;
    bool isPreempted = false;
    bool isReadmitted = false; ///< It is preempted, and gets quota again.
    bool isDisplaced = false;
    bool isScheduled = false;   ///< Its waiting pods get nodes, without a new admission by the job manager.
    bool needsNoChange = false; ///< The model does the same to the job even without any change.

    /// The flavors that it is admitted in, by resource. Commas separate several.
    QMap<QString, QString> flavors;
    std::optional<qint64> reducedPods; ///< Set if it is admitted with fewer pods than it asks for.
    /// Whether all of its pods have a node at the end. Empty if that is unknown, or the job does not move.
    std::optional<bool> isPlaced;
    /// Its pods that are left without a node. It is 0 unless some others get one.
    qint64 podsLeftWaiting = 0;
    QString preemptor;                      ///< As namespace/name. Empty if that is not known.
    std::shared_ptr<const Waiting> waiting; ///< Why it waits at the end. Null if it does not wait.
    QString owner;

    bool changes() const
    {
        return isNew || isFinished || isAdmitted || isPreempted || isReadmitted || isDisplaced || isScheduled;
    }
};

/// One quota, now and at the end.
struct QuotaShift {
    struct Level {
        std::optional<Quantity> nominal;
        std::optional<Quantity> used; ///< Empty where it is unknown, and for a cohort.

        bool operator==(const Level &) const = default;
    };

    QueueId queue;
    bool isCohort = false;
    QString flavor;
    QString resource;
    Level before;
    Level after;
};

struct WhatIfOutcome {
    std::shared_ptr<const Catalogue> catalogue; ///< Keeps the records' frameworks alive.
    Timestamp at;
    /// The jobs that change, and then the jobs that only wait. Each part is sorted by namespace and name.
    SharedRows<JobFate> jobs;
    std::vector<QuotaShift> quotas; ///< The quotas whose nominal amount changes come first.
    QStringList assumptions;
    QStringList commands;     ///< The kubectl commands that would make the changes, for a shell.
    bool mayLackJobs = false; ///< Some jobs or queues cannot be read.
};

} // namespace batchscope
