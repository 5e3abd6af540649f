#pragma once

#include "models/credentials/contextdirectory.h"

/// Decides whether a context signs in as its file says, or as the keychain does.
namespace batchscope {

struct ResolvedContext {
    Context context;
    /// The keychain entry to refresh from `context`, when the secret came from its source file.
    std::optional<QString> copyToRefresh;
    QString warning; ///< Why the context does not sign in as its file says. Usually empty.
};

/// Completes a context with its secret. If the context is imported, or comes from a file opened in the
/// window, the result has a plugin only if the operator agreed to it. May block on the keychain.
Result<ResolvedContext> resolveContext(const KnownContext &known, const ContextStore &store);

/// Brings the keychain's copy up to date, if there is one to refresh. Blocks on the keychain and the server.
Result<void> refreshCopy(const ResolvedContext &resolved, const ContextStore &store);

/// Returns the keychain's copy of an imported context, after trying to bring that copy up to date. An
/// exported kubeconfig may be about to replace the file that has the newer credentials. Blocks on the
/// keychain and the server.
Result<Context> readFreshCopy(const KnownContext &known, const ContextStore &store, QStringList &warnings);

} // namespace batchscope
