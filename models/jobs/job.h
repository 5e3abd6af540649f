#pragma once

#include "models/cluster/queuerecords.h"

#include <QVarLengthArray>

namespace batchscope {

/// A top-level job, with what its children, pods and queues say about it. It points into the snapshot.
struct Job {
    std::shared_ptr<const JobRecord> record;
    JobState state = JobState::Unknown;
    /// Whether the job manager has an entry for the job. Empty if that is not known.
    std::optional<bool> managed;
    bool isDeleted = false;
    bool hasLivePod = false; ///< Some pod of the job has not ended.
    /// The job's owner is of a kind that is being read, yet is missing. The owner has just gone, or is about
    /// to arrive.
    bool lacksOwner = false;
    bool knowsPods = false;
    int activePods = 0; ///< Pods that have not ended, and are not terminating.
    int gpuHolders = 0; ///< Pods that hold accelerators on a node.
    /// From the job's own object, or else from its children, its runtime or its entry. Never null in a
    /// JobIndex.
    const JobSize *size = nullptr;
    /// Why claims or fractions of cards leave part of the size unknown. Null if they do not.
    const QString *sizeProblem = nullptr;
    std::optional<qint64> gpusHeld; ///< In the units of `size->gpus`.
    /// The part of `gpusHeld` that is shared with another job of the same framework. A sum counts those GPUs
    /// for the other job.
    qint64 gpusOfOthers = 0;
    std::optional<double> cardsHeld;
    QStringList nodes;                        ///< The node of each resident pod, so a name may repeat.
    const QString *submitterOfPods = nullptr; ///< Null if none of its pods names one.
    /// For each scheduler that has entries for the job, the entry that says most about it. They are in the
    /// order in which a job meets the schedulers.
    QVarLengthArray<const QueueEntry *, 2> entries;
    /// The next entry that waits, if the job manager has admitted only a part of the job. Null otherwise.
    const QueueEntry *waitingPart = nullptr;
    std::vector<const PodRecord *> pods; ///< Sorted by name.
    /// The active pods that have not started, or have a container that cannot run.
    std::vector<const PodRecord *> waitingPods;
    /// The pods that show a sign of a failure, including those that were deleted recently.
    std::vector<const PodRecord *> troubledPods;
    /// A pod with a container that keeps crashing. Null if there is none.
    const PodRecord *crashingPod = nullptr;
    /// The verdict of the job's own object, unless a child's verdict names a deadline. Null if there is
    /// neither.
    const JobVerdict *verdict = nullptr;

    /// The entry of the scheduler with that gate. Null if the job has none.
    const QueueEntry *entryAt(Gate gate) const;
    /// The entry that waits for admission. Null if the job has none.
    const QueueEntry *waitingEntry() const;
    /// Whether the job has an entry of a scheduler that has queues.
    bool isInQueue() const;
    /// The pods that the entry describes, or else those of the job itself.
    const Demand &demandOf(const QueueEntry &entry) const;
    /// The queue that the job asks for.
    QString queue() const;
    MultiKueueRole role() const;
    /// The person who submitted the job, as its own object or else its pods name them. Empty if neither does.
    QString owner() const
    {
        return record->submitter.isEmpty() && submitterOfPods ? *submitterOfPods : record->submitter;
    }
    /// The start that the operator recorded, for a job that has surely run but whose pods may never be seen.
    /// Empty for any other job, which starts when its first pod does. `wasSeenUnfinished` says whether the
    /// job was known before it ended.
    std::optional<Timestamp> startWithoutPods(bool wasSeenUnfinished) const;
};

} // namespace batchscope
