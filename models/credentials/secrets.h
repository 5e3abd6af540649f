#pragma once

#include "models/kubeconfig/context.h"

#include <vector>

/// Compares the secrets of two copies of a context, kind by kind.
namespace batchscope {

/// Returns `current`, with each kind of secret that it lacks filled in from `kept`.
Context keepingSecrets(Context current, const Context &kept);

struct ChangedSecret {
    QString kind; ///< As in "token".
    /// A context for testing the secret. A token, password or key is its only credential, because a server
    /// would overlook a bad token beside a good certificate.
    Context trial;
};

/// The secrets in which `updated` differs from `kept`.
std::vector<ChangedSecret> changedSecrets(const Context &kept, const Context &updated);

/// Whether `current` has a new secret that is not just a rotation of the secret in `kept`. That is so if it
/// is another user's, or if the server would prefer the kind that `kept` has, as it prefers a certificate to
/// a token.
bool signsInAsAnother(const Context &kept, const Context &current);

/// The kinds of secret that `kept` has and none of `others` does.
QStringList secretsOnlyIn(const Context &kept, const std::vector<Context> &others);

} // namespace batchscope
