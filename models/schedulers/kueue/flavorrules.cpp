#include "models/schedulers/kueue/flavorrules.h"

namespace batchscope::kueue {
namespace {

Quantity productOf(Quantity one, Quantity other)
{
    constexpr qint64 millisPerUnit = 1000;
    return one.times(other.millis()).dividedBy(millisPerUnit);
}

} // namespace

bool flavorSuits(const FlavorRecord &flavor, const Placement &pod)
{
    const QMap<QString, QString> &labels = flavor.placement.selector;
    const auto isTolerated = [&](const Taint &taint) {
        return pod.tolerates(taint) || flavor.placement.tolerates(taint);
    };
    // A label that the flavor does not have is left to the scheduler.
    const auto allows = [&](const Placement::Term &term) {
        return std::ranges::all_of(term.onLabels, [&](const Placement::Requirement &one) {
            return !labels.contains(one.key) || one.holdsFor(labels);
        });
    };
    for (const auto &[label, value] : pod.selector.asKeyValueRange()) {
        if (labels.value(label, value) != value)
            return false;
    }
    return std::ranges::all_of(flavor.taints, isTolerated) &&
           (pod.terms.empty() || std::ranges::any_of(pod.terms, allows));
}

std::optional<ResourceList> chargedFor(const ClaimAsks &claims, const QuotaRules &rules)
{
    ResourceList charged;
    for (const DeviceAsk &ask : claims.asks) {
        const auto charge = rules.deviceCharges.constFind(ask.deviceClass.text());
        // With no mappings, Kueue may not look at claims at all.
        if (rules.deviceCharges.isEmpty())
            continue;
        if (charge == rules.deviceCharges.cend() || !charge->countsDevices || !ask.count || ask.isShared)
            return std::nullopt;
        charged.add(ResourceName(charge->resource), Quantity::fromUnits(*ask.count));
    }
    const bool lacksClaim = claims.gap && claims.gap->kind != ClaimGap::Kind::Class;
    return lacksClaim && !rules.deviceCharges.isEmpty() ? std::nullopt : std::optional(charged);
}

ResourceList chargedFor(const ResourceList &requests, const QuotaRules &rules)
{
    if (rules.excludedPrefixes.isEmpty() && rules.transformations.empty())
        return requests;
    ResourceList charged;
    for (const auto &[resource, amount] : requests) {
        const QString &name = resource.text();
        if (std::ranges::any_of(rules.excludedPrefixes,
                                [&](const QString &prefix) { return name.startsWith(prefix); }))
            continue;
        const auto rule = std::ranges::find(rules.transformations, name, &QuotaRules::Transformation::input);
        if (rule == rules.transformations.end()) {
            charged.add(resource, amount);
            continue;
        }
        const ResourceName factor(rule->multiplyBy);
        const Quantity input = requests.lists(factor) ? productOf(amount, requests[factor]) : amount;
        for (const auto &[output, each] : rule->outputs)
            charged.add(output, productOf(each, input));
        if (!rule->replacesInput)
            charged.add(resource, input);
    }
    return charged;
}

PodCharge chargeOfEach(const Charge &charge, const PodSet &pods, const QString &namespaceName,
                       const Situation &situation)
{
    if (charge.perPod)
        return {*charge.perPod};
    const std::optional<QuotaRules> &rules = situation.state.quotaRules;
    const ResourceList each = rules ? chargedFor(pods.requests, *rules) : pods.requests;
    if (!pods.wishes || pods.wishes->claims.empty())
        return {each};
    const ClaimAsks claims = situation.space.claims().asksOf(pods.wishes->claims, namespaceName);
    const std::optional<ResourceList> ofClaims = rules ? chargedFor(claims, *rules) : std::nullopt;
    return {each + ofClaims.value_or(ResourceList()), ofClaims.has_value()};
}

} // namespace batchscope::kueue
