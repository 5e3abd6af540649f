#pragma once

#include "models/cluster/catalogue.h"

/// Applies the catalogue's rules to one object.
namespace batchscope {

bool hasTrueCondition(const JsonValue &object, std::string_view type);

JobState stateByRules(const JsonValue &object, const Framework &framework);

/// Nothing where the object holds none of the pod sets.
std::optional<qint64> gpusByRules(const JsonValue &object, const std::vector<PodSetRule> &podSets);

} // namespace batchscope
