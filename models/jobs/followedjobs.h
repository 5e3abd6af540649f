#pragma once

#include "models/jobs/jobindex.h"
#include "models/jobs/kinship.h"

namespace batchscope {

/// What has happened to a snapshot and to its jobs.
struct JobNews {
    Touches touches; ///< If `touches.isEverything`, every job is new and the other fields are empty.
    /// The jobs that were removed or replaced. A changed job has its old version here and its new one in
    /// `fresh`. The old version keeps its records alive, except those of departed pods.
    std::vector<std::shared_ptr<const Job>> outdated;
    QSet<const Job *> fresh;
    QSet<const QueueEntry *> entries; ///< The entries that may belong to a different job than before.
};

/// Keeps a JobIndex in step with a snapshot, by rebuilding only the jobs that changes have touched. A
/// snapshot can have only one FollowedJobs, and must outlive it.
class FollowedJobs
{
public:
    explicit FollowedJobs(Snapshot &snapshot) : m_snapshot(snapshot) {}

    /// Brings the index up to date and returns it. It is valid until the snapshot changes.
    const JobIndex &index();
    /// An index of the present jobs that also includes the deleted objects, as jobs or as parts of jobs.
    std::shared_ptr<const JobIndex> indexWith(RecentlyDeleted deleted);
    /// Judges again, by the present time, whether the pods that have restarted are in a crash loop.
    void reconsiderRestarts();
    /// Brings the index up to date, and tells what has happened since the last call.
    JobNews takeNews();

private:
    /// What every job may depend on, beside the tables.
    struct Circumstances {
        std::vector<Source> sources; ///< Only the fields that say how much of each source is known.
        std::vector<std::pair<std::optional<QuotaRules>, std::optional<Integrations>>> configurations;

        static Circumstances of(const Snapshot &snapshot);
        bool operator==(const Circumstances &) const = default;
    };

    void startOver();
    const Kinship &kinship();
    void renewAround(const std::vector<Kinship::Object> &objects);
    /// The departed pods that the snapshot has begun to remember, or has forgotten, since the last call.
    std::vector<std::shared_ptr<const PodRecord>> takeDepartures();

    Snapshot &m_snapshot;
    Circumstances m_circumstances;
    std::unique_ptr<JobIndex> m_index;
    std::unique_ptr<Kinship> m_kinship; ///< Made when it is first needed. A one-off report never needs it.
    /// Keeps alive the departed pods that jobs point to.
    std::deque<std::shared_ptr<const PodRecord>> m_departed;
    JobNews m_news;
};

} // namespace batchscope
