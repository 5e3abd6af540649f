#include "models/session/settingscache.h"

#include <QFileInfo>

namespace batchscope {

ContextSettings SettingsCache::forContext(const Settings &settings, const QString &name)
{
    const std::scoped_lock lock(m_mutex);
    const QFileInfo file(settings.path());
    const FileVersion version{.identity = FileIdentity::of(settings.path()),
                              .size = file.size(),
                              .modified = toTimestamp(file.lastModified())};
    if (version != m_version) {
        m_version = version;
        m_contexts.clear();
    }
    if (const auto known = m_contexts.constFind(name); known != m_contexts.cend())
        return *known;

    // A file system's clock may tick this slowly, and a second write within one tick would go unnoticed.
    constexpr Duration coarsestTick = 2s;
    const bool isSettled = std::chrono::abs(systemNow() - version.modified) > coarsestTick;
    const Result<ContextSettings> read = settings.forContext(name);
    if (read && version.identity && isSettled)
        m_contexts.insert(name, *read);
    return read.value_or(ContextSettings());
}

} // namespace batchscope
