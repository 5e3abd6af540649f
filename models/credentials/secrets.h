#pragma once

#include "models/kubeconfig/context.h"

#include <vector>

/// Compares the secrets of two copies of a context, kind by kind.
namespace batchscope {

/// `current`, with whatever secret only `kept` has.
Context keepingSecrets(Context current, const Context &kept);

struct ChangedSecret {
    QString kind; ///< As in "token".
    /// It signs in with this secret alone. Beside a good certificate, a server would overlook a bad token.
    Context trial;
};

/// The secrets in which `updated` differs from `kept`.
std::vector<ChangedSecret> changedSecrets(const Context &kept, const Context &updated);

/// Whether `current` has a new secret that is no successor of `kept`'s: it is another user's, or of a kind
/// that the kept one would outrank at the server.
bool signsInAsAnother(const Context &kept, const Context &current);

/// The kinds of secret that `kept` has and none of `others` does.
QStringList secretsOnlyIn(const Context &kept, const std::vector<Context> &others);

} // namespace batchscope
