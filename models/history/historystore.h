#pragma once

#include "models/cluster/source.h"
#include "models/history/database.h"
#include "models/history/historyfile.h"
#include "models/history/objectevent.h"
#include "models/history/precedence.h"
#include "models/history/usagerows.h"
#include "models/support/clock.h"
#include "models/support/settings.h"

namespace batchscope {

/// One interval's worth of history.
struct HistoryBatch {
    Timestamp now;
    std::vector<ObjectEvent> events;
    std::vector<Observation> observations;
    UsageRows usage;
    QList<SeriesQuery> pins;
    bool isReplay = false; ///< Its events are those of every present object.
    bool mayWriteFile = false;
    Precedence::View view;
};

/// History in memory and on disk. Everything goes into memory for an hour; the file gets what Batchscope
/// charts itself, and what is pinned. Made, used and destroyed on one thread.
class HistoryStore
{
public:
    using InventPast = std::function<std::vector<Observation>(Timestamp)>;

    struct Written {
        std::vector<ObjectEvent> newJobEvents;
        bool wantsReplay = false; ///< It has taken over the file, which lacks what it was not told.
        Source source;
    };

    /// With `inventPast`, for the demo, the file holds that up to `startedAt`.
    HistoryStore(const QString &path, HistoryLimits limits, InventPast inventPast, Timestamp startedAt);

    Written write(HistoryBatch &batch);
    SeriesSet query(const SeriesQuery &query, TimeRange range, Timestamp now);

private:
    InventPast m_inventPast;
    Timestamp m_fileStartsAt;
    Timestamp m_startedAt;
    Timestamp m_memoryPrunedAt;
    bool m_fileKnowsUsage = false;
    Result<std::unique_ptr<HistoryDatabase>> m_memory;
    HistoryFile m_file;
    Precedence m_precedence;
};

} // namespace batchscope
