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
    QString sourceName; ///< Its name in that file. Empty once a later import stands for that context.
    Cluster cluster;
    /// Of the plugin that the operator agreed to. Where it is empty, only the keychain's entry can tell.
    QString pluginFingerprint;
    QString sourceUser; ///< The name of its user in that file, where that is known.

    bool cameFrom(const Context &context) const;
    bool operator==(const StoredContext &) const = default;
};

/// Imported contexts: a keychain entry for each, and a list of them in contexts.json.
/// The entry names its own server and CA, so no edit of a file can point its secret elsewhere. A stored
/// secret is replaced only by one that the server has accepted.
///
/// All but `list` block on the keychain; see Keychain for which threads may do that.
class ContextStore
{
public:
    /// Succeeds if the context's server accepts its credential. It may block.
    using AskServer = std::function<Result<void>(const Context &)>;

    explicit ContextStore(AskServer askServer, const QString &folder = configFolder());

    const QString &indexPath() const { return m_index.path(); }
    ContextStore withKeychain(Keychain keychain) const;

    Result<std::vector<StoredContext>> list() const;

    /// From the keychain alone.
    Result<Context> read(const QString &name) const;
    /// Returns the name it is kept under, which differs when another context has its own.
    Result<QString> add(const Context &context) const;
    /// Takes over the secrets that `current` has. Removes none, and takes over no new command or other user.
    Result<void> refresh(const QString &name, const Context &current) const;
    Result<void> forget(const QString &name) const;
    /// Lists the plugin that the keychain's entry was seen to have, so that the next check needs no keychain.
    Result<void> notePlugin(const StoredContext &listing, const User &kept) const;

private:
    /// It is held across a read and the write that depends on it, against other threads and processes.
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
