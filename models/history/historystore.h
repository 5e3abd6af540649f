#pragma once

#include "models/history/historyfile.h"
#include "models/history/precedence.h"

#include <deque>

namespace batchscope {

/// One interval's worth of history.
struct HistoryBatch {
    HistoryEntry entry;
    QStringList pinnedMetrics;
    bool keepsUnpinned = true; ///< Whether memory takes the scraped metrics that the file does not.
    bool isReplay = false;     ///< The entry has the events of every present object, and not only of changes.
    bool mayWriteFile = false;
    /// How much of the cluster this context can see.
    Precedence::View view;
    AnalysisPtr analysis; ///< The analysis of the whole cluster. Null while there is none.
    /// The previous batch had an analysis too, and the cluster has been watched since then.
    bool followsOn = false;
};

/// History in memory and on disk. Everything goes into memory for an hour; the file gets what Batchscope
/// charts itself, and what is pinned. Made, used and destroyed on one thread.
class HistoryStore
{
public:
    using InventPast = std::function<std::vector<Observation>(Timestamp)>;

    /// Gives the events behind the demo's invented past. It takes the time at which that past ends, and the
    /// resolution at which its samples are read.
    using InventEvents = std::function<std::vector<ObjectEvent>(const EventQuery &, Timestamp, Duration)>;

    struct Setup {
        std::optional<HistoryOwner> owner; ///< Empty for the demo, whose file is in memory.
        ReadHistoryLimits readLimits;
        Duration interval;
        bool records = false;
        /// Only for the demo. It gives the observations that the demo's file holds up to `startedAt`.
        InventPast inventPast;
        Timestamp startedAt;
        InventEvents inventEvents;
    };

    struct Written {
        std::vector<ObjectEvent> newJobEvents;
        bool wantsReplay = false; ///< The file has missed events, and needs a batch with `isReplay`.
        Source source;
    };

    explicit HistoryStore(Setup setup);

    /// Tells the store which cluster the context reaches. Until this is called, the store reads the history
    /// of the cluster that the context last recorded, and writes no file. `clusterId` is empty if it cannot
    /// be read. Job events count as new from `startedAt` on.
    Source noteCluster(const QString &clusterId, Timestamp startedAt, Timestamp now);

    Written write(HistoryBatch &batch);
    SeriesSet query(const SeriesQuery &query, TimeRange range, Timestamp now);
    /// The newest first, up to `limits::eventsListed`.
    std::vector<ObjectEvent> events(const EventQuery &query, Timestamp now);

private:
    void moveTo(const Result<HistoryPlace> &place);
    void followCluster();
    /// Writes the batch to the file if we are its writer. Returns true if we are, and the file still needs a
    /// replay of every present object.
    bool writeFile(HistoryBatch &batch, UsageRows usage);
    void writeBacklog();
    void keepPastOfNewPins(const QStringList &pinned);
    std::vector<ObjectEvent> writeMemory(HistoryEntry &entry);
    void forgetFile();
    Source source(Timestamp now) const;

    Setup m_setup;
    Timestamp m_fileStartsAt;
    Timestamp m_memoryPrunedAt;
    Result<std::unique_ptr<HistoryDatabase>> m_memory;

    std::optional<QString> m_clusterId;
    std::optional<Error> m_placeProblem;
    std::optional<HistoryFile> m_file; ///< Empty while it is not known where history belongs.
    std::optional<Precedence> m_precedence;

    std::deque<HistoryEntry> m_backlog; ///< What the file could not take yet, the oldest first.
    // Whether the file, or else the backlog, has received a full listing and every change since then.
    bool m_fileKnowsEvents = false;
    bool m_fileKnowsUsage = false;
    MomentTracker m_moments;
    QStringList m_keptMetrics; ///< The pinned metrics whose earlier samples have been copied into the file.
    bool m_isWriter = false;
    /// The backlog grew too large and was dropped, and no replay has been written since.
    bool m_hasDroppedBacklog = false;
    int m_intervalsWithoutWriter = 0;
};

} // namespace batchscope
