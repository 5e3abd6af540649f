#include "models/support/storedfile.h"

#include "models/support/files.h"
#include "models/support/limits.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLockFile>
#include <QStandardPaths>

namespace batchscope {

StoredFile::StoredFile(QString path, int version) : m_path(std::move(path)), m_version(version) {}

Result<QJsonObject> StoredFile::read() const
{
    const Result<QByteArray> bytes = readFile(m_path, limits::storedFileBytes);
    if (!bytes)
        return bytes.error().kind == ErrorKind::NotFound ? Result<QJsonObject>() : fail(bytes.error());

    QJsonObject content = QJsonDocument::fromJson(*bytes).object();
    const int version = content.value(u"version").toInt();
    if (version < 1)
        return fail(tr("%1 is damaged. Mend it or move it away; it is left as it is.").arg(m_path));
    if (version > m_version) {
        return fail(tr("%1 has format version %2, which needs a newer Batchscope. It is left as it is.")
                        .arg(m_path, QString::number(version)));
    }
    return content;
}

Result<void> StoredFile::change(const std::function<void(QJsonObject &)> &edit) const
{
    constexpr int lockWaitMs = 3000;
    const QString folder = QFileInfo(m_path).path();
    QLockFile lock(m_path + u".lock"_s);
    if (!QDir().mkpath(folder) || !lock.tryLock(lockWaitMs)) {
        return fail(lock.error() == QLockFile::LockFailedError
                        ? tr("Cannot write %1: another Batchscope is changing it.").arg(m_path)
                        : tr("Cannot write %1: the folder %2 is not writable.").arg(m_path, folder));
    }

    Result<QJsonObject> content = read();
    if (!content)
        return fail(content.error());
    edit(*content);
    content->insert(u"version", m_version);
    return replaceFile(m_path, QJsonDocument(*content).toJson());
}

QString configFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + u"/batchscope"_s;
}

QStringList toStringList(const QJsonValue &array)
{
    QStringList texts;
    for (const auto &item : array.toArray())
        texts.append(item.toString());
    return texts;
}

} // namespace batchscope
