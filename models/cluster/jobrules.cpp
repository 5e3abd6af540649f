#include "models/cluster/jobrules.h"

#include "models/cluster/requests.h"
#include "models/support/limits.h"

namespace batchscope {
namespace {

constexpr qint64 absurd = limits::devices;

bool passes(const FieldTest &test, const JsonValue &object)
{
    if (const bool *flag = std::get_if<bool>(&test.expected))
        return test.path.first(object).boolean().value_or(false) == *flag;
    const auto &texts = std::get<std::vector<std::string>>(test.expected);
    const auto isExpected = [&](const JsonValue &value) {
        const std::optional<qint64> number = value.reportingTo(nullptr).integer();
        return (number ? std::ranges::count(texts, std::to_string(*number))
                       : std::ranges::count(texts, value.text())) > 0;
    };
    const std::vector<JsonValue> values = test.path.all(object);
    return values.empty() ? isExpected({}) : std::ranges::any_of(values, isExpected);
}

bool holds(const StateRule &rule, const JsonValue &object)
{
    const auto isPositive = [](const JsonValue &value) { return value.integer() > 0; };
    const auto isWithinLimit = [&](const FieldComparison &one) {
        return one.value.first(object).integer().value_or(0) <= one.limit.first(object).integer();
    };
    return (rule.condition.empty() || trueCondition(object, rule.condition).exists()) &&
           (rule.positive.isEmpty() || std::ranges::any_of(rule.positive.all(object), isPositive)) &&
           std::ranges::all_of(rule.tests, [&](const FieldTest &test) { return passes(test, object); }) &&
           std::ranges::all_of(rule.comparisons, isWithinLimit);
}

qint64 valueOf(const CountFactor &factor, const JsonValue &podSet)
{
    const qint64 count =
        std::clamp(factor.path.first(podSet).integer().value_or(factor.whenAbsent), -absurd, absurd) +
        factor.plus;
    return std::max(std::min(count, factor.atMost.first(podSet).integer().value_or(count)), factor.atLeast);
}

/// An item of a list has a name, and a value of a map is named by its key.
QString nameOfPodSet(const JsonValue &entry, const FieldPath &place)
{
    const QString name = entry.reportingTo(nullptr)["name"].string();
    return !name.isEmpty() || place.endsInList() || entry.key() == "spec" ? name : fromUtf8(entry.key());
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
            const JsonValue own = rule.podTemplate.first(entry);
            const JsonValue pod = own.exists() ? own : rule.otherTemplate.first(entry);
            const JsonValue resources = rule.resources.first(entry);
            if (!rule.resources.isEmpty() && !resources.exists())
                continue;
            double count = 1;
            for (const CountFactor &factor : rule.count)
                count = std::min(count * double(valueOf(factor, entry)), double(absurd));
            // Without its template, a pod set asks for an unknown amount, and so does the whole job.
            if (count > 0 && !pod["spec"].exists() && !resources.exists() && rule.gpus.isEmpty())
                return {};
            PodSet &set = sets.emplace_back(podSetOf(pod, qint64(count), nameOfPodSet(entry, rule.each)));
            if (resources.exists())
                set.requests = requestsIn(resources);
            if (const std::optional<Quantity> gpus = rule.gpus.first(entry).deviceCount())
                set.requests.add(ResourceName::anyGpu(), *gpus);
        }
    }
    return sets;
}

PodSet podSetOf(const JsonValue &pod, qint64 count, const QString &name)
{
    DeviceWishes wishes = DeviceWishes::read(pod);
    return {std::clamp(count, qint64(0), absurd), effectiveRequests(pod["spec"]),
            std::make_shared<const Placement>(Placement::read(pod["spec"])), name,
            wishes.isEmpty() ? nullptr : std::make_shared<const DeviceWishes>(std::move(wishes))};
}

qint64 restartsOf(const JsonValue &object, const Framework &framework, JobState state)
{
    constexpr qint64 mostBelievable = 1'000'000;
    const qint64 count =
        std::clamp(framework.restarts.first(object).integer().value_or(0), qint64(0), mostBelievable);
    const bool countsOneMore =
        framework.counted == Framework::Counted::Attempts ||
        (framework.counted == Framework::Counted::Failures && state == JobState::Failed);
    const qint64 restarts = std::max(countsOneMore ? count - 1 : count, qint64(0));
    // An operator counts the last failure before it gives up, and that failure leads to no restart.
    return framework.mostRestarts ? std::min(restarts, valueOf(*framework.mostRestarts, object)) : restarts;
}

bool hasRetryLeft(const JsonValue &object, const Framework &framework, qint64 restarts)
{
    // Either of these policies may end the job at its first failed pod, whatever the limit is.
    const JsonValue spec = object.reportingTo(nullptr)["spec"];
    const bool hasOwnPolicy = spec["podFailurePolicy"].exists() || spec["backoffLimitPerIndex"].exists();
    return !hasOwnPolicy && framework.mostRestarts && restarts < valueOf(*framework.mostRestarts, object);
}

std::optional<qint64> smallCount(const JsonValue &value)
{
    const std::optional<qint64> count = value.integer();
    return count ? std::optional(std::clamp<qint64>(*count, 0, std::numeric_limits<qint32>::max())) : count;
}

std::optional<Duration> timeLimitIn(const JsonValue &seconds)
{
    const Duration limit = 1s * smallCount(seconds).value_or(0);
    return limit > 0s && limit <= std::chrono::years(1) ? std::optional(limit) : std::nullopt;
}

} // namespace batchscope
