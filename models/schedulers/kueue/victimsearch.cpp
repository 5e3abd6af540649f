#include "models/schedulers/kueue/victimsearch.h"

namespace batchscope::kueue {

VictimSearch::Candidates VictimSearch::candidatesIn(Index queue) const
{
    const Applicant &preemptor = m_trial.applicant;
    const QueueRecord &own = m_trial.queue();
    const bool isOwn = queue == preemptor.queue;
    if (isOwn ? own.policy.ownVictims == QueuePolicy::OwnVictims::None : own.reclaim == Reclaim::Never)
        return {queue, m_trial.holders.in(queue).size()};
    if (!isOwn && own.reclaim == Reclaim::FromAny)
        return {queue};
    const bool takesEquals =
        isOwn && own.policy.ownVictims == QueuePolicy::OwnVictims::LowerOrNewerEqualPriority;
    return {.queue = queue, .highestPriority = preemptor.priority - (takesEquals ? 0 : 1)};
}

int VictimSearch::peek(Candidates &candidates) const
{
    const Applicant &preemptor = m_trial.applicant;
    const QuotaLedger &ledger = m_trial.ledger;
    const auto isLacking = [&](const QuotaLedger::Debit &held) {
        return std::ranges::any_of(m_lacking, [&](Index account) {
            return ledger.account(account).slot == ledger.account(held.account).slot;
        });
    };
    const std::vector<int> &holders = m_trial.holders.in(candidates.queue);
    for (; candidates.position < holders.size(); ++candidates.position) {
        const int ticket = holders[candidates.position];
        const Applicant &holder = m_trial.applicants[ticket];
        if (holder.priority > candidates.highestPriority)
            break;
        const bool isOlderEqual = holder.queue == preemptor.queue && holder.priority == preemptor.priority &&
                                  holder.orderedAt <= preemptor.orderedAt;
        if (!isOlderEqual && std::ranges::any_of(m_trial.holders.debitsOf(ticket), isLacking))
            return ticket;
    }
    return -1;
}

bool VictimSearch::borrows(Index member) const
{
    const QuotaLedger &ledger = m_trial.ledger;
    return std::ranges::any_of(m_lacking, [&](Index own) {
        const Index theirs = ledger.accountOf(member, ledger.account(own).slot);
        return theirs != QuotaLedger::none && ledger.account(theirs).borrowsWith({});
    });
}

bool VictimSearch::fits(bool mayBorrow) const
{
    const QuotaLedger &ledger = m_trial.ledger;
    return std::ranges::all_of(m_request, [&](const QuotaLedger::Debit &one) {
        return one.amount <= ledger.available(one.account) &&
               (mayBorrow || !ledger.account(one.account).borrowsWith(one.amount));
    });
}

void VictimSearch::take(int ticket)
{
    ++m_trial.effort;
    m_trial.ledger.subtract(m_trial.holders.debitsOf(ticket));
    m_taken.push_back(ticket);
}

Victims VictimSearch::conclude(bool mayBorrow)
{
    // Try to spare each victim but the last. The last is needed, since there was no room before it was taken.
    for (auto index = std::ssize(m_taken) - 2; index >= 0; --index) {
        const Debits &held = m_trial.holders.debitsOf(m_taken[size_t(index)]);
        m_trial.ledger.add(held);
        if (fits(mayBorrow))
            m_taken.erase(m_taken.begin() + index);
        else
            m_trial.ledger.subtract(held);
    }
    Victims victims = m_taken;
    giveUp();
    return victims;
}

void VictimSearch::giveUp()
{
    for (const int ticket : std::exchange(m_taken, {}))
        m_trial.ledger.add(m_trial.holders.debitsOf(ticket));
}

FairShare fairShareOf(Index member, const QuotaLedger &ledger)
{
    const double share = ledger.borrowedShare(member);
    const QueueRecord *record = ledger.member(member).record;
    const double weight = record ? record->policy.weight : 1;
    return weight > 0 ? FairShare(false, share / weight) : FairShare(share > 0, share);
}

} // namespace batchscope::kueue
