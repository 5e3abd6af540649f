#include "models/support/platform/filelock.h"

#include "models/support/background.h"

#include <QDeadlineTimer>
#include <QFile>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

namespace batchscope {

std::optional<FileIdentity> FileIdentity::of(const QString &path)
{
    struct stat status = {};
    if (::stat(QFile::encodeName(path).constData(), &status) != 0)
        return std::nullopt;
    return FileIdentity{status.st_dev, status.st_ino};
}

bool FileLock::isHeld() const
{
    struct stat status = {};
    return m_descriptor >= 0 && ::fstat(m_descriptor, &status) == 0 &&
           FileIdentity::of(m_path) == FileIdentity{status.st_dev, status.st_ino};
}

Result<bool> FileLock::tryLock()
{
    // A holder removes the file as it lets go, so the file that we locked may have lost its name meanwhile.
    constexpr int mostTries = 10;
    for (int tries = 0; tries < mostTries && !isHeld(); ++tries) {
        unlock();
        const int descriptor =
            ::open(QFile::encodeName(m_path).constData(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (descriptor < 0)
            return fail(ErrorKind::Unavailable, qt_error_string(errno));
        if (::flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
            const int cause = errno;
            ::close(descriptor);
            if (cause == EWOULDBLOCK)
                return false;
            return fail(ErrorKind::Unavailable, qt_error_string(cause));
        }
        m_descriptor = descriptor;
    }
    return isHeld();
}

Result<bool> FileLock::lockWithin(Duration patience)
{
    const QDeadlineTimer deadline(patience);
    Result<bool> taken = tryLock();
    while (taken == false && !deadline.hasExpired() && !isShuttingDown()) {
        std::this_thread::sleep_for(10ms);
        taken = tryLock();
    }
    return taken;
}

void FileLock::unlock()
{
    if (isHeld())
        QFile::remove(m_path);
    if (m_descriptor >= 0)
        ::close(m_descriptor);
    m_descriptor = -1;
}

bool FileLock::isHeldByAnyone(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && ::flock(file.handle(), LOCK_SH | LOCK_NB) != 0 &&
           errno == EWOULDBLOCK;
}

void FileLock::leaveNote(const QByteArray &note) const
{
    // Overwrite the last note before truncating, so that a reader never finds the file empty.
    if (::pwrite(m_descriptor, note.constData(), size_t(note.size()), 0) == note.size())
        std::ignore = ::ftruncate(m_descriptor, note.size());
}

} // namespace batchscope
