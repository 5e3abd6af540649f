#include "models/session/filewatch.h"

#include "models/support/clock.h"
#include "models/support/text.h"

#include <QDir>
#include <QFileInfo>

namespace batchscope {

FileWatch::FileWatch()
{
    m_settle.setSingleShot(true);
    m_settle.setInterval(200ms);
    m_settle.callOnTimeout(this, &FileWatch::compare);
    const auto settle = [this] {
        if (!m_settle.isActive())
            m_settle.start();
    };
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, settle);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, settle);
}

void FileWatch::setFiles(const QStringList &files)
{
    if (files == m_files)
        return;
    m_files = files;
    arm();
    m_fingerprints = fingerprints();
}

QStringList FileWatch::fingerprints() const
{
    QStringList prints;
    for (const QString &path : m_files) {
        const QFileInfo file(path);
        prints.append(u"%1 %2 %3"_s.arg(file.size())
                          .arg(file.metadataChangeTime().toMSecsSinceEpoch())
                          .arg(file.canonicalFilePath()));
    }
    return prints;
}

void FileWatch::arm()
{
    // A watch follows the old file through a rename. So watch the folders too, and set all watches again each
    // time.
    QStringList paths;
    for (const QString &path : std::as_const(m_files)) {
        const QFileInfo file(path);
        QString folder = file.absolutePath();
        while (!QFileInfo::exists(folder) && !QDir(folder).isRoot())
            folder = QFileInfo(folder).absolutePath();
        paths.append(folder);
        if (file.isFile())
            paths << file.canonicalFilePath() << file.canonicalPath();
    }
    paths.removeDuplicates();
    if (const QStringList old = m_watcher.files() + m_watcher.directories(); !old.isEmpty())
        m_watcher.removePaths(old);
    if (!paths.isEmpty())
        m_watcher.addPaths(paths);
}

void FileWatch::compare()
{
    arm();
    if (const QStringList prints = fingerprints(); std::exchange(m_fingerprints, prints) != prints)
        emit changed();
}

} // namespace batchscope
