#include "models/cluster/jobrules.h"

#include "models/cluster/requests.h"

namespace batchscope {
namespace {

bool passes(const FieldTest &test, const JsonValue &object)
{
    const JsonValue value = test.path.first(object);
    if (const bool *flag = std::get_if<bool>(&test.expected))
        return value.boolean().value_or(false) == *flag;
    const auto &texts = std::get<std::vector<std::string>>(test.expected);
    return std::ranges::find(texts, value.text()) != texts.end();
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
    const qint64 count = factor.path.first(podSet).integer().value_or(factor.whenAbsent);
    return std::max(std::min(count, factor.atMost.first(podSet).integer().value_or(count)), factor.atLeast);
}

} // namespace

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

std::optional<qint64> gpusByRules(const JsonValue &object, const std::vector<PodSetRule> &podSets)
{
    // Beyond any real request, and small enough that a cluster's sum cannot overflow.
    constexpr double absurd = 1e12;
    std::optional<double> total;
    for (const PodSetRule &rule : podSets) {
        for (const JsonValue &podSet : rule.each.all(object)) {
            auto gpus = double(effectiveRequests(rule.podTemplate.first(podSet)["spec"]).gpus.units());
            for (const CountFactor &factor : rule.count)
                gpus *= double(valueOf(factor, podSet));
            total = total.value_or(0) + gpus;
        }
    }
    return total && *total >= 0 && *total < absurd ? std::optional(qint64(*total)) : std::nullopt;
}

} // namespace batchscope
