#pragma once

#include "models/cluster/queuerecords.h"

#include <QVarLengthArray>

namespace batchscope {

/// A top-level job, with what its children, pods and queues say about it. It points into the snapshot.
struct Job {
    /// It refers to the snapshot's own pointer, since a copy for each job is slow.
    const std::shared_ptr<const JobRecord> &record;
    JobState state = JobState::Unknown;
    std::optional<bool> managed; ///< Whether the job manager has an entry for it.
    bool isDeleted = false;
    bool hasLivePod = false; ///< Set only for a job that is made of pods.
    /// Its owner is a kind of job that is being read, yet is missing: it has just gone, or is about to come.
    bool lacksOwner = false;
    std::optional<qint64> gpusAsked;
    std::optional<qint64> gpusHeld;
    /// The most telling one of each scheduler that has any, in the order in which a job meets them.
    QVarLengthArray<const QueueEntry *, 2> entries;
    /// Of its pods that have not started, the one furthest from it.
    const PodRecord *slowestPod = nullptr;
    /// Empty unless every one of its pods that holds an accelerator is idle.
    std::vector<const PodRecord *> idlePods;

    /// Both are null if it has none.
    const QueueEntry *entryAt(Gate gate) const;
    const QueueEntry *waitingEntry() const;
    /// The pods that the entry describes, or else those of the job itself.
    const Demand &demandOf(const QueueEntry &entry) const;
    /// The queue that it asks for.
    QString queue() const;
    MultiKueueRole role() const;
};

} // namespace batchscope
