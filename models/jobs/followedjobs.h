#pragma once

#include "models/jobs/jobindex.h"
#include "models/jobs/kinship.h"

namespace batchscope {

/// What has happened to a snapshot and to its jobs.
struct JobNews {
    Touches touches; ///< If they are everything, every job is new, and the rest is empty.
    /// A job that has changed is in both. The old one is kept alive with its records, but not with its
    /// departed pods.
    std::vector<std::shared_ptr<const Job>> outdated;
    QSet<const Job *> fresh;
    QSet<const QueueEntry *> entries; ///< Those that may now belong to another job.
};

/// Keeps a JobIndex in step with a snapshot, by making anew only the jobs that changes have touched. A
/// snapshot can have only one, and must outlive it.
class FollowedJobs
{
public:
    explicit FollowedJobs(Snapshot &snapshot) : m_snapshot(snapshot) {}

    /// It lasts until the snapshot changes.
    const JobIndex &index();
    /// The same, with these too as jobs or as their parts.
    std::shared_ptr<const JobIndex> indexWith(RecentlyDeleted deleted);
    /// Judges again, by the present time, whether the pods that have restarted are in a crash loop.
    void reconsiderRestarts();
    /// Brings the index up to date, and tells what has happened since the last call.
    JobNews takeNews();

private:
    /// What every job may depend on, beside the tables.
    struct Circumstances {
        std::vector<Source> sources; ///< With only what tells how much is known.
        std::vector<std::pair<std::optional<QuotaRules>, std::optional<Integrations>>> configurations;

        static Circumstances of(const Snapshot &snapshot);
        bool operator==(const Circumstances &) const = default;
    };

    void startOver();
    const Kinship &kinship();
    void renewAround(const std::vector<Kinship::Object> &objects);
    /// Those that the snapshot has begun to remember, or has forgotten.
    std::vector<std::shared_ptr<const PodRecord>> takeDepartures();

    Snapshot &m_snapshot;
    Circumstances m_circumstances;
    std::unique_ptr<JobIndex> m_index;
    std::unique_ptr<Kinship> m_kinship; ///< Made when it is first needed, which a report never does.
    std::deque<std::shared_ptr<const PodRecord>> m_departed; ///< Jobs point to these.
    JobNews m_news;
};

} // namespace batchscope
