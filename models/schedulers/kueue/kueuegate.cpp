#include "models/schedulers/kueue/kueuegate.h"

#include "models/schedulers/kueue/cycle.h"
#include "models/schedulers/kueue/kueueadmission.h"

#include <map>

namespace batchscope::kueue {

namespace {

/// Simulates Kueue's scheduler. Kueue retries parked Workloads a second after quota is freed. Here they are
/// retried once the cycles make no more progress.
class KueueGate : public JobGate
{
public:
    KueueGate(const std::vector<Ticket> &tickets, const Situation &situation, QuotaLedger &ledger);

    std::unique_ptr<JobGate> copy() const override { return std::make_unique<KueueGate>(*this); }
    void leave(int ticket) override { m_state.lines.remove(ticket); }
    void join(int ticket) override;
    void reconsider(int ticket) override;
    void reconsiderAll() override;
    void finish(int ticket, QuotaLedger &ledger) override;
    std::vector<GateMove> settle(QuotaLedger &ledger, Timestamp now) override;
    const Debits &heldBy(int ticket) const override { return m_state.holders.debitsOf(ticket); }
    Onward onwardFrom(int ticket) const override;
    QStringList assumptions() const override;
    qint64 effort() const override { return m_state.effort; }

private:
    /// The queues below one root.
    struct Tree {
        std::vector<Index> queues;
        bool isStirred = false;
        bool wantsUnparking = false;
        std::vector<int> reconsidered;
    };

    static GateState emptyState(const std::shared_ptr<const Applicants> &applicants,
                                const QuotaLedger &ledger, Timestamp now);
    void addHolder(int ticket, const QueueEntry &workload, const QuotaLedger &ledger, Timestamp now);
    void coverHolders(QuotaLedger &ledger) const;
    /// Marks the ticket's tree for the next `settle`, and returns the tree. Null if the ticket takes no part.
    Tree *stirTreeOf(int ticket);
    bool unparkWhatIsDue(Tree &tree);
    void settleTree(Tree &tree, QuotaLedger &ledger, std::vector<GateMove> &moves);

    GateState m_state;
    std::map<Index, Tree> m_trees; ///< By root.
    std::vector<Index> m_roots;    ///< By member.
    std::vector<Onward> m_onward;  ///< By member.
    std::vector<int> m_leaving; ///< The tickets that have been evicted, and hold quota until their pods stop.
};

GateState KueueGate::emptyState(const std::shared_ptr<const Applicants> &applicants,
                                const QuotaLedger &ledger, Timestamp now)
{
    return {applicants, {*applicants, ledger}, {*applicants, ledger}, now};
}

KueueGate::KueueGate(const std::vector<Ticket> &tickets, const Situation &situation, QuotaLedger &ledger)
    : m_state(emptyState(std::make_shared<const Applicants>(tickets, situation), ledger, situation.now))
{
    for (Index member = 0; const QuotaLedger::Member &one : ledger.members()) {
        m_roots.push_back(ledger.rootOf(member));
        const bool hasChecks = one.isQueue && !one.record->admissionChecks.isEmpty();
        m_onward.push_back(!hasChecks                                      ? Onward::Nodes
                           : mayRunElsewhere(*one.record, situation.state) ? Onward::OtherCluster
                                                                           : Onward::AdmissionChecks);
        if (one.isQueue)
            m_trees[m_roots.back()].queues.push_back(member);
        // The head of a strict queue is never parked.
        if (one.isQueue && one.record->isStrictFifo)
            m_state.lines.unpark(member);
        ++member;
    }
    for (int ticket = 0; ticket < std::ssize(tickets); ++ticket) {
        if ((*m_state.applicants)[ticket].queue == QuotaLedger::none)
            continue;
        if (const QueueEntry &workload = *tickets[size_t(ticket)].entry; workload.holdsQuota)
            addHolder(ticket, workload, ledger, situation.now);
        else
            m_state.lines.add(ticket);
    }
    coverHolders(ledger);
}

void KueueGate::addHolder(int ticket, const QueueEntry &workload, const QuotaLedger &ledger, Timestamp now)
{
    Debits debits;
    for (const auto &[flavor, amounts] : workload.reserved.asKeyValueRange()) {
        for (const auto &[resource, amount] : amounts) {
            if (const Index account =
                    ledger.accountOf((*m_state.applicants)[ticket].queue, flavor, resource.text());
                account != QuotaLedger::none)
                debits.append({account, amount});
        }
    }
    m_state.holders.add(ticket, debits, workload.reservedAt.value_or(now));
    m_state.lastReservation = std::max(m_state.lastReservation, workload.reservedAt.value_or(now));
    if (workload.state == EntryState::Held ||
        (workload.rare->evictedAt && workload.rare->evictedAt >= workload.reservedAt))
        m_leaving.push_back(ticket);
}

/// Raises each queue's use to at least what its Workloads hold. A queue's status may lag behind its
/// Workloads, or be missing.
void KueueGate::coverHolders(QuotaLedger &ledger) const
{
    std::map<Index, Quantity> held;
    for (int ticket = 0; ticket < m_state.applicants->size(); ++ticket) {
        for (const QuotaLedger::Debit &debit : heldBy(ticket))
            held[debit.account] += debit.amount;
    }
    for (const auto &[account, amount] : held)
        ledger.add(account, std::max(amount - ledger.account(account).used, Quantity()));
}

KueueGate::Tree *KueueGate::stirTreeOf(int ticket)
{
    const Index queue = (*m_state.applicants)[ticket].queue;
    if (queue == QuotaLedger::none)
        return nullptr;
    Tree &tree = m_trees[m_roots[size_t(queue)]];
    tree.isStirred = true;
    return &tree;
}

void KueueGate::join(int ticket)
{
    if (!stirTreeOf(ticket) || m_state.holders.holds(ticket))
        return;
    m_state.lines.add(ticket);
    m_state.lines.unparkKindOf(ticket);
}

void KueueGate::reconsider(int ticket)
{
    if (Tree *tree = stirTreeOf(ticket)) {
        tree->wantsUnparking |= m_state.holders.holds(ticket);
        tree->reconsidered.push_back(ticket);
    }
}

void KueueGate::reconsiderAll()
{
    for (auto &[root, tree] : m_trees)
        tree.isStirred = tree.wantsUnparking = true;
}

void KueueGate::finish(int ticket, QuotaLedger &ledger)
{
    Tree *tree = stirTreeOf(ticket);
    m_state.lines.remove(ticket);
    if (tree && m_state.holders.holds(ticket)) {
        m_state.release(ticket, ledger);
        tree->wantsUnparking = true;
    }
}

/// Unparks the Workloads that are due to be tried again. Returns whether any were due.
bool KueueGate::unparkWhatIsDue(Tree &tree)
{
    const bool isAnyDue = tree.wantsUnparking || !tree.reconsidered.empty();
    for (const int ticket : std::exchange(tree.reconsidered, {}))
        m_state.lines.unparkKindOf(ticket);
    if (std::exchange(tree.wantsUnparking, false)) {
        for (const Index queue : tree.queues)
            m_state.lines.unpark(queue);
    }
    return isAnyDue;
}

void KueueGate::settleTree(Tree &tree, QuotaLedger &ledger, std::vector<GateMove> &moves)
{
    // Without a limit, a head that another head's booking shuts out would go round its flavors for ever.
    constexpr int mostFruitlessCycles = 16;
    int fruitless = 0;
    Cycle cycle(m_state, ledger, moves);
    for (std::vector<Index> queues = tree.queues;;) {
        const Cycle::Progress progress = cycle.run(queues);
        fruitless = progress == Cycle::Progress::OtherFlavors ? fruitless + 1 : 0;
        if (progress == Cycle::Progress::Evicted) {
            tree.wantsUnparking = true;
            queues = tree.queues;
        } else if (progress == Cycle::Progress::None || fruitless > mostFruitlessCycles) {
            if (!unparkWhatIsDue(tree))
                return;
            fruitless = 0;
            queues = tree.queues;
        }
    }
}

std::vector<GateMove> KueueGate::settle(QuotaLedger &ledger, Timestamp now)
{
    m_state.lastReservation = std::max(m_state.lastReservation, now);
    std::vector<GateMove> moves;
    for (const int ticket : std::exchange(m_leaving, {})) {
        if (!m_state.holders.holds(ticket))
            continue;
        finish(ticket, ledger);
        join(ticket);
        moves.push_back({GateMove::Kind::Evicted, ticket});
    }
    for (auto &[root, tree] : m_trees) {
        if (std::exchange(tree.isStirred, false))
            settleTree(tree, ledger, moves);
    }
    return moves;
}

JobGate::Onward KueueGate::onwardFrom(int ticket) const
{
    const Index queue = (*m_state.applicants)[ticket].queue;
    return queue == QuotaLedger::none ? Onward::Nodes : m_onward[size_t(queue)];
}

QStringList KueueGate::assumptions() const
{
    QStringList sentences = m_state.applicants->assumptions();
    if (m_state.hasMetLoop)
        sentences.append(tr("Some jobs could preempt each other without end. The model lets no job preempt "
                            "the same one more than twice."));
    return sentences;
}

} // namespace

std::unique_ptr<JobGate> openGate(const std::vector<Ticket> &tickets, const Situation &situation,
                                  QuotaLedger &ledger)
{
    return std::make_unique<KueueGate>(tickets, situation, ledger);
}

} // namespace batchscope::kueue
