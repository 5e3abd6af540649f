#include "models/schedulers/kueue/flavorchoice.h"

#include "models/schedulers/kueue/flavorrules.h"

namespace batchscope::kueue {
namespace {

using Amounts = QVarLengthArray<Quantity, 6>;
using Limit = std::optional<Quantity> FlavorOffer::Amount::*;

/// What one pod set asks of one resource group.
struct QuotaNeed {
    size_t podSet = 0;
    const ResourceGroup *group = nullptr;
    Amounts amounts; ///< One amount for each resource of the group.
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
    void addNeeds(size_t podSet, Decision &decision);
    bool suits(const FlavorOffer &flavor, const PodSet &pods) const;
    Amounts loadWith(qsizetype need, const FlavorOffer &flavor, Limit limit) const;
    std::pair<int, double> lackIn(qsizetype need, const FlavorOffer &flavor, Limit limit) const;
    bool couldEverFit(qsizetype need, int &stepsLeft);
    void chooseInTurn(Limit limit);
    std::vector<Reason> shortages(Limit limit) const;
    void describePlacements(Decision &decision) const;

    const Candidate &m_candidate;
    const QString &m_queue;
    const Situation &m_situation;
    const QList<ResourceGroup> m_groups;
    QVarLengthArray<QuotaNeed, 2> m_needs;
    bool m_knowsCharges = true;
};

bool FlavorChoice::suits(const FlavorOffer &flavor, const PodSet &pods) const
{
    // A job that grows stays in the flavors that it has.
    if (m_candidate.replaced && !m_candidate.replaced->reserved.contains(flavor.name))
        return false;
    return !flavor.record || flavorSuits(*flavor.record, *pods.placement);
}

void FlavorChoice::addNeeds(size_t podSet, Decision &decision)
{
    const Charge &charge = m_candidate.entry.charges[podSet];
    const PodSet &pods = m_candidate.demand[podSet];
    const std::optional<QuotaRules> &rules = m_situation.state.quotaRules;
    const auto [each, isKnown] = chargeOfEach(charge, pods, m_candidate.entry.namespaceName, m_situation);
    m_knowsCharges = m_knowsCharges && isKnown;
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
        QuotaNeed need{podSet, &group};
        for (const ResourceName &resource : group.resources) {
            const bool isPodCount = resource.kind() == ResourceKind::PodSlots;
            need.amounts.append(
                (isPodCount ? Quantity::fromUnits(1) : each[resource]).times(charge.leastPods));
        }
        if (std::ranges::all_of(need.amounts, [](Quantity amount) { return amount <= Quantity(); }))
            continue;
        QStringList names;
        for (const FlavorOffer &flavor : group.flavors) {
            if (suits(flavor, pods))
                need.usable.append(&flavor);
            else
                names.append(flavor.name);
        }
        if (!need.usable.isEmpty())
            m_needs.append(std::move(need));
        else if (std::ranges::count(decision.reasons, Cause::NoMatchingFlavor, &Reason::cause) == 0)
            decision.reasons.push_back(
                {.cause = Cause::NoMatchingFlavor, .subject = m_queue, .detail = shortList(names)});
    }
}

/// What this need, and the earlier needs that chose the same flavor, ask of that flavor together.
Amounts FlavorChoice::loadWith(qsizetype need, const FlavorOffer &flavor, Limit limit) const
{
    Amounts load = m_needs[need].amounts;
    for (qsizetype earlier = 0; earlier < need; ++earlier) {
        for (qsizetype i = 0; m_needs[earlier].chosen == &flavor && i < load.size(); ++i)
            load[i] += m_needs[earlier].amounts[i];
    }
    // A Workload that replaces another already has the quota of that other Workload.
    for (qsizetype i = 0; m_candidate.replaced && limit == &FlavorOffer::Amount::available && i < load.size();
         ++i)
        load[i] -= m_candidate.replaced->reserved.value(flavor.name)[m_needs[need].group->resources[i]];
    return load;
}

/// How many resources the flavor is known to be short of, and the sum of the missing fractions.
std::pair<int, double> FlavorChoice::lackIn(qsizetype need, const FlavorOffer &flavor, Limit limit) const
{
    const Amounts load = loadWith(need, flavor, limit);
    std::pair<int, double> lack;
    for (qsizetype i = 0; i < load.size(); ++i) {
        if (const std::optional<Quantity> &there = flavor.amounts[i].*limit; there && load[i] > *there) {
            ++lack.first;
            lack.second += 1 - there->approximately() / load[i].approximately();
        }
    }
    return lack;
}

/// Whether some combination of flavors would fit the needs from `need` on, if no job held any quota. Kueue
/// takes the first flavor that has room, so it may come to any combination as use changes.
bool FlavorChoice::couldEverFit(qsizetype need, int &stepsLeft)
{
    if (need == m_needs.size() || --stepsLeft < 0)
        return true;
    return std::ranges::any_of(m_needs[need].usable, [&](const FlavorOffer *flavor) {
        m_needs[need].chosen = flavor;
        return lackIn(need, *flavor, &FlavorOffer::Amount::most).first == 0 &&
               couldEverFit(need + 1, stepsLeft);
    });
}

/// Each need takes the first flavor that has room, or else the one that comes closest.
void FlavorChoice::chooseInTurn(Limit limit)
{
    for (qsizetype need = 0; need < m_needs.size(); ++need) {
        m_needs[need].chosen =
            *std::ranges::min_element(m_needs[need].usable, {}, [&](const FlavorOffer *flavor) {
                return std::pair(lackIn(need, *flavor, &FlavorOffer::Amount::most),
                                 lackIn(need, *flavor, limit));
            });
    }
}

std::vector<Reason> FlavorChoice::shortages(Limit limit) const
{
    const bool isForNow = limit == &FlavorOffer::Amount::available;
    std::vector<Reason> reasons;
    for (qsizetype need = 0; need < m_needs.size(); ++need) {
        const FlavorOffer &flavor = *m_needs[need].chosen;
        // Report each flavor only at its last need, whose load includes the earlier ones.
        if (std::any_of(m_needs.begin() + need + 1, m_needs.end(),
                        [&](const QuotaNeed &one) { return one.chosen == &flavor; }))
            continue;
        const Amounts load = loadWith(need, flavor, limit);
        for (qsizetype i = 0; i < load.size(); ++i) {
            const FlavorOffer::Amount &offered = flavor.amounts[i];
            if (offered.*limit && load[i] > offered.*limit) {
                reasons.push_back({.cause = isForNow ? Cause::QuotaShort : Cause::ExceedsQuota,
                                   .subject = m_queue,
                                   .place = flavor.name,

                                   .resource = m_needs[need].group->resources[i],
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
    for (const QuotaNeed &need : m_needs) {
        Decision::Flavors &flavors = decision.flavors[qsizetype(need.podSet)];
        const bool isKnown = std::ranges::all_of(need.usable, &FlavorOffer::record);
        // With several groups a pod gets the tolerations of several flavors, which are not combined here.
        if (!isKnown || std::ranges::count(m_needs, need.podSet, &QuotaNeed::podSet) > 1) {
            flavors.taints = Taints::Ignored;
            continue;
        }
        flavors.placements.clear();
        for (const FlavorOffer *flavor : need.usable)
            flavors.placements.append(&flavor->record->placement);
    }
}

Decision FlavorChoice::decide()
{
    Decision decision{.stage = Stage::Configuration};
    for (size_t podSet = 0; podSet < m_candidate.entry.charges.size(); ++podSet)
        addNeeds(podSet, decision);
    // After this many steps the search gives up, and the job is taken to fit.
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
    const auto isKnown = [](const QuotaNeed &need) {
        return std::ranges::all_of(need.chosen->amounts,
                                   [](const FlavorOffer::Amount &one) { return one.available.has_value(); });
    };
    if (!decision.reasons.empty() || !m_knowsCharges || !std::ranges::all_of(m_needs, isKnown))
        return decision;
    decision.use.emplace();
    for (const QuotaNeed &need : m_needs) {
        for (qsizetype i = 0; i < need.amounts.size(); ++i)
            (*decision.use)[need.chosen->name].add(need.group->resources[i], need.amounts[i]);
    }
    return decision;
}

} // namespace

Decision chooseFlavors(const Candidate &candidate, const QString &queue, const Situation &situation)
{
    return FlavorChoice(candidate, queue, situation).decide();
}

ResourceList neededQuota(const QueueEntry &workload, const Situation &situation)
{
    ResourceList total;
    for (size_t podSet = 0; const Charge &charge : workload.charges) {
        total += chargeOfEach(charge, workload.size->demand[podSet++], workload.namespaceName, situation)
                     .amounts.times(charge.leastPods);
        total.add(ResourceName::podSlots(), Quantity::fromUnits(charge.leastPods));
    }
    return total;
}

} // namespace batchscope::kueue
