#pragma once

#include "models/support/storedfile.h"

namespace batchscope {

struct ContextSettings {
    /// Where to look when a role does not reach the whole cluster.
    QStringList namespaces;
    bool importDeclined = false;
};

/// The operator's preferences, in settings.json. Holds no secret.
class Settings
{
public:
    explicit Settings(const QString &folder = configFolder());

    Result<ContextSettings> forContext(const QString &name) const;
    Result<void> setForContext(const QString &name, const ContextSettings &settings) const;

private:
    StoredFile m_file;
};

/// Splits names at commas and spaces, and refuses what cannot be a namespace.
Result<QStringList> parseNamespaces(const QString &text);

} // namespace batchscope
