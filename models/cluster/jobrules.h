#pragma once

#include "models/cluster/records.h"

/// Applies the catalogue's rules to one object.
namespace batchscope {

JsonValue conditionOf(const JsonValue &object, std::string_view type);
std::optional<Timestamp> trueSince(const JsonValue &object, std::string_view type);
/// The object's condition of this type if its status is True, and otherwise a value that does not exist.
JsonValue trueCondition(const JsonValue &object, std::string_view type);

/// The first of the framework's state rules that holds for the object. Null if none does.
const StateRule *ruleFor(const JsonValue &object, const Framework &framework);

/// The pod sets that the rules describe. Empty if the template of any pod set is missing.
Demand demandByRules(const JsonValue &object, const std::vector<PodSetRule> &rules);

/// `pod` is a pod or a pod's template.
PodSet podSetOf(const JsonValue &pod, qint64 count, const QString &name = {});

qint64 restartsOf(const JsonValue &object, const Framework &framework, JobState state);
/// Whether the job is known to have a retry left. False if the kind states no limit on retries.
bool hasRetryLeft(const JsonValue &object, const Framework &framework, qint64 restarts);

/// Reads a count, such as of pods, and clamps it to the 32 bits that the API allows.
std::optional<qint64> smallCount(const JsonValue &value);
/// Reads a number of seconds as a time limit. Empty unless it is above zero and at most a year.
std::optional<Duration> timeLimitIn(const JsonValue &seconds);

} // namespace batchscope
