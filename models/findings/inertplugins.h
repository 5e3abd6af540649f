#pragma once

#include "models/findings/finding.h"
#include "models/nodes/pluginverdict.h"

namespace batchscope {

std::vector<Finding> findInertPlugins(const std::vector<PluginVerdict> &verdicts);

} // namespace batchscope
