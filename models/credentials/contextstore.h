#pragma once

#include "models/credentials/keychain.h"
#include "models/kubeconfig/context.h"
#include "models/support/storedfile.h"

#include <vector>

namespace batchscope {

class FileLock;

/// What contexts.json knows of an imported context. Holds no secret.
struct StoredContext {
    QString name;
    QString sourceFile;
    /// The context's name in `sourceFile`. Empty once a later import of the same context has superseded this
    /// entry.
    QString sourceName;
    Cluster cluster;
    /// The fingerprint of the plugin that the operator agreed to. If it is empty, only the keychain entry can
    /// tell whether there is a plugin, and which.
    QString pluginFingerprint;
    QString sourceUser; ///< The name of the context's user in `sourceFile`. Empty if unknown.

    bool cameFrom(const Context &context) const;
    bool operator==(const StoredContext &) const = default;
};

/// Imported contexts: a keychain entry for each, and a list of them in contexts.json.
/// The entry names its own server and CA, so no edit of a file can point its secret elsewhere. A stored
/// secret is replaced only by one that the server has accepted.
///
/// `read`, `add`, `refresh` and `forget` block on the keychain. See Keychain for which threads may call them.
class ContextStore
{
public:
    /// Succeeds if the context's server accepts its credential. It may block.
    using AskServer = std::function<Result<void>(const Context &)>;

    explicit ContextStore(AskServer askServer, const QString &folder = configFolder());

    const QString &indexPath() const { return m_index.path(); }
    ContextStore withKeychain(Keychain keychain) const;

    Result<std::vector<StoredContext>> list() const;

    /// Reads an imported context from the keychain alone, without contexts.json.
    Result<Context> read(const QString &name) const;
    /// Imports the context, and returns the name under which it is stored. That name has a number added if
    /// another context already has the original name.
    Result<QString> add(const Context &context) const;
    /// Updates the stored context with the secrets of `current`. It never removes a secret, and never takes a
    /// new command or another user's secret.
    Result<void> refresh(const QString &name, const Context &current) const;
    Result<void> forget(const QString &name) const;
    /// Writes the fingerprint of the plugin in `kept`, the user from the keychain entry, to contexts.json.
    /// The next check of the plugin then needs no keychain.
    Result<void> notePlugin(const StoredContext &listing, const User &kept) const;

private:
    /// Locks out other threads and processes. Hold the lock across a read and the write that depends on it.
    Result<std::unique_ptr<FileLock>> lock() const;
    Result<void> checkChangedSecrets(const QString &name, const Context &kept, const Context &updated) const;
    Result<void> replace(const QString &name, const Context &kept, const Context &updated) const;
    Result<void> write(const QString &name, const Context &context) const;
    Result<void> setListing(const QString &name, const std::optional<StoredContext> &listing) const;

    StoredFile m_index;
    Keychain m_keychain;
    AskServer m_askServer;
};

} // namespace batchscope
