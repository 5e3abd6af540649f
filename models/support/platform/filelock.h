#pragma once

#include "models/support/clock.h"
#include "models/support/result.h"

namespace batchscope {

/// Tells a file from another that later takes its name.
struct FileIdentity {
    quint64 device = 0;
    quint64 inode = 0;

    /// Empty if no file has that name.
    static std::optional<FileIdentity> of(const QString &path);
    bool operator==(const FileIdentity &) const = default;
};

/// A lock between processes, and between threads. The kernel holds it, so it ends with its process, whatever
/// its file says. The file's folder must exist.
class FileLock
{
public:
    explicit FileLock(QString path) : m_path(std::move(path)) {}
    ~FileLock() { unlock(); }
    Q_DISABLE_COPY_MOVE(FileLock)

    /// True if we hold it now, and false if another does. A lock whose file was removed is taken anew.
    Result<bool> tryLock();
    /// The same, after waiting that long for the other to let go.
    Result<bool> lockWithin(Duration patience);
    void unlock();

    /// Whether we hold it, and its file is still in place.
    bool isHeld() const;
    static bool isHeldByAnyone(const QString &path);

    /// Replaces the file's content, which others may read while we hold the lock.
    void leaveNote(const QByteArray &note) const;

private:
    QString m_path;
    int m_descriptor = -1;
};

} // namespace batchscope
