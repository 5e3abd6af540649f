#pragma once

#include "models/credentials/contextstore.h"
#include "models/kubeconfig/kubeconfig.h"

namespace batchscope {

/// A context that the operator can choose: from a kubeconfig, imported, or both.
struct KnownContext {
    QString name;
    std::optional<Context> inFile;
    std::optional<StoredContext> stored;

    const Cluster &cluster() const { return inFile ? inFile->cluster : stored->cluster; }
    QUrl server() const { return cluster().server; }
    /// Why choosing it will fail, as far as is known without the keychain.
    std::optional<Error> problem() const;
    /// Whether it has a secret in a file, and no copy in the keychain.
    bool isWorthImporting() const;
    bool operator==(const KnownContext &) const = default;
};

struct ResolvedContext {
    Context context;
    /// The keychain entry to refresh from `context`, when the secret came from its source file.
    std::optional<QString> copyToRefresh;
};

/// Every context on offer, at one moment.
struct ContextDirectory {
    std::vector<KnownContext> contexts; ///< By name.
    QString currentContext;
    std::vector<Error> problems;
    bool namedFileFailed =
        false; ///< The file given by --kubeconfig cannot be used; its problem is the first.

    static ContextDirectory load(const KubeconfigPaths &paths, const ContextStore &store);

    const KnownContext *find(const QString &name) const;
    /// The context of that name; for an empty name, the current or the only one.
    Result<KnownContext> choose(const QString &name) const;
};

/// Completes a context with its secret, from its file or from the keychain. May block on the keychain.
Result<ResolvedContext> resolveContext(const KnownContext &known, const ContextStore &store);

/// Brings the keychain's copy up to date, if there is one to refresh. Blocks on the keychain.
Result<void> refreshCopy(const ResolvedContext &resolved, const ContextStore &store);

} // namespace batchscope
