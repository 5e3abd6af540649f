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

} // namespace batchscope
