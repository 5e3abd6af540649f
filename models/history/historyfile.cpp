#include "models/history/historyfile.h"

#include "models/history/precedence.h"
#include "models/support/limits.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFileInfo>
#include <QStandardPaths>

namespace batchscope {

QString historyPathOf(const Cluster &cluster)
{
    const QByteArray identity = cluster.server.toEncoded() + '\n' + cluster.caPem.simplified();
    const QByteArray name = QCryptographicHash::hash(identity, QCryptographicHash::Sha256).toHex().first(24);
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + u"/batchscope/history/"_s +
           QString::fromLatin1(name) + u".sqlite"_s;
}

Trends recordedTrends(const QString &path, double idlePercent, Timestamp now)
{
    if (!QFile::exists(path))
        return {};
    const Result<std::unique_ptr<HistoryDatabase>> database = HistoryDatabase::open(path, true);
    return database ? (*database)->trends(idlePercent, now) : Trends();
}

Result<UsageRows> recordedUsage(const QString &path, TimeRange range, Duration idleFor)
{
    if (!QFile::exists(path))
        return UsageRows();
    Result<UsageRows> rows = HistoryDatabase::open(path, true).and_then([&](const auto &database) {
        return database->usage(range);
    });
    if (rows)
        std::erase_if(rows->idle, [&](const IdleRun &run) {
            return run.stretch.span.to - run.stretch.span.from < idleFor;
        });
    return rows;
}

HistoryFile::HistoryFile(QString path, HistoryLimits limits)
    : m_path(std::move(path)), m_limits(limits), m_lock(m_path + u".lock"_s)
{
}

bool HistoryFile::claim()
{
    if (m_database)
        return false;
    if (!m_path.isEmpty() && !m_lock.isLocked()) {
        const QString folder = QFileInfo(m_path).path();
        if (!QDir(folder).exists() && QDir().mkpath(folder))
            QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        m_anotherWrites = !takeLastingLock(m_lock) && m_lock.error() == QLockFile::LockFailedError;
        if (!m_lock.isLocked()) {
            m_failure =
                m_anotherWrites
                    ? QString()
                    : tr("Cannot write in %1: the disk is full, or the folder is not writable.").arg(folder);
            return false;
        }
    }
    Result<std::unique_ptr<HistoryDatabase>> opened = HistoryDatabase::open(m_path);
    if (opened)
        m_database = std::move(*opened);
    else
        noteFailure(opened.error());
    return opened.has_value();
}

void HistoryFile::release()
{
    if (m_path.isEmpty())
        return;
    m_database.reset();
    m_lock.unlock();
}

void HistoryFile::noteFailure(const Error &error)
{
    m_database.reset();
    m_failure = tr("Cannot write %1: %2.").arg(m_path, error.message);
    if (error.kind != ErrorKind::Invalid)
        return;
    const QString aside = m_path + u".damaged-"_s + QString::number(systemNow().time_since_epoch().count());
    if (!QFile::rename(m_path, aside))
        return;
    for (const auto suffix : {"-wal"_L1, "-shm"_L1})
        QFile::rename(m_path + suffix, aside + suffix);
    m_setAside = aside;
    m_failure.clear();
}

void HistoryFile::write(const std::vector<ObjectEvent> &events, const std::vector<Observation> &observations,
                        Timestamp notBefore, Timestamp now, const UsageRows &usage)
{
    if (!m_database)
        return;
    Result<void> written =
        m_database->write(events, observations, std::max(notBefore, now - m_limits.retention), now, usage)
            .map([](const auto &) {});
    if (written && (!m_prunedAt || std::chrono::abs(now - *m_prunedAt) >= 10min)) {
        m_prunedAt = now;
        written = m_database->prune(m_limits.retention, m_limits.mebibytes * limits::mebibyte, now);
    }
    if (!written) {
        noteFailure(written.error());
        return;
    }
    m_failure.clear();
    m_writtenAt = now;
}

Result<SeriesSet> HistoryFile::query(const SeriesQuery &query, TimeRange range, Timestamp now)
{
    if (m_database) {
        Result<SeriesSet> set = m_database->query(query, range, now);
        if (!set && set.error().kind == ErrorKind::Invalid)
            noteFailure(set.error());
        return set;
    }
    if (!QFile::exists(m_path))
        return SeriesSet{TimeGrid::covering(range, 0s)};
    // Opened anew each time, since the writer may have set the file aside.
    return HistoryDatabase::open(m_path, true).and_then([&](const auto &database) {
        return database->query(query, range, now);
    });
}

Source HistoryFile::source() const
{
    Source source{.name = sources::history,
                  .purpose = tr("Charts over time"),
                  .state = SourceState::Ok,
                  .readAt = m_writtenAt};
    if (!m_failure.isEmpty()) {
        source.state = SourceState::Unavailable;
        source.detail = tr("%1 The live view goes on, with the last hour in memory.").arg(m_failure);
        source.fix = tr("Free some space, or mend the file's permissions. Recording resumes by itself.");
    } else if (!m_setAside.isEmpty()) {
        source.state = SourceState::Partial;
        source.detail =
            tr("The file was damaged, and is set aside as %1. A new one was started.").arg(m_setAside);
        source.fix = tr("The .recover command of sqlite3 may save some of it.");
    } else if (m_path.isEmpty()) {
        source.detail = tr("Kept in memory.");
    } else {
        source.detail =
            (m_anotherWrites ? tr("Another Batchscope records it in %1.") : tr("Kept in %1.")).arg(m_path);
    }
    return source;
}

} // namespace batchscope
