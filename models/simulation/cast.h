#pragma once

#include "models/admission/diagnosis.h"

namespace batchscope {

/// What competes for quota or for nodes: one entry of the job manager, or a job that has none.
struct Contender {
    const Job *job = nullptr; ///< Null for an entry of no known job, and for a pod of no job that is drained.
    const QueueEntry *entry = nullptr; ///< The job manager's.
    const QueueEntry *gang = nullptr;  ///< That of a scheduler which gates pods.
    QueueId queue;                     ///< Of the first of those. Both parts are empty if it has neither.
    qint64 priority = 0;               ///< With the job manager.
    qint64 podPriority = 0;
    int rank = 0; ///< The order in which pods get nodes.
    std::vector<const PodRecord *> residents;
    Demand unplaced;                    ///< Its pods that want a node now.
    qint64 underWay = 0;                ///< Its pods that have a node, or have succeeded.
    std::optional<Timestamp> startedAt; ///< Of its present attempt.
    bool wasRefusedNodes = false;       ///< A scheduler has said that its pods cannot be placed.
    bool isNew = false;
    bool bypassesModel = false; ///< Something that is not modelled decides whether its pods get nodes.

    bool waitsForQuota() const { return entry && entry->waitsInLine(); }
    const QString &namespaceName() const;
};

/// How a what-if differs from its snapshot.
struct CastChanges {
    QHash<Uid, qint64> priorities; ///< By job.
    std::vector<Uid> newJobs;      ///< In the order of their creation.
    QSet<QString> drainedNodes;
    QSet<Uid> bypassingJobs; ///< As Contender::bypassesModel says.
};

/// All who take part in a simulation. Their order does not depend on that of the snapshot's tables. It lasts
/// as long as the diagnosis.
class Cast
{
public:
    explicit Cast(const Diagnosis &diagnosis, const CastChanges &changes = {});

    const Diagnosis &diagnosis() const { return m_diagnosis; }
    const Contender &operator[](int index) const { return m_contenders[size_t(index)]; }
    int size() const { return int(m_contenders.size()); }
    /// Those of one job, which has several if the job manager admits it in parts.
    QList<int> partsOf(const Uid &job) const;

    /// Whether the entries of its scheduler can be read in every namespace.
    bool seesRivalsOf(int contender) const;

private:
    const Uid &jobOf(int contender) const { return (*this)[contender].job->record->uid; }
    void addEntries();
    void addOtherJobs();
    void addPods(const CastChanges &changes);
    /// Null for a pod of no contender.
    Contender *contenderOf(const PodRecord &pod, const Job *job);
    /// `pods` are those that want a node, by name.
    void addUnplaced(Contender &contender, const std::vector<const PodRecord *> &pods) const;
    void settleOrder(const CastChanges &changes);

    const Diagnosis &m_diagnosis;
    std::vector<Contender> m_contenders;
    std::vector<int> m_byJob; ///< Those that have a job, in the order of its UID.
    // These two serve only until the order is settled.
    QHash<const Job *, size_t> m_mainParts;
    QHash<Uid, size_t> m_byPod; ///< For the entries that pods own.
};

} // namespace batchscope
