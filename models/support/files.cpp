#include "models/support/files.h"

#include "models/support/format.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QSaveFile>

namespace batchscope {

Result<QByteArray> readFile(const QString &path, qsizetype maxBytes)
{
    QFile file(path);
    if (!file.exists())
        return fail(ErrorKind::NotFound, tr("%1 does not exist.").arg(path));
    if (QFileInfo(path).isDir())
        return fail(tr("%1 is a folder, not a file.").arg(path));
    if (!file.open(QIODevice::ReadOnly))
        return fail(tr("Cannot read %1: %2.").arg(path, file.errorString()));

    QByteArray content;
    while (content.size() <= maxBytes) {
        const QByteArray chunk = file.read(qint64(64) * 1024);
        if (file.error() != QFileDevice::NoError)
            return fail(tr("Cannot read %1: %2.").arg(path, file.errorString()));
        if (chunk.isEmpty())
            return content;
        content += chunk;
    }
    return fail(tr("%1 is larger than the limit of %2.").arg(path, formatBytes(double(maxBytes))));
}

Result<void> replaceFile(const QString &path, const QByteArray &content)
{
    const QFileInfo target(path);
    if (!target.dir().exists())
        return fail(tr("Cannot write %1: the folder %2 does not exist.").arg(path, target.path()));
    if (target.exists() && !target.isFile())
        return fail(tr("Cannot write %1: it is a folder or a device, not a file.").arg(path));

    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly))
        return fail(tr("Cannot write %1: %2.").arg(path, file.errorString()));
    // Qt loses the cause of a short write, and commit() overlooks a failure in its own last flush.
    if (file.write(content) != content.size() || !file.flush())
        return fail(tr("Cannot write %1: %2.").arg(path, qt_error_string(errno)));
    if (!file.commit())
        return fail(tr("Cannot write %1: %2.").arg(path, file.errorString()));
    return {};
}

} // namespace batchscope
