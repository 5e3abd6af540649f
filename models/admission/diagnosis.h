#pragma once

#include "models/admission/autoscalers.h"
#include "models/admission/podobstacles.h"
#include "models/admission/queuelines.h"
#include "models/jobs/jobindex.h"

namespace batchscope {

/// A job, and why it has not started.
struct ExaminedJob {
    const Job *job = nullptr;
    const Waiting *waiting = nullptr; ///< Null for a job that does not wait.
};

/// Follows a job the whole way, from configuration through quota, admission checks and node fit to image
/// pulls, and says where it is stuck. It lasts as long as the snapshot is unchanged.
class Diagnosis
{
public:
    Diagnosis(const Snapshot &snapshot, const JobIndex &jobs, Timestamp now);
    /// For a caller that has the snapshot's space already.
    Diagnosis(const Snapshot &snapshot, const JobIndex &jobs, Timestamp now, NodeSpace space);

    /// Of the same jobs, once a simulation has left the queues and nodes so. `inLine` are all the entries
    /// that wait then.
    Diagnosis after(Queues queues, NodeSpace space, const std::vector<const QueueEntry *> &inLine) const;

    /// Null for a job that does not wait, and for one whose wait has no visible reason.
    std::shared_ptr<const Waiting> examine(const Job &job) const;
    /// Null where nothing supports a forecast for a job that waits at that stage.
    std::shared_ptr<const Forecast> forecastOf(const Job &job, Stage stage) const;
    Waiting examineEntry(const Job &job, const QueueEntry &entry) const;
    /// Whether an event could tell more of the job than its objects do.
    bool needsEvents(const ExaminedJob &examined) const;

    /// The quota that is kept for a gang which was let in, until its pods have nodes.
    ResourceList promisedTo(const QueueEntry &entry) const;

    const Snapshot &snapshot() const { return m_snapshot; }
    const JobIndex &jobs() const { return m_jobs; }
    Timestamp now() const { return m_now; }
    const Queues &queues() const { return m_queues; }
    QueueLines::Place placeOf(const QueueEntry &entry) const;
    const NodeSpace &space() const { return m_space; }
    Situation situationOf(const Queues::Domain &domain, const QueueTree &tree) const;

private:
    /// What tells whether a job's refused creations still hold.
    struct Refusals {
        QList<Uid> objects; ///< Those of the job that could not create something.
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
    /// A line is put in order when a place in it is first asked for. Until then its entries are here.
    mutable QHash<QueueId, QList<QSet<const QueueEntry *>>> m_unordered;
    mutable QueueLines m_lines;
    Autoscalers m_autoscalers;
    QHash<const Job *, Refusals> m_refused;
    /// The pods of each job that still read as running, although their node is not ready.
    QHash<const Job *, std::vector<const PodRecord *>> m_stranded;
};

/// Why the job manager will never take a job that names one of its queues, if that is so.
std::optional<Reason> whyNeverQueued(const Job &job, const Snapshot &snapshot);

} // namespace batchscope
