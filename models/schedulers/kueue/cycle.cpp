#include "models/schedulers/kueue/cycle.h"

namespace batchscope::kueue {

void GateState::release(int ticket, QuotaLedger &ledger)
{
    ledger.subtract(holders.debitsOf(ticket));
    holders.remove(ticket);
}

void Cycle::sort(std::span<Head *> heads)
{
    if (heads.empty() || m_state.applicants->fairStrategies().empty()) {
        sortClassically(heads);
        return;
    }
    m_state.effort += std::ssize(heads);
    sortFairly(heads, m_ledger.rootOf(heads.front()->applicant->queue), m_ledger);
}

Cycle::Progress Cycle::run(std::vector<Index> &queues)
{
    m_progress = Progress::None;
    m_heads.clear();
    std::erase_if(queues, [this](Index queue) { return m_state.lines.headOf(queue) < 0; });
    for (const Index queue : queues) {
        const int ticket = m_state.lines.headOf(queue);
        const Applicant &applicant = (*m_state.applicants)[ticket];
        m_heads.push_back({ticket, &applicant,
                           assign({applicant, *m_state.applicants, m_state.holders, m_ledger, m_state.effort},
                                  m_state.lines.cursorsOf(ticket))});
    }
    std::vector<Head *> order;
    order.reserve(m_heads.size());
    for (Head &head : m_heads)
        order.push_back(&head);

    // The order matters only while some head could still be admitted or preempt.
    const auto couldMove = [](const Head *head) {
        return head->assignment.outcome >= Assignment::Outcome::Preempts;
    };
    if (std::ranges::any_of(order, couldMove))
        sort(order);
    // A change of use moves the shares of cohorts, and never the share of another queue.
    const bool isOrderUnsteady = !queues.empty() && !m_state.applicants->fairStrategies().empty() &&
                                 m_ledger.member(m_ledger.rootOf(queues.front())).height > 1;
    for (auto head = order.begin(); head != order.end(); ++head) {
        if (process(**head) && isOrderUnsteady && std::any_of(head + 1, order.end(), couldMove))
            sort({head + 1, order.end()});
    }

    for (const Debits &booking : m_bookings)
        m_ledger.subtract(booking);
    m_bookings.clear();
    for (const auto &[victim, preemptor] : std::exchange(m_evictions, {})) {
        ++m_timesEvicted[{victim, preemptor}];
        m_state.release(victim, m_ledger);
        m_state.lines.add(victim);
        m_state.lines.unparkKindOf(victim);
        m_moves.push_back({GateMove::Kind::Evicted, victim, preemptor});
        m_progress = Progress::Evicted;
    }
    return m_progress;
}

bool Cycle::process(const Head &head)
{
    const Assignment &assignment = head.assignment;
    const QueueRecord &queue = *m_ledger.member(head.applicant->queue).record;
    if (assignment.outcome < Assignment::Outcome::Preempts) {
        refuse(head, !queue.isStrictFifo);
        // A queue that can take back whatever it lends need not keep others from borrowing.
        return assignment.outcome == Assignment::Outcome::NoVictims && queue.reclaim != Reclaim::FromAny &&
               book(bookingWithoutVictims(assignment));
    }
    if (!stillFits(assignment)) {
        refuse(head, false);
        return false;
    }
    if (assignment.outcome == Assignment::Outcome::Fits) {
        admit(head);
        return true;
    }
    if (repeatsItself(head)) {
        m_state.hasMetLoop = true;
        refuse(head, !queue.isStrictFifo);
        return false;
    }
    for (const int victim : assignment.victims)
        m_evictions.emplace_back(victim, head.ticket);
    m_state.lines.resumeAt(head.ticket, {});
    if (!queue.isStrictFifo)
        m_state.lines.keepInFront(head.ticket);
    return book(assignment.debits);
}

/// Whether the head has already preempted one of its victims twice. Preemption can loop: a borrower takes the
/// quota that a preemptor has freed, the victim reclaims it, and all begins again.
bool Cycle::repeatsItself(const Head &head) const
{
    return std::ranges::any_of(head.assignment.victims, [&](int victim) {
        const auto times = m_timesEvicted.find({victim, head.ticket});
        return times != m_timesEvicted.end() && times->second >= 2;
    });
}

/// Whether the assignment still fits after the earlier heads of this cycle. Their victims count as gone, and
/// the assignment fails if it shares a victim with them.
bool Cycle::stillFits(const Assignment &assignment)
{
    Victims gone = assignment.victims;
    for (const auto &[victim, preemptor] : m_evictions) {
        if (std::ranges::count(assignment.victims, victim) > 0)
            return false;
        gone.push_back(victim);
    }
    for (const int victim : gone)
        m_ledger.subtract(m_state.holders.debitsOf(victim));
    const bool fits = std::ranges::all_of(assignment.debits, [this](const QuotaLedger::Debit &one) {
        return one.amount <= m_ledger.available(one.account);
    });
    for (const int victim : gone)
        m_ledger.add(m_state.holders.debitsOf(victim));
    return fits;
}

bool Cycle::book(const Debits &debits)
{
    if (std::ranges::all_of(debits, [](const QuotaLedger::Debit &one) { return one.amount == Quantity(); }))
        return false;
    m_ledger.add(m_bookings.emplace_back(debits));
    return true;
}

/// The quota to keep from other heads for a head that needs victims and has found none. It is capped by the
/// queue's nominal quota or, if the head would borrow, by the borrowing limit.
Debits Cycle::bookingWithoutVictims(const Assignment &assignment) const
{
    Debits booking = assignment.debits;
    for (QuotaLedger::Debit &debit : booking) {
        const QuotaLedger::Account &account = m_ledger.account(debit.account);
        if (const std::optional<Quantity> limit =
                assignment.borrowingLevel > 0 ? account.borrowingLimit : Quantity())
            debit.amount =
                std::max(std::min(debit.amount, account.nominal + *limit - account.used), Quantity());
    }
    return booking;
}

void Cycle::admit(const Head &head)
{
    const Assignment &assignment = head.assignment;
    m_state.lines.remove(head.ticket);
    m_state.lastReservation += 1ms;
    m_state.holders.add(head.ticket, assignment.debits, m_state.lastReservation);
    m_ledger.add(assignment.debits);

    GateMove &move = m_moves.emplace_back(GateMove{GateMove::Kind::Admitted, head.ticket});
    for (const qint64 pods : assignment.pods)
        move.grants.push_back({pods});
    for (size_t ask = 0; const GroupAsk::Option *option : assignment.chosen) {
        GateMove::Grant &grant = move.grants[head.applicant->request->asks[ask++].podSet];
        if (option->flavor)
            grant.flavors.append(option->flavor);
    }
    m_progress = std::max(m_progress, Progress::Moved);
}

/// A head that has flavors left to try is not parked.
void Cycle::refuse(const Head &head, bool mayPark)
{
    const auto isUnderWay = [](const FlavorCursors &cursors) {
        return std::ranges::any_of(cursors, [](int position) { return position > 0; });
    };
    const FlavorCursors &cursors = head.assignment.cursors;
    if (mayPark && !isUnderWay(cursors)) {
        m_state.lines.park(head.ticket);
        m_progress = std::max(m_progress, Progress::Moved);
        return;
    }
    if (isUnderWay(cursors) || isUnderWay(m_state.lines.cursorsOf(head.ticket)))
        m_progress = std::max(m_progress, Progress::OtherFlavors);
    m_state.lines.resumeAt(head.ticket, cursors);
}

} // namespace batchscope::kueue
