#pragma once

#include "models/admission/autoscalers.h"
#include "models/admission/podobstacles.h"
#include "models/admission/queuelines.h"
#include "models/admission/queues.h"
#include "models/jobs/jobindex.h"

namespace batchscope {

/// A job, and why it has not started.
struct ExaminedJob {
    const Job *job = nullptr;
    const Waiting *waiting = nullptr; ///< Null for a job that does not wait.
};

/// Follows a job the whole way, from configuration through quota, admission checks and node fit to image
/// pulls, and says where it is stuck. It is valid only while the snapshot is unchanged.
class Diagnosis
{
public:
    Diagnosis(const Snapshot &snapshot, const JobIndex &jobs, Timestamp now);
    /// For a caller that has already built the snapshot's NodeSpace.
    Diagnosis(const Snapshot &snapshot, const JobIndex &jobs, Timestamp now, NodeSpace space);

    /// A diagnosis of the same jobs, with the queues and nodes as a simulation has left them. `inLine` has
    /// all the entries that wait at the end of the simulation.
    Diagnosis after(Queues queues, NodeSpace space, const std::vector<const QueueEntry *> &inLine) const;

    /// Why the job waits. Null if it does not wait, or if its wait has no visible reason.
    std::shared_ptr<const Waiting> examine(const Job &job) const;
    /// The snapshot's forecast of the job's start. Null if there is none, or if `stage` is neither Quota nor
    /// Scheduling.
    std::shared_ptr<const Forecast> forecastOf(const Job &job, Stage stage) const;
    Waiting examineEntry(const Job &job, const QueueEntry &entry) const;
    /// Whether Kubernetes events could explain the job's wait better than its objects do.
    bool needsEvents(const ExaminedJob &examined) const;

    /// The quota that is kept for an admitted gang until its pods have nodes. Empty for any other entry.
    ResourceList promisedTo(const QueueEntry &entry) const;

    const Snapshot &snapshot() const { return m_snapshot; }
    const JobIndex &jobs() const { return m_jobs; }
    Timestamp now() const { return m_now; }
    const Queues &queues() const { return m_queues; }
    QueueLines::Place placeOf(const QueueEntry &entry) const;
    const NodeSpace &space() const { return m_space; }
    Situation situationOf(const Queues::Domain &domain, const QueueTree &tree) const;

private:
    /// What is needed to judge whether a job's FailedCreate events still apply.
    struct Refusals {
        QList<Uid> objects; ///< The job's objects that could not create something.
        qint64 succeededPods = 0;
        std::optional<Timestamp> newestPod;
    };

    void noteLines();
    void notePromises();
    void notePodsOfRefused();
    void notePodsOnLostNodes();
    std::optional<Waiting> findWait(const Job &job) const;

    void addTurn(Waiting &waiting, const QueueEntry &entry) const;
    std::vector<Reason> findMisfits(const Candidate &candidate, const Decision &decision) const;
    std::optional<Waiting> examinePods(const Job &job) const;
    void addAdmittedPods(Waiting &waiting, const Job &job) const;
    Decision decideGangQuota(const Job &job, const std::vector<UnplacedPods> &unplaced) const;
    void addPodsWithoutNode(Waiting &waiting, const Job &job,
                            const std::vector<UnplacedPods> &unplaced) const;
    void addGang(Waiting &waiting, const Job &job, const std::vector<UnplacedPods> &unplaced) const;
    void noteUnreadClaims(Waiting &waiting, const std::vector<UnplacedPods> &unplaced) const;
    void addMissingPods(Waiting &waiting, const Job &job) const;
    std::optional<Reason> findRefusal(const Job &job) const;
    void addProspect(Waiting &waiting, const Job &job) const;
    void noteUnread(Waiting &waiting, const Job &job) const;

    const Snapshot &m_snapshot;
    const JobIndex &m_jobs;
    Timestamp m_now;
    Queues m_queues;
    NodeSpace m_space;
    /// The entries of each queue whose line has not been sorted yet. `placeOf` sorts a line into `m_lines`
    /// when a place in it is first asked for.
    mutable QHash<QueueId, QList<QSet<const QueueEntry *>>> m_unordered;
    mutable QueueLines m_lines;
    Autoscalers m_autoscalers;
    QHash<const Job *, Refusals> m_refused;
    /// The pods of each job that still read as running, although their node is not ready.
    QHash<const Job *, std::vector<const PodRecord *>> m_stranded;
};

/// Why the job manager will never take a job that names one of its queues. Empty if no such reason is known.
std::optional<Reason> whyNeverQueued(const Job &job, const Snapshot &snapshot);

} // namespace batchscope
