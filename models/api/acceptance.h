#pragma once

#include "models/api/request.h"
#include "models/kubeconfig/context.h"

namespace batchscope {

/// Sends the request with the context's credential, and succeeds if the server answers with success. It
/// blocks while the credential is obtained and the server answers, so call it from `waitingPool`.
Result<void> checkAccepted(const Context &context, ApiRequest request);

/// Succeeds if the API server accepts the context's credential as a signed-in user's. It blocks as
/// `checkAccepted` does.
Result<void> checkAcceptedByCluster(const Context &context);

} // namespace batchscope
