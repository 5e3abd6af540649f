#include "models/simulation/predecessors.h"

#include <ranges>

namespace batchscope {

namespace {

constexpr qsizetype mostPredecessors = 5;

const QuotaLedger::Debits &debitsOf(int contender, const Play &play)
{
    static const QuotaLedger::Debits nothing;
    return play.gate() ? play.gate()->heldBy(contender) : nothing;
}

} // namespace

void Predecessors::noteQuotaOf(int contender, const Play &play)
{
    m_last = contender;
    for (const QuotaLedger::Debit &debit : debitsOf(contender, play)) {
        if (debit.amount > Quantity())
            m_byAccount[play.ledger()->rootAccountOf(debit.account)].push_back({contender, debit.amount});
    }
}

void Predecessors::noteNodesOf(int contender, const std::vector<qsizetype> &nodes)
{
    for (const qsizetype node : nodes)
        m_byNode[node].push_back(contender);
}

/// The contenders that freed the resource of which the least is left. A contender is left out if as much as
/// it freed is still free.
Predecessors::Contenders Predecessors::ofQuota(int contender, const Play &play) const
{
    const QuotaLedger &ledger = *play.ledger();
    const QuotaLedger::Debits &debits = debitsOf(contender, play);
    const auto *const scarcest = std::ranges::min_element(debits, {}, [&](const QuotaLedger::Debit &one) {
        return one.amount > Quantity()
                   ? ledger.available(one.account).approximately() / one.amount.approximately()
                   : std::numeric_limits<double>::max();
    });
    const auto freed = scarcest == debits.end()
                           ? m_byAccount.cend()
                           : m_byAccount.constFind(ledger.rootAccountOf(scarcest->account));
    Contenders found;
    if (freed == m_byAccount.cend())
        return found;
    Quantity spare = ledger.available(scarcest->account);
    Quantity lacking = scarcest->amount;
    for (const Freed &one : *freed | std::views::reverse) {
        if (lacking <= Quantity() || found.size() == mostPredecessors)
            break;
        if (!found.isEmpty() && one.amount <= spare) {
            spare -= one.amount;
        } else {
            found.append(one.contender);
            lacking -= one.amount;
        }
    }
    return found;
}

Predecessors::Contenders Predecessors::ofNodes(int contender, const Play &play) const
{
    Contenders found;
    for (const Seating::Party &party : play.seating().partiesOf(contender)) {
        for (const Seat &seat : party.seats) {
            for (const int ended : m_byNode.value(seat.node)) {
                if (found.size() < mostPredecessors && !found.contains(ended))
                    found.insert(found.cbegin(), ended);
            }
        }
    }
    return found;
}

Predecessors::Contenders Predecessors::of(int contender, bool wasJustAdmitted, const Play &play) const
{
    const Contenders found = wasJustAdmitted ? ofQuota(contender, play) : ofNodes(contender, play);
    return found.isEmpty() && m_last >= 0 ? Contenders{m_last} : found;
}

void Predecessors::forgetWhatWentTo(int contender, const Play &play)
{
    for (const QuotaLedger::Debit &debit : debitsOf(contender, play)) {
        if (const auto freed = m_byAccount.find(play.ledger()->rootAccountOf(debit.account));
            freed != m_byAccount.end())
            freed->clear();
    }
    for (const Seating::Party &party : play.seating().partiesOf(contender)) {
        for (const Seat &seat : party.seats)
            m_byNode.remove(seat.node);
    }
}

} // namespace batchscope
