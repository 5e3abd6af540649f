#pragma once

#include "models/moments/changelog.h"
#include "models/moments/story.h"

#include <QVarLengthArray>

namespace batchscope {

/// What one record adds to the moments. Moments are stored in chains: a chain's first record has the whole
/// cluster, and each later record has only what changed.
struct MomentRows {
    Timestamp chain; ///< The time at which the record's chain began, which identifies the chain.
    bool beginsChain = false;
    Timestamp at;
    /// The chain of the previous record. Empty if the cluster was not watched for all the time since then.
    std::optional<Timestamp> continues;
    std::vector<QByteArray> blocks;
    std::vector<StoryUpdate> stories;
};

/// Turns each analysis of a whole cluster into the changes since the last one.
class MomentTracker
{
public:
    /// `followsOn` says that the cluster has been watched since the last call.
    MomentRows take(const Analysis &analysis, Timestamp now, bool followsOn);

    /// Makes the next `take` return the present step of every job, even if it has not changed.
    void retellStories() { m_retellsStories = true; }

private:
    /// What the last round wrote for the job at one index of the analysis' list.
    struct NotedJob {
        std::weak_ptr<const JobRow> row;
        std::optional<qint64> positionStep;
        /// The hashes of the shared figures that the job refers to.
        QVarLengthArray<size_t, 1> sharedFigures;
    };

    bool needsNewChain(Timestamp now) const;
    void noteCluster(const Analysis &analysis);
    void noteJobs(const Analysis &analysis, MomentRows &rows);
    void noteJob(const JobRow &job, NotedJob &noted, const Analysis &analysis, MomentRows &rows);
    void noteFindings(const Analysis &analysis);
    StoredWait store(const Waiting &waiting, const std::optional<QueuePlace> &member, NotedJob &noted);
    StoredReason store(const Reason &reason, const QueueId &queue, NotedJob &noted);

    ChangeLog m_log;
    std::vector<NotedJob> m_jobs;
    std::optional<Timestamp> m_chain;
    Timestamp m_last;
    bool m_retellsStories = false;
    qint64 m_bytesOfFirstRound = 0;
};

} // namespace batchscope
