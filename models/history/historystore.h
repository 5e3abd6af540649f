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
    bool isReplay = false;     ///< Its events are those of every present object.
    bool mayWriteFile = false;
    Precedence::View view;
    AnalysisPtr analysis;   ///< Of the whole cluster. Null while it is not known.
    bool followsOn = false; ///< The last batch had one too, and the time since then was watched.
};

/// History in memory and on disk. Everything goes into memory for an hour; the file gets what Batchscope
/// charts itself, and what is pinned. Made, used and destroyed on one thread.
class HistoryStore
{
public:
    using InventPast = std::function<std::vector<Observation>(Timestamp)>;

    /// The events behind an invented past that ends at that time, and whose samples are read at that
    /// resolution.
    using InventEvents = std::function<std::vector<ObjectEvent>(const EventQuery &, Timestamp, Duration)>;

    struct Setup {
        std::optional<HistoryOwner> owner; ///< Empty for the demo, whose file is in memory.
        ReadHistoryLimits readLimits;
        Duration interval;
        bool records = false;
        InventPast inventPast; ///< For the demo, whose file holds this up to `startedAt`.
        Timestamp startedAt;
        InventEvents inventEvents;
    };

    struct Written {
        std::vector<ObjectEvent> newJobEvents;
        bool wantsReplay = false; ///< The file lacks what it was not told.
        Source source;
    };

    explicit HistoryStore(Setup setup);

    /// Until this is called, it reads the cluster that the context last recorded, and writes no file.
    /// `clusterId` is empty if it cannot be read. Job events count as new from `startedAt` on.
    Source noteCluster(const QString &clusterId, Timestamp startedAt, Timestamp now);

    Written write(HistoryBatch &batch);
    SeriesSet query(const SeriesQuery &query, TimeRange range, Timestamp now);
    /// The newest first, up to `limits::eventsListed`.
    std::vector<ObjectEvent> events(const EventQuery &query, Timestamp now);

private:
    void moveTo(const Result<HistoryPlace> &place);
    void followCluster();
    /// Returns whether the file is ours, and wants to be told of every present object.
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
    // Whether the file, or else the backlog, has been told of all that existed at some moment and all since.
    bool m_fileKnowsEvents = false;
    bool m_fileKnowsUsage = false;
    MomentTracker m_moments;
    QStringList m_keptMetrics; ///< The pinned ones whose past the file has been given.
    bool m_isWriter = false;
    bool m_hasDroppedBacklog = false; ///< And no replay has been written since.
    int m_intervalsWithoutWriter = 0;
};

} // namespace batchscope
