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

/// A cluster's history on disk. One process writes the file. The others read it, and one of them takes over
/// when the writer exits. A failure here does not disturb the live view, and is reported by `source`.
class HistoryFile
{
public:
    enum class Claim {
        Refused, ///< Another process writes the file.
        Kept, ///< The file has all that we wrote since the last `New`, apart from writes that returned false.
        New,  ///< The file lacks what we wrote before: we have just taken it over, or it was replaced.
    };

    HistoryFile(HistoryPlace place, ReadHistoryLimits readLimits);

    const HistoryPlace &place() const { return m_place; }

    /// Becomes or stays the writer if it can. Call it once in each interval, before `write`.
    Claim claim(Timestamp now);
    /// Lets another process become the writer.
    void release();

    /// Writes the entry in one transaction, and returns whether that succeeded. It also prunes the file every
    /// ten minutes.
    [[nodiscard]] bool write(const HistoryEntry &entry);
    /// Tells other processes to report history as down unless we write again by `time`.
    void promiseWriteBy(Timestamp time) const;

    /// Copies a metric's samples from the database in memory into the file. Returns false if that fails, or
    /// if we are not the writer.
    [[nodiscard]] bool copyMetric(HistoryDatabase &memory, const QString &name);

    Result<SeriesSet> query(const SeriesQuery &query, TimeRange range, Timestamp now);
    /// Empty if the file cannot be read.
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
    QStringList m_strays; ///< The files of `HistoryPlace::strays` that are still to be merged in.
    bool m_isNew = true;
    std::optional<Timestamp> m_prunedAt;
    std::optional<Timestamp> m_writtenAt;
    QString m_failure;
    QString m_setAside;
};

QString adviceForDamagedHistory();
Source historySource(SourceState state, const QString &detail = {}, const QString &fix = {});

} // namespace batchscope
