#include "models/simulation/seating.h"

namespace batchscope {

namespace {

/// Stands for every node where the nodes or their pods cannot be read.
constexpr qsizetype unknownNode = -1;

qint64 podsIn(const Seats &seats)
{
    qint64 pods = 0;
    for (const Seat &seat : seats)
        pods += seat.pods;
    return pods;
}

PodSet podSetLike(const PodRecord &pod)
{
    static const auto anywhere = std::make_shared<const Placement>();
    return {1,
            pod.requests,
            pod.placement ? pod.placement : anywhere,
            {},
            pod.shares() ? pod.devices->shares : nullptr};
}

/// Most running pods do not keep their placement, so it is that of the job's pod set which is most like them.
PodSet replacementOf(const PodRecord &pod, const Job *job)
{
    PodSet replacement = podSetLike(pod);
    if (!job || pod.placement || job->size->demand.empty())
        return replacement;
    const PodSet &closest = *std::ranges::min_element(job->size->demand, {}, [&](const PodSet &set) {
        return std::tuple(set.requests != pod.requests, set.requests.devices() != pod.requests.devices(),
                          !pod.name.contains(set.name, Qt::CaseInsensitive));
    });
    replacement.placement = closest.placement;
    replacement.wishes = closest.wishes;
    return replacement;
}

} // namespace

Seating::Seating(const Cast &cast)
    : m_cast(&cast), m_space(cast.diagnosis().space()), m_places(size_t(cast.size()))
{
    for (int contender = 0; contender < cast.size(); ++contender)
        m_places[size_t(contender)].underWay = cast[contender].underWay;
}

Demand Seating::unplacedOf(int contender) const
{
    Demand demand;
    for (const Party &party : partiesOf(contender)) {
        if (party.unplaced > 0)
            demand.emplace_back(berthOf(party).pod).count = party.unplaced;
    }
    return demand;
}

bool Seating::wantsNodes(int contender) const
{
    return std::ranges::any_of(partiesOf(contender), [](const Party &party) { return party.unplaced > 0; });
}

qint64 Seating::leastFor(int contender) const
{
    const QueueEntry *gang = (*m_cast)[contender].gang;
    return std::max(gang ? gang->gang.leastPods - m_places[size_t(contender)].underWay : 0, qint64(1));
}

QueueEntry Seating::gangOf(int contender) const
{
    QueueEntry gang = *(*m_cast)[contender].gang;
    gang.holdsQuota = gang.holdsQuota || m_places[size_t(contender)].isLetIn;
    return gang;
}

Candidate Seating::candidateOf(int contender, const QueueEntry &gang, const Demand &unplaced) const
{
    return {gang, unplaced, m_places[size_t(contender)].underWay};
}

void Seating::want(int contender, const PodSet &pods, const Berths::Flavors *flavors)
{
    if (pods.count <= 0)
        return;
    const int berth = m_berths.indexOf(pods, flavors, (*m_cast)[contender].namespaceName(), m_space);
    std::vector<Party> &parties = m_places[size_t(contender)].parties;
    if (const auto same = std::ranges::find(parties, berth, &Party::berth); same != parties.end()) {
        same->unplaced += pods.count;
        return;
    }
    // The largest pods go first, which leaves the least waste.
    const auto smaller = std::ranges::find_if(parties, [&](const Party &party) {
        return bulkOf(berthOf(party).pod) < bulkOf(m_berths[berth].pod);
    });
    parties.insert(smaller, {berth, pods.count});
}

qint64 Seating::podsWithinBounds(int contender, const PodSet &pod, const QStringList &bounds,
                                 const Queues &queues) const
{
    const Contender &owner = (*m_cast)[contender];
    const Queues::Domain &domain = queues.domainOf(*owner.gang);
    const QuotaUse use = domain.rules->useOf(pod, *owner.gang, owner.podPriority);
    qint64 most = NodeColumns::ampleRoom;
    for (const auto &[flavor, amounts] : use.asKeyValueRange()) {
        for (const auto &[resource, amount] : amounts) {
            for (const QString &queue : amount > Quantity() ? bounds : QStringList()) {
                if (const std::optional<Quantity> left =
                        domain.tree.available(queue, flavor, resource.text()))
                    most = std::min(most, left->timesItHolds(amount));
            }
        }
    }
    return most;
}

void Seating::charge(int contender, const PodSet &pod, qint64 pods, Queues &queues) const
{
    const Contender &owner = (*m_cast)[contender];
    if (!owner.gang || !owner.gang->scheduler.hasQueues || pods == 0)
        return;
    Queues::Domain &domain = queues.domainOf(owner.gang->scheduler);
    QuotaUse use = domain.rules->useOf(pod, *owner.gang, owner.podPriority);
    for (ResourceList &amounts : use)
        amounts = amounts.times(pods);
    domain.tree.reserve(queues.queueOf(*owner.gang), use);
}

Seating::Outcome Seating::take(int contender, Queues &queues, Taken &taken)
{
    std::optional<QStringList> bounds = QStringList();
    if (const QueueEntry *stated = (*m_cast)[contender].gang) {
        const Queues::Domain &domain = queues.domainOf(*stated);
        const Diagnosis &diagnosis = m_cast->diagnosis();
        bounds = domain.rules->boundsOn(
            candidateOf(contender, gangOf(contender), unplacedOf(contender)),
            {diagnosis.snapshot(), *domain.state, domain.tree, m_space, diagnosis.now()});
    }
    if (!bounds)
        return Outcome::LacksQuota;

    qint64 seated = 0;
    bool isHeldToQuota = false;
    for (const Party &party : partiesOf(contender)) {
        const Berth &berth = berthOf(party);
        const qint64 allowed =
            bounds->isEmpty()
                ? party.unplaced
                : std::min(party.unplaced, podsWithinBounds(contender, berth.pod, *bounds, queues));
        const Seats &seats =
            taken.emplace_back(m_space.knowsFree() || allowed == 0 ? m_space.seat(berth.footprint, allowed)
                                                                   : Seats{{unknownNode, allowed}});
        charge(contender, berth.pod, podsIn(seats), queues);
        seated += podsIn(seats);
        isHeldToQuota = isHeldToQuota || (allowed < party.unplaced && podsIn(seats) == allowed);
    }
    return seated >= leastFor(contender) ? Outcome::Seated
           : isHeldToQuota               ? Outcome::LacksQuota
                                         : Outcome::LacksRoom;
}

void Seating::giveBack(int contender, Queues &queues, const Taken &taken)
{
    for (qsizetype index = 0; index < taken.size(); ++index) {
        const Berth &berth = berthOf(partiesOf(contender)[size_t(index)]);
        for (const Seat &seat : taken[index]) {
            if (seat.node != unknownNode)
                m_space.unseat(berth.footprint, seat);
        }
        charge(contender, berth.pod, -podsIn(taken[index]), queues);
    }
}

Seating::Outcome Seating::rehearse(int contender, Queues &queues)
{
    Taken taken;
    const Outcome outcome = take(contender, queues, taken);
    giveBack(contender, queues, taken);
    return outcome;
}

Seating::Outcome Seating::attempt(int contender, Queues &queues)
{
    Taken taken;
    const Outcome outcome = take(contender, queues, taken);
    if (outcome != Outcome::Seated) {
        giveBack(contender, queues, taken);
        return outcome;
    }
    Place &place = m_places[size_t(contender)];
    for (size_t index = 0; const Seats &seats : taken) {
        Party &party = place.parties[index++];
        party.seats.append(seats.constData(), seats.size());
        party.unplaced -= podsIn(seats);
        place.underWay += podsIn(seats);
    }
    place.isLetIn = true;
    endPromise(contender, queues);
    return outcome;
}

void Seating::endPromise(int contender, Queues &queues)
{
    const QueueEntry *gang = (*m_cast)[contender].gang;
    if (gang && gang->gang.awaitsNodes && std::exchange(m_places[size_t(contender)].keepsPromise, false))
        queues.promise(*gang, m_cast->diagnosis().promisedTo(*gang).times(-1));
}

void Seating::release(int contender, const PodRecord &pod, Queues &queues)
{
    m_space.release(pod);
    if ((*m_cast)[contender].gang)
        charge(contender, podSetLike(pod), -1, queues);
}

std::vector<qsizetype> Seating::vacate(int contender, Queues &queues)
{
    Place &place = m_places[size_t(contender)];
    std::vector<qsizetype> nodes;
    for (const PodRecord *pod : (*m_cast)[contender].residents) {
        if (!place.hasResidents || m_displaced.contains(pod))
            continue;
        release(contender, *pod, queues);
        nodes.push_back(m_space.indexOf(pod->node).value_or(unknownNode));
    }
    Taken taken;
    for (const Party &party : place.parties) {
        taken.append(party.seats);
        std::ranges::transform(party.seats, std::back_inserter(nodes), &Seat::node);
    }
    giveBack(contender, queues, taken);
    endPromise(contender, queues);
    place = {.hasResidents = false, .isLetIn = place.isLetIn, .keepsPromise = false};
    std::erase(nodes, unknownNode);
    return nodes;
}

bool Seating::displace(int contender, const QString &node, Queues &queues)
{
    const Contender &owner = (*m_cast)[contender];
    Place &place = m_places[size_t(contender)];
    bool hasLostAny = false;
    for (const PodRecord *pod : owner.residents) {
        if (pod->node != node || !place.hasResidents || m_displaced.contains(pod))
            continue;
        m_displaced.insert(pod);
        release(contender, *pod, queues);
        if (pod->isTerminating)
            continue;
        const Berths::Flavors noFlavors;
        want(contender, replacementOf(*pod, owner.job), pod->placement ? nullptr : &noFlavors);
        --place.underWay;
        hasLostAny = true;
    }
    return hasLostAny;
}

} // namespace batchscope
