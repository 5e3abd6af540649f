#pragma once

#include "models/support/result.h"

#include <QJsonObject>

#include <functional>

namespace batchscope {

/// One of our JSON files, with a format version, which several processes may change. A file that is damaged,
/// or has a newer format than this program knows, is refused and left unchanged.
class StoredFile
{
public:
    StoredFile(QString path, int version);

    const QString &path() const { return m_path; }

    /// Empty when the file does not exist yet.
    Result<QJsonObject> read() const;
    /// Returns the file's text as UTF-8, converted if a byte-order mark names another encoding.
    Result<QByteArray> readText() const;
    /// Reads the file, calls `edit` on its content and replaces the file, all under a lock.
    Result<void> change(const std::function<void(QJsonObject &)> &edit) const;

private:
    QString m_path;
    int m_version;
};

/// $XDG_CONFIG_HOME/batchscope.
QString configFolder();

QStringList toStringList(const QJsonValue &array);

} // namespace batchscope
