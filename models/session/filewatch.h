#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace batchscope {

/// Notices when any of some files is written, replaced by a rename, created, deleted or relinked.
class FileWatch : public QObject
{
    Q_OBJECT

public:
    FileWatch();

    void setFiles(const QStringList &files);

signals:
    /// Emitted once for a burst of changes.
    void changed();

private:
    QStringList fingerprints() const;
    void arm();
    void compare();

    QStringList m_files;
    QStringList m_fingerprints;
    QFileSystemWatcher m_watcher;
    QTimer m_settle;
};

} // namespace batchscope
