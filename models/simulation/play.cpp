#include "models/simulation/play.h"

namespace batchscope {

Play::Play(const Cast &cast)
    : m_cast(&cast), m_queues(cast.diagnosis().queues()), m_seating(cast), m_podLines(cast)
{
    const Diagnosis &diagnosis = cast.diagnosis();
    std::vector<Ticket> tickets;
    tickets.reserve(size_t(cast.size()));
    for (int contender = 0; contender < cast.size(); ++contender)
        tickets.push_back({cast[contender].entry, cast[contender].priority});
    if (const SchedulerState &manager = diagnosis.snapshot().manager();
        manager.rules && std::ranges::any_of(tickets, &Ticket::entry)) {
        const Queues::Domain &domain = diagnosis.queues().domainOf(manager.info.id);
        m_gate.reset(
            manager.rules->openGate(tickets, diagnosis.situationOf(domain, domain.tree), changeLedger())
                .release());
    }
    for (int contender = 0; contender < cast.size(); ++contender) {
        const Contender &one = cast[contender];
        if (one.waitsForQuota() && (one.isNew || one.entry->rare->retryAt > diagnosis.now()))
            m_gate->leave(contender);
        else if (!one.isNew)
            wantUnplaced(contender);
    }
}

const QuotaLedger *Play::ledger() const
{
    const SchedulerId manager = m_cast->diagnosis().snapshot().manager().info.id;
    return m_gate ? &m_queues.domainOf(manager).tree.ledger() : nullptr;
}

QuotaLedger &Play::changeLedger()
{
    return m_queues.domainOf(m_cast->diagnosis().snapshot().manager().info.id).tree.changeLedger();
}

JobGate::Onward Play::onwardFrom(int contender) const
{
    return m_gate ? m_gate->onwardFrom(contender) : JobGate::Onward::Nodes;
}

void Play::wantUnplaced(int contender)
{
    const Contender &one = (*m_cast)[contender];
    const PodShapes::Flavors noFlavors;
    for (const PodSet &pods : one.unplaced)
        m_seating.want(contender, pods, one.job->activePods == 0 ? &noFlavors : nullptr);
    if (!one.unplaced.empty())
        m_podLines.add(contender);
}

std::vector<int> Play::setDoubtedAside()
{
    std::vector<int> doubted;
    for (int contender = 0; contender < m_cast->size(); ++contender) {
        if ((*m_cast)[contender].wasRefusedNodes && m_seating.wantsNodes(contender) &&
            m_seating.rehearse(contender, m_queues) == Seating::Outcome::Seated)
            doubted.push_back(contender);
    }
    for (const int contender : doubted)
        leaveUnplaced(contender);
    return doubted;
}

void Play::leaveUnplaced(int contender)
{
    m_seating.forgetUnplaced(contender);
}

void Play::join(int contender)
{
    if ((*m_cast)[contender].entry)
        m_gate->join(contender);
    else
        wantUnplaced(contender);
}

std::vector<qsizetype> Play::vacate(int contender)
{
    m_podLines.remove(contender);
    std::vector<qsizetype> nodes = m_seating.vacate(contender, m_queues);
    m_podLines.noteRoomOn(nodes);
    if ((*m_cast)[contender].gang)
        m_podLines.noteQuota();
    return nodes;
}

std::vector<qsizetype> Play::end(int contender)
{
    if (m_gate)
        m_gate->finish(contender, changeLedger());
    return vacate(contender);
}

void Play::reconsider(int contender)
{
    if (m_gate)
        m_gate->reconsider(contender);
}

void Play::reconsiderAll()
{
    if (m_gate)
        m_gate->reconsiderAll();
    m_podLines.noteQuota();
}

void Play::setNominal(const QueueId &queue, const QString &flavor, const QString &resource, Quantity nominal)
{
    m_queues.domainOf(queue.scheduler).tree.setNominal(queue.name, flavor, resource, nominal);
    reconsiderAll();
}

std::vector<int> Play::drain(const QString &node)
{
    std::vector<int> displaced;
    for (int contender = 0; contender < m_cast->size(); ++contender) {
        if (m_seating.displace(contender, node, m_queues)) {
            m_podLines.add(contender);
            displaced.push_back(contender);
        }
    }
    return displaced;
}

bool Play::wantGranted(int contender, const std::vector<GateMove::Grant> &grants)
{
    if (onwardFrom(contender) == JobGate::Onward::OtherCluster)
        return false;
    for (size_t set = 0; set < grants.size(); ++set) {
        PodSet pods = (*m_cast)[contender].entry->size->demand[set];
        pods.count = grants[set].pods;
        m_seating.want(contender, pods, &grants[set].flavors);
    }
    m_podLines.add(contender);
    return m_seating.wantsNodes(contender);
}

std::vector<Play::Happening> Play::settle(Timestamp now)
{
    using enum Happening::Kind;
    std::vector<Happening> happenings;
    for (GateMove &move : m_gate ? m_gate->settle(changeLedger(), now) : std::vector<GateMove>()) {
        if (move.kind == GateMove::Kind::Evicted) {
            vacate(move.ticket);
            happenings.push_back({Evicted, move.ticket, move.preemptor});
            continue;
        }
        const bool wantsNodes = wantGranted(move.ticket, move.grants);
        happenings.push_back({.kind = Admitted, .contender = move.ticket, .grants = std::move(move.grants)});
        if (!wantsNodes)
            happenings.push_back({Started, move.ticket});
    }
    for (const int contender : m_podLines.settle(m_seating, m_queues))
        happenings.push_back({Started, contender});
    return happenings;
}

} // namespace batchscope
