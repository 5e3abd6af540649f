#pragma once

#include "models/api/request.h"
#include "models/kubeconfig/context.h"

namespace batchscope {

/// Sends the request with the context's credential, and succeeds if the server answers with success.
/// It blocks, for seconds at most once the credential is there, so call it from the waiting pool.
Result<void> checkAccepted(const Context &context, ApiRequest request);

/// Whether an API server takes the context's credential for a user's. It blocks likewise.
Result<void> checkAcceptedByCluster(const Context &context);

} // namespace batchscope
