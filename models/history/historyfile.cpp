#include "models/history/historyfile.h"

#include "models/support/files.h"
#include "models/support/format.h"
#include "models/support/limits.h"

#include <QDir>
#include <QFileInfo>

namespace batchscope {
namespace {

constexpr std::array companionSuffixes{"-wal"_L1, "-shm"_L1};

void removeCompanionsOf(const QString &path)
{
    for (const auto suffix : companionSuffixes)
        QFile::remove(path + suffix);
}

} // namespace

HistoryFile::HistoryFile(HistoryPlace place, ReadHistoryLimits readLimits)
    : m_place(std::move(place)), m_readLimits(std::move(readLimits)), m_lock(m_place.lockPath())
{
}

HistoryFile::Claim HistoryFile::claim(Timestamp now)
{
    if (!m_place.path.isEmpty()) {
        // Let go of a file that was deleted or replaced, as when someone clears the folder. What is written
        // to a deleted file is lost.
        if (m_database && (!m_lock.isHeld() || FileIdentity::of(m_place.path) != m_opened))
            release();
        makeFolderFor(m_place.path);
        const bool wasHeld = m_lock.isHeld();
        const Result<bool> locked = m_lock.tryLock();
        if (locked == false) {
            release();
            m_failure.clear();
            return Claim::Refused;
        }
        if (!locked) {
            noteFailure(locked.error());
        } else if (!wasHeld) {
            // Taking in other files, and the first record of a large cluster, may last a while.
            promiseWriteBy(now + 1min);
            m_strays = m_place.strays();
        }
    }
    if (m_place.path.isEmpty() || m_lock.isHeld())
        open(now);
    return std::exchange(m_isNew, false) ? Claim::New : Claim::Kept;
}

void HistoryFile::open(Timestamp now)
{
    for (const QString &stray : QStringList(m_strays)) {
        const Result<void> adopted = adopt(stray, now);
        if (!adopted && adopted.error().kind == ErrorKind::Invalid)
            setAside(stray);
        if (!QFile::exists(stray))
            m_strays.removeOne(stray);
    }
    if (m_database)
        return;
    Result<std::unique_ptr<HistoryDatabase>> opened = HistoryDatabase::open(m_place.path);
    if (!opened) {
        noteFailure(opened.error());
        return;
    }
    m_database = std::move(*opened);
    m_opened = FileIdentity::of(m_place.path);
}

Result<void> HistoryFile::adopt(const QString &stray, Timestamp now)
{
    FileLock lock(stray + u".lock"_s);
    if (lock.tryLock() != true || !QFile::exists(stray))
        return fail(ErrorKind::Unavailable, tr("another program has it"));
    const auto unlessDamaged = [](const Error &error) {
        return Error{ErrorKind::Unavailable, error.message};
    };
    Result<void> outcome =
        HistoryDatabase::open(stray).and_then([&](const auto &other) { return other->seal(now); });
    if (outcome)
        outcome = rememberAddress(stray, m_place.clusterId).map_error(unlessDamaged);
    if (!outcome)
        return outcome;

    if (QFile::exists(m_place.path)) {
        // Which of the two files is damaged cannot be told from here, so neither is set aside.
        outcome = HistoryDatabase::open(m_place.path)
                      .and_then([&](const auto &ours) { return ours->merge(stray, now); })
                      .map_error(unlessDamaged);
        if (!outcome)
            return outcome;
        QFile::remove(stray);
    } else {
        // Remove any write-ahead log that a deleted file left behind. SQLite would replay it into the renamed
        // file.
        removeCompanionsOf(m_place.path);
        QFile::rename(stray, m_place.path);
    }
    removeCompanionsOf(stray);
    m_isNew = true;
    return {};
}

void HistoryFile::release()
{
    if (m_place.path.isEmpty())
        return;
    m_database.reset();
    m_lock.unlock();
    m_isNew = true;
}

void HistoryFile::setAside(const QString &path)
{
    const QString aside = path + u".damaged-"_s + QString::number(systemNow().time_since_epoch().count());
    if (!QFile::rename(path, aside))
        return;
    for (const auto suffix : companionSuffixes)
        QFile::rename(path + suffix, aside + suffix);
    m_setAside = aside;
}

void HistoryFile::noteFailure(const Error &error)
{
    m_failure = tr("Cannot write %1: %2.").arg(m_place.path, error.message);
    if (error.kind != ErrorKind::Invalid)
        return;
    m_database.reset();
    setAside(m_place.path);
    m_isNew = !QFile::exists(m_place.path);
}

bool HistoryFile::write(const HistoryEntry &entry)
{
    if (!m_database)
        return false;
    const std::optional<HistoryLimits> limits = m_readLimits();
    HistoryDatabase::Pruning pruning{.surelyReached = entry.surelyReached};
    Timestamp notBefore = entry.notBefore;
    if (limits) {
        pruning.retention = limits->retention;
        pruning.maxBytes = limits->mebibytes * limits::mebibyte;
    }
    if (limits && entry.surelyReached)
        notBefore = std::max(notBefore, *entry.surelyReached - limits->retention);

    const bool isPruningDue = !m_prunedAt || std::chrono::abs(entry.now - *m_prunedAt) >= 10min;
    Result<void> written =
        isPruningDue && entry.surelyReached ? m_database->mendHorizon(entry.now) : Result<void>();
    if (written)
        written = m_database
                      ->write(entry.events, entry.observations, notBefore, entry.now, entry.usage,
                              entry.adoption, entry.moments)
                      .map([](const auto &) {});
    if (!written) {
        noteFailure(written.error());
        return false;
    }
    m_failure.clear();
    m_writtenAt = entry.now;
    if (!isPruningDue)
        return true;
    if (const Result<void> pruned = m_database->prune(pruning, entry.now); pruned)
        m_prunedAt = entry.now;
    else
        noteFailure(pruned.error());
    return true;
}

void HistoryFile::promiseWriteBy(Timestamp time) const
{
    if (m_lock.isHeld())
        m_lock.leaveNote(toRfc3339(time).toLatin1());
}

std::optional<Timestamp> HistoryFile::brokenPromise(Timestamp now) const
{
    const std::optional<Timestamp> due =
        parseRfc3339(viewOf(readFile(m_place.lockPath(), 100).value_or(QByteArray())));
    // Two processes know the server's time only to a second or two.
    return due && now > *due + 3s ? due : std::nullopt;
}

Result<SeriesSet> HistoryFile::query(const SeriesQuery &query, TimeRange range, Timestamp now)
{
    if (m_database) {
        Result<SeriesSet> set = m_database->query(query, range, now);
        if (!set && set.error().kind == ErrorKind::Invalid)
            noteFailure(set.error());
        return set;
    }
    const QString path = pathToRead();
    if (path.isEmpty())
        return SeriesSet{TimeGrid::covering(range, 0s)};
    // Opened anew each time, since the writer may have set the file aside.
    return HistoryDatabase::open(path, true).and_then([&](const auto &database) {
        return database->query(query, range, now);
    });
}

bool HistoryFile::copyMetric(HistoryDatabase &memory, const QString &name)
{
    return m_database && m_database->copyMetric(memory, name);
}

std::vector<ObjectEvent> HistoryFile::events(const EventQuery &query)
{
    if (m_database)
        return m_database->events(query).value_or(std::vector<ObjectEvent>());
    const QString path = pathToRead();
    if (path.isEmpty())
        return {};
    return HistoryDatabase::open(path, true)
        .and_then([&](const auto &database) { return database->events(query); })
        .value_or(std::vector<ObjectEvent>());
}

QString HistoryFile::pathToRead() const
{
    return QFile::exists(m_place.path) ? m_place.path : m_place.strays().value(0);
}

bool HistoryFile::hasWriter() const
{
    return m_place.path.isEmpty() || FileLock::isHeldByAnyone(m_place.lockPath());
}

Source HistoryFile::source(Timestamp now) const
{
    Source source = historySource(SourceState::Ok, tr("Kept in memory."));
    if (m_place.path.isEmpty())
        return source;
    if (!m_failure.isEmpty())
        return historySource(
            SourceState::Unavailable,
            tr("%1 The live view goes on, with the last hour in memory.").arg(m_failure),
            tr("Free some space, or mend the file's permissions. Recording resumes by itself."));

    const QString path = pathToRead();
    const bool anotherWrites = !m_lock.isHeld() && hasWriter();
    if (const std::optional<Timestamp> due = anotherWrites ? brokenPromise(now) : std::nullopt)
        return historySource(
            SourceState::Unavailable,
            tr("Nothing is being recorded. Another Batchscope holds %1, and should have written it by %2.")
                .arg(m_place.path, formatTime(*due)),
            tr("See whether that one is suspended or has a full disk. Once it ends, a running window or "
               "serve takes over."));
    if (!m_database && !path.isEmpty()) {
        if (const auto opened = HistoryDatabase::open(path, true); !opened)
            return historySource(SourceState::Unavailable,
                                 tr("Cannot read %1: %2.").arg(path, opened.error().message),
                                 opened.error().kind == ErrorKind::Invalid
                                     ? adviceForDamagedHistory()
                                     : tr("Mend that, and check the file's permissions."));
    }
    if (!m_setAside.isEmpty())
        return historySource(
            SourceState::Partial,
            tr("The file was damaged, and is set aside as %1. A new one was started.").arg(m_setAside),
            tr("The .recover command of sqlite3 may save some of it."));
    // Allow a tenth more than the limit, since the file grows a little between two prunings.
    const auto bytes = double(QFileInfo(path).size());
    if (const std::optional<HistoryLimits> limits = m_readLimits();
        limits && bytes > 1.1 * double(limits->mebibytes * limits::mebibyte))
        return historySource(
            SourceState::Partial,
            tr("%1 takes %2, and its limit is %3. Charts over time and past moments are thinned to meet it, "
               "and jobs and their GPU-hours never are.")
                .arg(path, formatBytes(bytes), formatBytes(double(limits->mebibytes * limits::mebibyte))),
            tr("Raise the size of history in the preferences, or lower its days."));

    source.readAt = m_writtenAt;
    source.detail = (anotherWrites ? tr("Another Batchscope records it in %1.") : tr("Kept in %1."))
                        .arg(path.isEmpty() ? m_place.path : path);
    const QFileInfo file(m_place.path);
    if (const QStringList aside = file.dir().entryList({file.fileName() + u".damaged-*[0-9]"_s}, QDir::Files);
        !aside.isEmpty())
        source.detail += tr(" An earlier file was damaged, and lies beside it as %1.").arg(aside.last());
    return source;
}

QString adviceForDamagedHistory()
{
    return tr(
        "Move the file away, and a new one is begun. The .recover command of sqlite3 may save some of it.");
}

Source historySource(SourceState state, const QString &detail, const QString &fix)
{
    return {sources::history, tr("Charts over time, and usage"), state, detail, fix};
}

} // namespace batchscope
