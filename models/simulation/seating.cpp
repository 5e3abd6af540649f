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
            pod.rare->placement ? pod.rare->placement : anywhere,
            {},
            pod.shares() ? pod.devices->shares : nullptr};
}

/// The pod that would replace a drained pod. Most records of running pods keep no placement, so it comes from
/// the job's pod set that is most like the pod.
PodSet replacementOf(const PodRecord &pod, const Demand &podSets)
{
    PodSet replacement = podSetLike(pod);
    if (pod.rare->placement || podSets.empty())
        return replacement;
    const PodSet &closest = *std::ranges::min_element(podSets, {}, [&](const PodSet &set) {
        return std::tuple(set.requests != pod.requests, set.requests.devices() != pod.requests.devices(),
                          !pod.name.contains(set.name, Qt::CaseInsensitive));
    });
    replacement.placement = closest.placement;
    replacement.wishes = closest.wishes;
    return replacement;
}

/// A job that is made of pods has no template, so only its entry says where they may run.
const Demand &podSetsOf(const Contender &contender)
{
    static const Demand none;
    if (contender.job && !contender.job->record->framework->isMadeOfPods())
        return contender.job->size->demand;
    return contender.entry ? contender.entry->size->demand : none;
}

/// The flavors in which the pod's job holds quota for the pod's resources. A resource that is held in several
/// flavors adds none.
PodShapes::Flavors flavorsHeldFor(const PodRecord &pod, const Contender &owner, const Snapshot &snapshot)
{
    PodShapes::Flavors flavors;
    for (const auto &[resource, amount] : owner.entry ? pod.requests : ResourceList()) {
        QStringList names;
        for (const auto &[flavor, held] : owner.entry->reserved.asKeyValueRange()) {
            if (held[resource] > Quantity())
                names.append(flavor);
        }
        const FlavorRecord *flavor =
            names.size() == 1 ? snapshot.manager().flavors.totals().find(names.first()) : nullptr;
        if (flavor && !flavors.contains(flavor))
            flavors.append(flavor);
    }
    return flavors;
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
            demand.emplace_back(shapeOf(party).pod).count = party.unplaced;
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

void Seating::want(int contender, const PodSet &pods, const PodShapes::Flavors *flavors)
{
    if (pods.count <= 0)
        return;
    const int shape = m_shapes.indexOf(pods, flavors, (*m_cast)[contender].namespaceName(), m_space);
    std::vector<Party> &parties = m_places[size_t(contender)].parties;
    if (const auto same = std::ranges::find(parties, shape, &Party::shape); same != parties.end()) {
        same->unplaced += pods.count;
        return;
    }
    // The largest pods go first, which leaves the least waste.
    const auto smaller = std::ranges::find_if(parties, [&](const Party &party) {
        return bulkOf(shapeOf(party).pod) < bulkOf(m_shapes[shape].pod);
    });
    parties.insert(smaller, {shape, pods.count});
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
        const PodShape &shape = shapeOf(party);
        const qint64 allowed =
            bounds->isEmpty()
                ? party.unplaced
                : std::min(party.unplaced, podsWithinBounds(contender, shape.pod, *bounds, queues));
        const Seats &seats =
            taken.emplace_back(m_space.knowsFree() || allowed == 0 ? m_space.seat(shape.footprint, allowed)
                                                                   : Seats{{unknownNode, allowed}});
        charge(contender, shape.pod, podsIn(seats), queues);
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
        const PodShape &shape = shapeOf(partiesOf(contender)[size_t(index)]);
        for (const Seat &seat : taken[index]) {
            if (seat.node != unknownNode)
                m_space.unseat(shape.footprint, seat);
        }
        charge(contender, shape.pod, -podsIn(taken[index]), queues);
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
        const PodShapes::Flavors flavors = flavorsHeldFor(*pod, owner, m_cast->diagnosis().snapshot());
        if (pod->rare->placement || !podSetsOf(owner).empty())
            want(contender, replacementOf(*pod, podSetsOf(owner)), pod->rare->placement ? nullptr : &flavors);
        else
            place.hasUnknownPods = true;
        --place.underWay;
        hasLostAny = true;
    }
    return hasLostAny;
}

} // namespace batchscope
