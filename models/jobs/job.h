#pragma once

#include "models/cluster/queuerecords.h"

#include <QVarLengthArray>

namespace batchscope {

/// A top-level job, with what its children, pods and queues say about it. It points into the snapshot.
struct Job {
    std::shared_ptr<const JobRecord> record;
    JobState state = JobState::Unknown;
    std::optional<bool> managed; ///< Whether the job manager has an entry for it.
    bool isDeleted = false;
    bool hasLivePod = false; ///< One that has not ended.
    /// Its owner is a kind of job that is being read, yet is missing: it has just gone, or is about to come.
    bool lacksOwner = false;
    bool knowsPods = false;
    int activePods = 0; ///< They have not ended, and are not terminating.
    int gpuHolders = 0; ///< Its pods that hold accelerators on a node.
    /// From its own object, or else from its children, its runtime or its entry. Never null in a JobIndex.
    const JobSize *size = nullptr;
    const QString *sizeProblem = nullptr; ///< Why its claims leave its size unknown. Null if they do not.
    std::optional<qint64> gpusHeld;       ///< In the units of `size->gpus`.
    /// Those of them that it shares with another job of its framework, and that a sum counts for that job.
    qint64 gpusOfOthers = 0;
    std::optional<double> cardsHeld;
    QStringList nodes;                        ///< That of each of its pods that has one and has not ended.
    const QString *submitterOfPods = nullptr; ///< Null if none of its pods names one.
    /// The most telling one of each scheduler that has any, in the order in which a job meets them.
    QVarLengthArray<const QueueEntry *, 2> entries;
    /// Of a job that the job manager has admitted in part, the next part that waits.
    const QueueEntry *waitingPart = nullptr;
    std::vector<const PodRecord *> pods;        ///< By name.
    std::vector<const PodRecord *> waitingPods; ///< Those that are not at work.
    /// Its pods that show a sign of a failure, those that were deleted lately included.
    std::vector<const PodRecord *> troubledPods;
    /// One of those, whose container keeps crashing. Null if there is none.
    const PodRecord *crashingPod = nullptr;
    /// That of its own object, unless a child's names a deadline. Null unless one of them has failed.
    const JobVerdict *verdict = nullptr;

    /// Both are null if it has none.
    const QueueEntry *entryAt(Gate gate) const;
    const QueueEntry *waitingEntry() const;
    /// Whether a scheduler that has queues knows of it.
    bool isInQueue() const;
    /// The pods that the entry describes, or else those of the job itself.
    const Demand &demandOf(const QueueEntry &entry) const;
    /// The queue that it asks for.
    QString queue() const;
    MultiKueueRole role() const;
    /// The person who submitted it, by its own object or else by its pods. Empty if none is named.
    QString owner() const
    {
        return record->submitter.isEmpty() && submitterOfPods ? *submitterOfPods : record->submitter;
    }
    /// A job starts when its first pod does. This is its operator's stamp, for a job that has surely run, and
    /// whose pods may never be seen. `wasSeenUnfinished` says whether it was known before it ended.
    std::optional<Timestamp> startWithoutPods(bool wasSeenUnfinished) const;
};

} // namespace batchscope
