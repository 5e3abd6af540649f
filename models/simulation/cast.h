#pragma once

#include "models/admission/diagnosis.h"

namespace batchscope {

/// What competes for quota or for nodes: one entry of the job manager, or a job that has none.
struct Contender {
    const Job *job = nullptr; ///< Null for an entry of no known job, and for a pod of no job that is drained.
    const QueueEntry *entry = nullptr; ///< The job manager's entry. Null if there is none.
    const QueueEntry *gang = nullptr;  ///< The entry of a scheduler that gates pods. Null if there is none.
    QueueId queue;       ///< The queue of `entry`, or else of `gang`. Both parts are empty if both are null.
    qint64 priority = 0; ///< Its priority in the job manager's queue.
    qint64 podPriority = 0;
    int rank = 0; ///< Its place in the order in which contenders get nodes, from 0.
    std::vector<const PodRecord *> residents;
    Demand unplaced;                    ///< Its pods that want a node now.
    qint64 underWay = 0;                ///< Its pods that have a node, or have succeeded.
    std::optional<Timestamp> startedAt; ///< When the first pod of its present attempt started.
    bool wasRefusedNodes = false;       ///< A scheduler has said that its pods cannot be placed.
    bool isNew = false;
    bool bypassesModel = false; ///< Something that is not modelled decides whether its pods get nodes.

    bool waitsForQuota() const { return entry && entry->waitsInLine(); }
    const QString &namespaceName() const;
};

/// How a what-if differs from its snapshot.
struct CastChanges {
    QHash<Uid, qint64> priorities; ///< New priorities, by the UID of the job.
    std::vector<Uid> newJobs;      ///< In the order of their creation.
    QSet<QString> drainedNodes;
    QSet<Uid> bypassingJobs; ///< The jobs for which `Contender::bypassesModel` is set.
};

/// All the contenders of a simulation, which the other classes name by their index here. Their order does not
/// depend on that of the snapshot's tables. The diagnosis must outlive the cast.
class Cast
{
public:
    explicit Cast(const Diagnosis &diagnosis, const CastChanges &changes = {});

    const Diagnosis &diagnosis() const { return m_diagnosis; }
    const Contender &operator[](int index) const { return m_contenders[size_t(index)]; }
    int size() const { return int(m_contenders.size()); }
    /// The contenders of one job. There are several if the job manager admits the job in parts.
    QList<int> partsOf(const Uid &job) const;

    /// Whether the entries of the contender's scheduler can be read in every namespace.
    bool seesRivalsOf(int contender) const;

private:
    const Uid &jobOf(int contender) const { return (*this)[contender].job->record->uid; }
    void addEntries();
    void addOtherJobs();
    void addPods(const CastChanges &changes);
    /// Null if the pod belongs to no contender.
    Contender *contenderOf(const PodRecord &pod, const Job *job);
    /// Fills in the contender's pod priority and `unplaced`. `pods` are its pods that want a node, sorted by
    /// name.
    void addUnplaced(Contender &contender, const std::vector<const PodRecord *> &pods) const;
    void settleOrder(const CastChanges &changes);

    const Diagnosis &m_diagnosis;
    std::vector<Contender> m_contenders;
    std::vector<int> m_byJob; ///< The contenders that have a job, sorted by the job's UID.
    // These two hold indices into `m_contenders`. `settleOrder` clears them, since it reorders that list.
    QHash<const Job *, size_t> m_mainParts;
    QHash<Uid, size_t> m_byPod; ///< By the UID of a pod that owns an entry.
};

} // namespace batchscope
