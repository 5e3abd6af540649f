#pragma once

#include "models/support/platform/filelock.h"
#include "models/support/settings.h"

#include <QHash>

#include <mutex>

namespace batchscope {

/// Remembers each context's settings until settings.json changes. Any thread may use it.
class SettingsCache
{
public:
    /// Returns the defaults if the file cannot be read.
    ContextSettings forContext(const Settings &settings, const QString &name);

private:
    struct FileVersion {
        std::optional<FileIdentity> identity;
        qint64 size = 0;
        Timestamp modified;

        bool operator==(const FileVersion &) const = default;
    };

    std::mutex m_mutex;
    FileVersion m_version;
    QHash<QString, ContextSettings> m_contexts;
};

} // namespace batchscope
