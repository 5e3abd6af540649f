#pragma once

#include "models/cluster/source.h"
#include "models/history/database.h"
#include "models/kubeconfig/context.h"

#include <QLockFile>

namespace batchscope {

/// $XDG_DATA_HOME/batchscope/history/NAME.sqlite, one for each server and CA.
QString historyPathOf(const Cluster &cluster);
/// What that file knows of the last minutes, whoever writes it. Nothing if it cannot be read.
Trends recordedTrends(const QString &path, double idlePercent, Timestamp now);
/// Without the idle stretches that are shorter than `idleFor`.
Result<UsageRows> recordedUsage(const QString &path, TimeRange range, Duration idleFor);

/// A cluster's history on disk. One process writes it; the others read, and one takes over when that exits.
/// No failure here reaches the live view: it shows in `source`, and the next write tries again.
class HistoryFile
{
public:
    /// An empty path keeps it in memory.
    HistoryFile(QString path, HistoryLimits limits);

    /// Becomes the writer if it can. Returns true when it has just become so, and so lacks what it was not
    /// told.
    bool claim();
    /// Lets another process become the writer.
    void release();
    bool isWritten() const { return m_database != nullptr; }
    void write(const std::vector<ObjectEvent> &events, const std::vector<Observation> &observations,
               Timestamp notBefore, Timestamp now, const UsageRows &usage = {});
    Result<SeriesSet> query(const SeriesQuery &query, TimeRange range, Timestamp now);

    Source source() const;

private:
    void noteFailure(const Error &error);

    QString m_path;
    HistoryLimits m_limits;
    QLockFile m_lock;
    std::unique_ptr<HistoryDatabase> m_database; ///< Only while we are the writer.
    std::optional<Timestamp> m_prunedAt;
    std::optional<Timestamp> m_writtenAt;
    bool m_anotherWrites = false;
    QString m_failure;
    QString m_setAside;
};

} // namespace batchscope
