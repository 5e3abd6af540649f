#pragma once

#include "models/credentials/contextdirectory.h"

/// Decides whether a context signs in as its file says, or as the keychain does.
namespace batchscope {

struct ResolvedContext {
    Context context;
    /// The keychain entry to refresh from `context`, when the secret came from its source file.
    std::optional<QString> copyToRefresh;
    QString warning; ///< Why it does not sign in as its file says.
};

/// Completes a context with its secret. For an imported context, or one of an opened file, the result has no
/// plugin but one that the operator agreed to. May block on the keychain.
Result<ResolvedContext> resolveContext(const KnownContext &known, const ContextStore &store);

/// Brings the keychain's copy up to date, if there is one to refresh. Blocks on the keychain and the server.
Result<void> refreshCopy(const ResolvedContext &resolved, const ContextStore &store);

} // namespace batchscope
