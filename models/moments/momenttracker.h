#pragma once

#include "models/moments/changelog.h"
#include "models/moments/story.h"

#include <QVarLengthArray>

namespace batchscope {

/// What one record adds to the moments. A chain begins with all of a cluster, and goes on with what changes.
struct MomentRows {
    Timestamp chain; ///< When it began.
    bool beginsChain = false;
    Timestamp at;
    /// The chain of the last record, if the time since then was watched.
    std::optional<Timestamp> continues;
    std::vector<QByteArray> blocks;
    std::vector<StoryUpdate> stories;
};

/// Turns each analysis of a whole cluster into the changes since the last one.
class MomentTracker
{
public:
    /// `followsOn` says that the time since the last call was watched.
    MomentRows take(const Analysis &analysis, Timestamp now, bool followsOn);

    /// The next rows will have the present step of every job.
    void retellStories() { m_retellsStories = true; }

private:
    /// What the last round wrote for the row at one place of the list.
    struct NotedJob {
        std::weak_ptr<const JobRow> row;
        std::optional<qint64> positionStep;
        QVarLengthArray<size_t, 1> sharedFigures; ///< The hashes that their keys are made from.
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
