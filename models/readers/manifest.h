#pragma once

#include "models/api/request.h"
#include "models/api/resource.h"
#include "models/cluster/objectname.h"

namespace batchscope {

/// It is a list of one, since a role that Batchscope works with may list objects and not get them.
ApiRequest manifestRequest(const Resource &resource, const ObjectName &object);
/// The object in the answer as YAML, without the managedFields that kubectl leaves out too.
Result<QString> manifestIn(const ApiResponse &answer, const Resource &resource, const ObjectName &object);

} // namespace batchscope
