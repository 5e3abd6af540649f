#pragma once

#include "models/cluster/catalogue.h"

/// Applies the catalogue's rules to one object.
namespace batchscope {

/// Does not exist unless its status is True.
JsonValue trueCondition(const JsonValue &object, std::string_view type);

/// The first that holds.
const StateRule *ruleFor(const JsonValue &object, const Framework &framework);

/// Nothing where the object holds none of the pod sets.
std::optional<qint64> gpusByRules(const JsonValue &object, const std::vector<PodSetRule> &podSets);

} // namespace batchscope
