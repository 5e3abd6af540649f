#pragma once

#include "models/moments/changelog.h"
#include "models/moments/story.h"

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
    bool needsNewChain(Timestamp now) const;
    void noteCluster(const Analysis &analysis);
    void noteJobs(const Analysis &analysis, MomentRows &rows);
    void noteFindings(const Analysis &analysis);
    StoredWait store(const Waiting &waiting, const std::optional<QueuePlace> &member);
    StoredReason store(const Reason &reason, const QueueId &queue);

    ChangeLog m_log;
    std::optional<Timestamp> m_chain;
    Timestamp m_last;
    bool m_retellsStories = false;
    qint64 m_bytesOfFirstRound = 0;
};

} // namespace batchscope
