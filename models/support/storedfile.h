#pragma once

#include "models/support/result.h"

#include <QJsonObject>

#include <functional>

namespace batchscope {

/// A JSON file of ours, with a format version, that several processes may change.
/// One that is damaged or newer than this program is refused and left as it is.
class StoredFile
{
public:
    StoredFile(QString path, int version);

    const QString &path() const { return m_path; }

    /// Empty when the file does not exist yet.
    Result<QJsonObject> read() const;
    /// As UTF-8, whichever way an editor saved it.
    Result<QByteArray> readText() const;
    Result<void> change(const std::function<void(QJsonObject &)> &edit) const;

private:
    QString m_path;
    int m_version;
};

/// $XDG_CONFIG_HOME/batchscope.
QString configFolder();

QStringList toStringList(const QJsonValue &array);

} // namespace batchscope
