#include "models/schedulers/kueue/flavorchoice.h"

#include "models/schedulers/kueue/flavorrules.h"

namespace batchscope::kueue {
namespace {

using Amounts = QVarLengthArray<Quantity, 6>;
using Limit = std::optional<Quantity> FlavorOffer::Amount::*;

/// What one pod set asks of one resource group.
struct Claim {
    size_t podSet = 0;
    const ResourceGroup *group = nullptr;
    Amounts amounts; ///< In step with the group's resources.
    QVarLengthArray<const FlavorOffer *, 4> usable;
    const FlavorOffer *chosen = nullptr;
};

class FlavorChoice
{
public:
    FlavorChoice(const Candidate &candidate, const QString &queue, const Situation &situation)
        : m_candidate(candidate),
          m_queue(queue),
          m_situation(situation),
          m_groups(situation.tree.offersTo(queue))
    {
    }

    Decision decide();

private:
    void addClaims(size_t podSet, Decision &decision);
    bool suits(const FlavorOffer &flavor, const PodSet &pods) const;
    Amounts loadWith(qsizetype claim, const FlavorOffer &flavor, Limit limit) const;
    std::pair<int, double> lackIn(qsizetype claim, const FlavorOffer &flavor, Limit limit) const;
    bool couldEverFit(qsizetype claim, int &stepsLeft);
    void chooseInTurn(Limit limit);
    std::vector<Reason> shortages(Limit limit) const;
    void describePlacements(Decision &decision) const;

    const Candidate &m_candidate;
    const QString &m_queue;
    const Situation &m_situation;
    const QList<ResourceGroup> m_groups;
    QVarLengthArray<Claim, 2> m_claims;
};

bool FlavorChoice::suits(const FlavorOffer &flavor, const PodSet &pods) const
{
    // A job that grows stays in the flavors that it has.
    if (m_candidate.replaced && !m_candidate.replaced->reserved.contains(flavor.name))
        return false;
    return !flavor.record || flavorSuits(*flavor.record, *pods.placement);
}

void FlavorChoice::addClaims(size_t podSet, Decision &decision)
{
    const Charge &charge = m_candidate.entry.charges[podSet];
    const PodSet &pods = m_candidate.demand[podSet];
    const std::optional<QuotaRules> &rules = m_situation.state.quotaRules;
    const ResourceList each = charge.perPod ? *charge.perPod
                              : rules       ? chargedFor(pods.requests, *rules)
                                            : pods.requests;
    if (charge.leastPods == 0)
        return;

    for (const auto &[resource, amount] : each) {
        const auto covers = [&resource = resource](const ResourceGroup &group) {
            return group.resources.contains(resource);
        };
        if (amount <= Quantity() || !rules || rules->ignoresUncovered ||
            std::ranges::any_of(m_groups, covers))
            continue;
        auto reason = std::ranges::find(decision.reasons, resource, &Reason::resource);
        if (reason == decision.reasons.end())
            reason = decision.reasons.insert(reason, {.cause = Cause::ResourceUncovered,
                                                      .subject = m_queue,
                                                      .resource = resource,
                                                      .available = Quantity()});
        reason->asked = reason->asked.value_or(Quantity()) + amount.times(charge.leastPods);
    }

    for (const ResourceGroup &group : m_groups) {
        Claim claim{podSet, &group};
        for (const ResourceName &resource : group.resources) {
            const bool isPodCount = resource.kind() == ResourceKind::PodSlots;
            claim.amounts.append(
                (isPodCount ? Quantity::fromUnits(1) : each[resource]).times(charge.leastPods));
        }
        if (std::ranges::all_of(claim.amounts, [](Quantity amount) { return amount <= Quantity(); }))
            continue;
        QStringList names;
        for (const FlavorOffer &flavor : group.flavors) {
            if (suits(flavor, pods))
                claim.usable.append(&flavor);
            else
                names.append(flavor.name);
        }
        if (!claim.usable.isEmpty())
            m_claims.append(std::move(claim));
        else if (std::ranges::count(decision.reasons, Cause::NoMatchingFlavor, &Reason::cause) == 0)
            decision.reasons.push_back(
                {.cause = Cause::NoMatchingFlavor, .subject = m_queue, .detail = shortList(names)});
    }
}

/// What the claim, and the earlier ones that chose the same flavor, ask of it together.
Amounts FlavorChoice::loadWith(qsizetype claim, const FlavorOffer &flavor, Limit limit) const
{
    Amounts load = m_claims[claim].amounts;
    for (qsizetype earlier = 0; earlier < claim; ++earlier) {
        for (qsizetype i = 0; m_claims[earlier].chosen == &flavor && i < load.size(); ++i)
            load[i] += m_claims[earlier].amounts[i];
    }
    // The quota of the entry that it replaces is its own already.
    for (qsizetype i = 0; m_candidate.replaced && limit == &FlavorOffer::Amount::available && i < load.size();
         ++i)
        load[i] -= m_candidate.replaced->reserved.value(flavor.name)[m_claims[claim].group->resources[i]];
    return load;
}

/// How many resources the flavor is known to be short of, and by what shares in all.
std::pair<int, double> FlavorChoice::lackIn(qsizetype claim, const FlavorOffer &flavor, Limit limit) const
{
    const Amounts load = loadWith(claim, flavor, limit);
    std::pair<int, double> lack;
    for (qsizetype i = 0; i < load.size(); ++i) {
        if (const std::optional<Quantity> &there = flavor.amounts[i].*limit; there && load[i] > *there) {
            ++lack.first;
            lack.second += 1 - there->approximately() / load[i].approximately();
        }
    }
    return lack;
}

/// Kueue takes the first flavor that has room, so under other use it may come to any combination.
bool FlavorChoice::couldEverFit(qsizetype claim, int &stepsLeft)
{
    if (claim == m_claims.size() || --stepsLeft < 0)
        return true;
    return std::ranges::any_of(m_claims[claim].usable, [&](const FlavorOffer *flavor) {
        m_claims[claim].chosen = flavor;
        return lackIn(claim, *flavor, &FlavorOffer::Amount::most).first == 0 &&
               couldEverFit(claim + 1, stepsLeft);
    });
}

/// Each claim takes the first flavor that has room, or else the one that comes closest.
void FlavorChoice::chooseInTurn(Limit limit)
{
    for (qsizetype claim = 0; claim < m_claims.size(); ++claim) {
        m_claims[claim].chosen =
            *std::ranges::min_element(m_claims[claim].usable, {}, [&](const FlavorOffer *flavor) {
                return std::pair(lackIn(claim, *flavor, &FlavorOffer::Amount::most),
                                 lackIn(claim, *flavor, limit));
            });
    }
}

std::vector<Reason> FlavorChoice::shortages(Limit limit) const
{
    const bool isForNow = limit == &FlavorOffer::Amount::available;
    std::vector<Reason> reasons;
    for (qsizetype claim = 0; claim < m_claims.size(); ++claim) {
        const FlavorOffer &flavor = *m_claims[claim].chosen;
        // The last claim on a flavor has the sum of all.
        if (std::any_of(m_claims.begin() + claim + 1, m_claims.end(),
                        [&](const Claim &one) { return one.chosen == &flavor; }))
            continue;
        const Amounts load = loadWith(claim, flavor, limit);
        for (qsizetype i = 0; i < load.size(); ++i) {
            const FlavorOffer::Amount &offered = flavor.amounts[i];
            if (offered.*limit && load[i] > offered.*limit) {
                reasons.push_back({.cause = isForNow ? Cause::QuotaShort : Cause::ExceedsQuota,
                                   .subject = m_queue,
                                   .place = flavor.name,

                                   .resource = m_claims[claim].group->resources[i],
                                   .asked = load[i],
                                   .available = offered.*limit,
                                   .loan = isForNow ? offered.loan : nullptr});
            }
        }
    }
    putDevicesFirst(reasons);
    return reasons;
}

void FlavorChoice::describePlacements(Decision &decision) const
{
    decision.flavors.resize(qsizetype(m_candidate.demand.size()));
    for (const Claim &claim : m_claims) {
        Decision::Flavors &flavors = decision.flavors[qsizetype(claim.podSet)];
        const bool isKnown = std::ranges::all_of(claim.usable, &FlavorOffer::record);
        // With several groups a pod gets the tolerations of several flavors, which are not combined here.
        if (!isKnown || std::ranges::count(m_claims, claim.podSet, &Claim::podSet) > 1) {
            flavors.taints = Taints::Ignored;
            continue;
        }
        flavors.placements.clear();
        for (const FlavorOffer *flavor : claim.usable)
            flavors.placements.append(&flavor->record->placement);
    }
}

Decision FlavorChoice::decide()
{
    Decision decision{.stage = Stage::Configuration};
    for (size_t podSet = 0; podSet < m_candidate.entry.charges.size(); ++podSet)
        addClaims(podSet, decision);
    // A search that would take longer than this proves nothing, and the job is taken to fit.
    int stepsLeft = 2000;
    if (!couldEverFit(0, stepsLeft)) {
        chooseInTurn(&FlavorOffer::Amount::most);
        std::ranges::move(shortages(&FlavorOffer::Amount::most), std::back_inserter(decision.reasons));
    }
    if (!decision.reasons.empty())
        return decision;

    decision.stage = Stage::Quota;
    chooseInTurn(&FlavorOffer::Amount::available);
    decision.reasons = shortages(&FlavorOffer::Amount::available);
    describePlacements(decision);
    const auto isKnown = [](const Claim &claim) {
        return std::ranges::all_of(claim.chosen->amounts,
                                   [](const FlavorOffer::Amount &one) { return one.available.has_value(); });
    };
    if (!decision.reasons.empty() || !std::ranges::all_of(m_claims, isKnown))
        return decision;
    decision.use.emplace();
    for (const Claim &claim : m_claims) {
        for (qsizetype i = 0; i < claim.amounts.size(); ++i)
            (*decision.use)[claim.chosen->name].add(claim.group->resources[i], claim.amounts[i]);
    }
    return decision;
}

} // namespace

Decision chooseFlavors(const Candidate &candidate, const QString &queue, const Situation &situation)
{
    return FlavorChoice(candidate, queue, situation).decide();
}

} // namespace batchscope::kueue
