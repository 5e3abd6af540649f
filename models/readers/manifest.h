#pragma once

#include "models/api/request.h"
#include "models/api/resource.h"
#include "models/cluster/objectname.h"

namespace batchscope {

/// The request for an object's manifest, or for the pods of a pod group. It is a filtered list, because our
/// roles may allow listing objects without allowing get.
ApiRequest manifestRequest(const Resource &resource, const ObjectName &object);
/// The object in the answer as YAML, without the managedFields that kubectl leaves out too.
Result<QString> manifestIn(const ApiResponse &answer, const Resource &resource, const ObjectName &object);

} // namespace batchscope
