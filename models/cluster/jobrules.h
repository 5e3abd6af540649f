#pragma once

#include "models/cluster/records.h"

/// Applies the catalogue's rules to one object.
namespace batchscope {

JsonValue conditionOf(const JsonValue &object, std::string_view type);
std::optional<Timestamp> trueSince(const JsonValue &object, std::string_view type);
/// Does not exist unless its status is True.
JsonValue trueCondition(const JsonValue &object, std::string_view type);

/// The first that holds.
const StateRule *ruleFor(const JsonValue &object, const Framework &framework);

/// None at all if the template of any is missing.
Demand demandByRules(const JsonValue &object, const std::vector<PodSetRule> &rules);

/// Nothing for no pod set at all.
std::optional<qint64> gpusOf(const Demand &demand);

} // namespace batchscope
