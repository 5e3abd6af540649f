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

/// `pod` is a pod or a pod's template.
PodSet podSetOf(const JsonValue &pod, qint64 count, const QString &name = {});

qint64 restartsOf(const JsonValue &object, const Framework &framework, JobState state);
/// False where the kind states no limit.
bool hasRetryLeft(const JsonValue &object, const Framework &framework, qint64 restarts);

/// A count of pods, held to the 32 bits that the API gives it.
std::optional<qint64> smallCount(const JsonValue &value);
/// Of a number of seconds. Nothing unless it is above zero, and short enough to be meant as a limit.
std::optional<Duration> timeLimitIn(const JsonValue &seconds);

} // namespace batchscope
