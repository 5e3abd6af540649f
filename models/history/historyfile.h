#pragma once

#include "models/cluster/source.h"
#include "models/history/database.h"
#include "models/history/historyplace.h"
#include "models/support/platform/filelock.h"

namespace batchscope {

/// What is written to a history file at one time.
struct HistoryEntry {
    Timestamp now;                          ///< By the server's clock.
    std::optional<Timestamp> surelyReached; ///< Empty until the server has confirmed the time.
    std::vector<ObjectEvent> events;
    std::vector<Observation> observations;
    UsageRows usage;
    Timestamp notBefore; ///< Earlier events are left out.
    AdoptionReading adoption;
    std::optional<MomentRows> moments;
};

/// A cluster's history on disk. One process writes it; the others read, and one takes over when that exits.
/// No failure here reaches the live view: it shows in `source`.
class HistoryFile
{
public:
    enum class Claim {
        Refused, ///< Another process writes it.
        Kept,    ///< It has all that we wrote since the last `New`, unless a write said otherwise.
        New,     ///< It lacks what we wrote before: we have just taken it over, or it was replaced.
    };

    HistoryFile(HistoryPlace place, ReadHistoryLimits readLimits);

    const HistoryPlace &place() const { return m_place; }

    /// Becomes or stays the writer if it can. Call it once in each interval, before `write`.
    Claim claim(Timestamp now);
    /// Lets another process become the writer.
    void release();

    /// All or nothing. It also prunes the file, every ten minutes.
    [[nodiscard]] bool write(const HistoryEntry &entry);
    /// Tells other processes to count history as down, unless we write again by then.
    void promiseWriteBy(Timestamp time) const;

    /// Gives the file the past that only memory has of a metric. It does nothing unless we are the writer.
    [[nodiscard]] bool copyMetric(HistoryDatabase &memory, const QString &name);

    Result<SeriesSet> query(const SeriesQuery &query, TimeRange range, Timestamp now);
    /// None if the file cannot be read.
    std::vector<ObjectEvent> events(const EventQuery &query);

    bool hasWriter() const;
    Source source(Timestamp now) const;

private:
    void open(Timestamp now);
    Result<void> adopt(const QString &stray, Timestamp now);
    void setAside(const QString &path);
    void noteFailure(const Error &error);
    /// Empty if there is no file yet.
    QString pathToRead() const;
    std::optional<Timestamp> brokenPromise(Timestamp now) const;

    HistoryPlace m_place;
    ReadHistoryLimits m_readLimits;
    FileLock m_lock;
    std::unique_ptr<HistoryDatabase> m_database; ///< Only while we are the writer.
    std::optional<FileIdentity> m_opened;
    QStringList m_strays; ///< Those that are still to be taken in.
    bool m_isNew = true;
    std::optional<Timestamp> m_prunedAt;
    std::optional<Timestamp> m_writtenAt;
    QString m_failure;
    QString m_setAside;
};

QString adviceForDamagedHistory();
Source historySource(SourceState state, const QString &detail = {}, const QString &fix = {});

} // namespace batchscope
