#pragma once

#include "models/support/clock.h"
#include "models/support/result.h"

namespace batchscope {

/// Identifies a file, so that it can be told from another file that later takes its name.
struct FileIdentity {
    quint64 device = 0;
    quint64 inode = 0;

    /// Empty if no file has that name.
    static std::optional<FileIdentity> of(const QString &path);
    bool operator==(const FileIdentity &) const = default;
};

/// A lock between processes, and between threads. It is the kernel's lock on a file, so it is released when
/// its process ends, even if the file remains. The file's folder must exist.
class FileLock
{
public:
    explicit FileLock(QString path) : m_path(std::move(path)) {}
    ~FileLock() { unlock(); }
    Q_DISABLE_COPY_MOVE(FileLock)

    /// Returns true if we hold the lock, and false if someone else does. If our lock file was removed, the
    /// lock is taken again.
    Result<bool> tryLock();
    /// Like `tryLock`, but waits up to `patience` for the holder to release the lock.
    Result<bool> lockWithin(Duration patience);
    void unlock();

    /// Whether we hold the lock, and its file is still in place.
    bool isHeld() const;
    static bool isHeldByAnyone(const QString &path);

    /// Replaces the file's content, which others may read while we hold the lock.
    void leaveNote(const QByteArray &note) const;

private:
    QString m_path;
    int m_descriptor = -1;
};

} // namespace batchscope
