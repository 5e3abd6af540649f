#include "models/cluster/jobrules.h"

#include "models/cluster/requests.h"
#include "models/support/limits.h"

namespace batchscope {
namespace {

constexpr qint64 absurd = limits::devices;

bool passes(const FieldTest &test, const JsonValue &object)
{
    const JsonValue value = test.path.first(object);
    if (const bool *flag = std::get_if<bool>(&test.expected))
        return value.boolean().value_or(false) == *flag;
    const auto &texts = std::get<std::vector<std::string>>(test.expected);
    const std::optional<qint64> number = value.reportingTo(nullptr).integer();
    return (number ? std::ranges::count(texts, std::to_string(*number))
                   : std::ranges::count(texts, value.text())) > 0;
}

bool holds(const StateRule &rule, const JsonValue &object)
{
    const auto isPositive = [](const JsonValue &value) { return value.integer() > 0; };
    return (rule.condition.empty() || trueCondition(object, rule.condition).exists()) &&
           (rule.positive.isEmpty() || std::ranges::any_of(rule.positive.all(object), isPositive)) &&
           std::ranges::all_of(rule.tests, [&](const FieldTest &test) { return passes(test, object); });
}

qint64 valueOf(const CountFactor &factor, const JsonValue &podSet)
{
    const qint64 count =
        std::clamp(factor.path.first(podSet).integer().value_or(factor.whenAbsent), -absurd, absurd) +
        factor.plus;
    return std::max(std::min(count, factor.atMost.first(podSet).integer().value_or(count)), factor.atLeast);
}

} // namespace

JsonValue conditionOf(const JsonValue &object, std::string_view type)
{
    const std::vector<JsonValue> conditions = object["status"]["conditions"].items();
    const auto found =
        std::ranges::find(conditions, type, [](const JsonValue &one) { return one["type"].text(); });
    return found == conditions.end() ? JsonValue() : *found;
}

std::optional<Timestamp> trueSince(const JsonValue &object, std::string_view type)
{
    return trueCondition(object, type)["lastTransitionTime"].time();
}

JsonValue trueCondition(const JsonValue &object, std::string_view type)
{
    for (const JsonValue &condition : object["status"]["conditions"].items()) {
        if (condition["type"].text() == type && condition["status"].text() == "True")
            return condition;
    }
    return {};
}

const StateRule *ruleFor(const JsonValue &object, const Framework &framework)
{
    const auto rule =
        std::ranges::find_if(framework.states, [&](const StateRule &one) { return holds(one, object); });
    return rule == framework.states.end() ? nullptr : &*rule;
}

Demand demandByRules(const JsonValue &object, const std::vector<PodSetRule> &rules)
{
    Demand sets;
    for (const PodSetRule &rule : rules) {
        for (const JsonValue &entry : rule.each.all(object)) {
            const JsonValue podTemplate = rule.podTemplate.first(entry);
            const JsonValue spec =
                (podTemplate.exists() ? podTemplate : rule.otherTemplate.first(entry))["spec"];
            const JsonValue resources = rule.resources.first(entry);
            if (!rule.resources.isEmpty() && !resources.exists())
                continue;
            double count = 1;
            for (const CountFactor &factor : rule.count)
                count = std::min(count * double(valueOf(factor, entry)), double(absurd));
            // Without its template, a pod set asks for an unknown amount, and so does the whole job.
            if (count > 0 && !spec.exists() && !resources.exists() && rule.gpus.isEmpty())
                return {};
            PodSet &set = sets.emplace_back(
                PodSet{qint64(count), resources.exists() ? requestsIn(resources) : effectiveRequests(spec),
                       std::make_shared<const Placement>(Placement::read(spec))});
            if (const std::optional<Quantity> gpus = rule.gpus.first(entry).deviceCount())
                set.requests.add(ResourceName::anyGpu(), *gpus);
        }
    }
    return sets;
}

std::optional<qint64> gpusOf(const Demand &demand)
{
    double total = 0;
    for (const PodSet &set : demand)
        total += double(set.count) * double(set.requests.gpus().units());
    return !demand.empty() && total >= 0 && total < double(absurd) ? std::optional(qint64(total))
                                                                   : std::nullopt;
}

} // namespace batchscope
