#include "models/schedulers/kueue/applicants.h"

#include "models/schedulers/kueue/flavorrules.h"
#include "models/schedulers/kueue/kueueadmission.h"
#include "models/support/format.h"

#include <ranges>

namespace batchscope::kueue {

namespace {

struct PodSetShape {
    ResourceList perPod;
    const Placement *placement = nullptr;
    qint64 pods = 0;
    qint64 leastPods = 0;

    bool operator==(const PodSetShape &) const = default;
    friend size_t qHash(const PodSetShape &shape, size_t seed = 0)
    {
        return qHashMulti(seed, shape.perPod, shape.placement, shape.pods, shape.leastPods);
    }
};
using WorkloadShape = QList<PodSetShape>;

/// How many waiting Workloads stay as they are, for each cause.
struct LeftAside {
    qint64 forUnreadQuota = 0;
    qint64 forUnknownSize = 0;
    qint64 forTopology = 0;
    qint64 forGrowing = 0;
};

GroupAsk askOf(const PodSetShape &set, const ResourceGroup &group, Index queue, const QuotaLedger &ledger)
{
    GroupAsk ask{.lastPosition = int(group.flavors.size()) - 1};
    QStringList resources;
    for (const ResourceName &resource : group.resources) {
        const bool isPodCount = resource.kind() == ResourceKind::PodSlots;
        if (isPodCount || set.perPod.lists(resource)) {
            ask.perPod.append(isPodCount ? Quantity::fromUnits(1) : set.perPod[resource]);
            resources.append(resource.text());
        }
    }
    for (int position = 0; position < group.flavors.size(); ++position) {
        const FlavorOffer &flavor = group.flavors[position];
        GroupAsk::Option option{flavor.record, position};
        for (const QString &resource : std::as_const(resources))
            option.accounts.append(ledger.accountOf(queue, flavor.name, resource));
        if (!option.accounts.contains(QuotaLedger::none) &&
            (!flavor.record || flavorSuits(*flavor.record, *set.placement)))
            ask.options.push_back(std::move(option));
    }
    return ask;
}

QuotaRequest requestOf(const WorkloadShape &shape, Index queue, const Situation &situation)
{
    const QuotaLedger &ledger = situation.tree.ledger();
    const QList<ResourceGroup> groups = situation.tree.offersTo(ledger.member(queue).name);
    const auto isUncovered = [&](const ResourceList::Entry &one) {
        return one.amount > Quantity() && std::ranges::none_of(groups, [&](const ResourceGroup &group) {
                   return group.resources.contains(one.name);
               });
    };
    const bool ignoresUncovered = situation.state.quotaRules && situation.state.quotaRules->ignoresUncovered;
    QuotaRequest request;
    for (const PodSetShape &set : shape) {
        request.isImpossible |=
            !ignoresUncovered && set.pods > 0 && std::ranges::any_of(set.perPod, isUncovered);
        for (const ResourceGroup &group : groups) {
            GroupAsk ask = askOf(set, group, queue, ledger);
            ask.podSet = size_t(request.pods.size());
            if (!ask.perPod.isEmpty())
                request.asks.push_back(std::move(ask));
        }
        request.pods.append(set.pods);
        request.leastPods.append(set.leastPods);
    }
    return request;
}

/// Empty if it is not known how much quota the Workload takes.
std::optional<WorkloadShape> shapeOf(const QueueEntry &workload, const Situation &situation)
{
    WorkloadShape shape;
    for (size_t set = 0; set < workload.charges.size(); ++set) {
        const Charge &charge = workload.charges[set];
        const PodSet &pods = workload.size->demand[set];
        const PodCharge each = chargeOfEach(charge, pods, workload.namespaceName, situation);
        if (!each.isKnown || each.amounts.lists(ResourceName::anyGpu()))
            return std::nullopt;
        shape.append({each.amounts, pods.placement.get(), charge.pods, charge.leastPods});
    }
    return shape.isEmpty() ? std::nullopt : std::optional(shape);
}

/// Whether enough is known of the queue's quota and use to simulate it. If every Workload can be read, the
/// Workloads give any use that the queue's status lacks.
bool canBePlayed(Index queue, const Situation &situation)
{
    const QuotaLedger &ledger = situation.tree.ledger();
    if (queue == QuotaLedger::none || !situation.tree.knowsLendersOf(ledger.member(queue).name))
        return false;
    return situation.snapshot.source(situation.state.info.entrySource).coverage == Coverage::All ||
           std::ranges::all_of(
               std::views::iota(ledger.member(queue).firstAccount, ledger.member(queue).endOfAccounts),
               std::bind_front(&QuotaLedger::knowsUse, &ledger));
}

/// What the Workload asks for in its line. A shape without pod sets means that it stands in line and is never
/// admitted. `std::nullopt` means that it does not stand in line.
std::optional<WorkloadShape> shapeInLine(const QueueEntry &workload, const Situation &situation,
                                         LeftAside &aside)
{
    if (workload.state == EntryState::Held || !hasUsableQueue(workload, situation))
        return std::nullopt;
    const qint64 waits = workload.holdsQuota ? 0 : 1;
    std::optional<WorkloadShape> shape = shapeOf(workload, situation);
    const bool grows = waits > 0 && !workload.rare->replaces.isEmpty();
    if (workload.verdict == EntryVerdict::Misconfigured)
        return WorkloadShape();
    if (workload.verdict == EntryVerdict::Topology)
        aside.forTopology += waits;
    else if (grows)
        aside.forGrowing += waits;
    else if (!shape)
        aside.forUnknownSize += waits;
    else
        return shape;
    return WorkloadShape();
}

QStringList describeLeftAside(const LeftAside &aside)
{
    QStringList sentences;
    const auto note = [&](qint64 count, const QString &sentence) {
        if (count > 0)
            sentences.append(sentence.arg(countOf(count, "Workload", "Workloads")));
    };
    note(aside.forUnreadQuota,
         tr("Some of Kueue's queues or cohorts cannot be read. The model leaves %1 waiting in them."));
    note(aside.forUnknownSize, tr("The model leaves %1 of unknown size waiting."));
    note(aside.forTopology, tr("Topology-aware scheduling is not modelled. The model leaves %1 waiting that "
                               "Kueue holds back for it."));
    note(aside.forGrowing,
         tr("Jobs that grow while they run are not modelled. The model leaves %1 of such jobs waiting."));
    return sentences;
}

QStringList describeUnmodelledSettings(const Situation &situation)
{
    const SchedulerState &state = situation.state;
    QStringList sentences;
    if (!state.quotaRules)
        sentences.append(tr("Kueue's configuration cannot be read, so its defaults are assumed."));
    else if (state.quotaRules->admitsOneAtATime)
        sentences.append(tr("Kueue admits the next job only once the pods of the last are ready. That wait "
                            "is not modelled."));
    if (situation.snapshot.source(state.info.entrySource).coverage != Coverage::All)
        sentences.append(tr("Workloads cannot be read in every namespace. The model neither admits nor "
                            "preempts those that it cannot see."));
    if (situation.snapshot.source(state.info.flavorSource).coverageOf({}) != Coverage::All)
        sentences.append(tr("ResourceFlavors cannot be read, so every flavor is taken to suit every job."));
    QStringList byPastUse;
    for (const QuotaLedger::Member &member : situation.tree.ledger().members()) {
        if (member.isQueue && member.record->policy.ordersByPastUse)
            byPastUse.append(member.name);
    }
    if (!byPastUse.isEmpty())
        sentences.append(tr("Admission fair sharing is not modelled, so jobs go by priority and age in %1.")
                             .arg(shortList(byPastUse)));
    return sentences;
}

std::vector<QuotaRules::FairStrategy> fairStrategiesOf(const SchedulerState &state)
{
    if (state.quotaRules)
        return state.quotaRules->fairStrategies;
    using enum QuotaRules::FairStrategy;
    const bool isOn = std::ranges::any_of(state.queues.records(),
                                          [](const auto &queue) { return queue->policy.reportsShare; });
    return isOn ? std::vector{AtMostFinalShare, BelowInitialShare} : std::vector<QuotaRules::FairStrategy>();
}

} // namespace

Applicants::Applicants(const std::vector<Ticket> &tickets, const Situation &situation)
    : m_all(tickets.size()), m_fairStrategies(fairStrategiesOf(situation.state))
{
    QHash<std::pair<Index, WorkloadShape>, const QuotaRequest *> requests;
    QHash<std::pair<const QuotaRequest *, qint64>, int> kinds;
    LeftAside aside;
    for (size_t ticket = 0; ticket < tickets.size(); ++ticket) {
        const QueueEntry *workload = tickets[ticket].entry;
        if (!workload)
            continue;
        const Index queue = situation.tree.ledger().queueNamed(queueOf(*workload, situation.tree));
        if (!canBePlayed(queue, situation)) {
            const bool isUnread = queue == QuotaLedger::none
                                      ? !situation.tree.knowsAllQueues() ||
                                            !situation.tree.knowsLocalQueuesIn(workload->namespaceName)
                                      : hasUsableQueue(*workload, situation);
            aside.forUnreadQuota += isUnread && workload->waitsInLine() ? 1 : 0;
            continue;
        }
        Applicant &applicant = m_all[ticket] = {.queue = queue,
                                                .priority = tickets[ticket].priority,
                                                .orderedAt = workload->orderedAt.value_or(Timestamp())};
        const std::optional<WorkloadShape> shape = shapeInLine(*workload, situation, aside);
        if (!shape)
            continue;
        const QuotaRequest *&request = requests[{queue, *shape}];
        if (!request)
            request = &m_requests.emplace_back(shape->isEmpty() ? QuotaRequest{.isImpossible = true}
                                                                : requestOf(*shape, queue, situation));
        applicant.request = request;
        applicant.kind = kinds.value({request, applicant.priority}, int(kinds.size()));
        kinds.insert({request, applicant.priority}, applicant.kind);
    }
    m_kinds = int(kinds.size());
    rank(tickets);
    m_assumptions = describeUnmodelledSettings(situation) + describeLeftAside(aside);
}

void Applicants::rank(const std::vector<Ticket> &tickets)
{
    std::vector<size_t> order;
    for (size_t ticket = 0; ticket < tickets.size(); ++ticket) {
        if (tickets[ticket].entry)
            order.push_back(ticket);
    }
    std::ranges::sort(order, {}, [&](size_t ticket) -> const Uid & { return tickets[ticket].entry->uid; });
    for (int place = 0; const size_t ticket : order)
        m_all[ticket].uidRank = place++;
    std::ranges::stable_sort(order, [this](size_t one, size_t other) {
        return std::tie(m_all[other].priority, m_all[one].orderedAt) <
               std::tie(m_all[one].priority, m_all[other].orderedAt);
    });
    for (int place = 0; const size_t ticket : order)
        m_all[ticket].rank = place++;
}

} // namespace batchscope::kueue
