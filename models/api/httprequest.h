#pragma once

#include "models/api/request.h"
#include "models/credentials/execplugin.h"

#include <QNetworkRequest>

namespace batchscope {

/// Refuses an impersonation that cannot be put into headers faithfully.
Result<void> checkImpersonation(const Impersonation &impersonation);

QNetworkRequest toHttpRequest(const ApiRequest &request, const Context &context,
                              const Credential &credential);

} // namespace batchscope
