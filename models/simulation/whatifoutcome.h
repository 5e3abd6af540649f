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
    bool isScheduled = false;   ///< It needs no admission, and pods that wait now get nodes.
    bool needsNoChange = false; ///< The model has the same happen to it without any change.

    QMap<QString, QString> flavors;         ///< By resource.
    std::optional<qint64> reducedPods;      ///< Set if it is admitted with fewer pods than it asks for.
    std::optional<bool> isPlaced;           ///< Whether all of its pods have a node at the end.
    qint64 podsLeftWaiting = 0;             ///< Zero unless others of its pods get a node.
    QString preemptor;                      ///< As namespace/name. Empty if that is not known.
    std::shared_ptr<const Waiting> waiting; ///< At the end.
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
    SharedRows<JobFate> jobs; ///< Those that change, and then those that only wait. Each part is by name.
    std::vector<QuotaShift> quotas; ///< Those whose nominal amount changes come first.
    QStringList assumptions;
    QStringList commands;     ///< The lines that would make the changes, for a shell.
    bool mayLackJobs = false; ///< Some jobs or queues cannot be read.
};

} // namespace batchscope
