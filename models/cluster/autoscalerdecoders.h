#pragma once

#include "models/cluster/autoscaling.h"
#include "models/cluster/decoders.h"

namespace batchscope {

NodeOrder decodeProvisioningRequest(Decoder &decoder, const JsonValue &object);
NodeOrder decodeNodeClaim(Decoder &decoder, const JsonValue &object);
NodePoolRecord decodeNodePool(Decoder &decoder, const JsonValue &object);
/// Reads each node group's status, by the group's name, from the Cluster Autoscaler's ConfigMap. The result
/// is empty for releases before 1.30, which write prose there.
QHash<QString, ScaleUpStatus> decodeNodeGroups(const JsonValue &configMap);

} // namespace batchscope
