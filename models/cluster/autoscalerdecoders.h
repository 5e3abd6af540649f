#pragma once

#include "models/cluster/autoscaling.h"
#include "models/cluster/decoders.h"

namespace batchscope {

NodeOrder decodeProvisioningRequest(Decoder &decoder, const JsonValue &object);
NodeOrder decodeNodeClaim(Decoder &decoder, const JsonValue &object);
NodePoolRecord decodeNodePool(Decoder &decoder, const JsonValue &object);
/// From the Cluster Autoscaler's ConfigMap. It gives no groups before release 1.30, which writes prose.
QHash<QString, ScaleUpStatus> decodeNodeGroups(const JsonValue &configMap);

} // namespace batchscope
