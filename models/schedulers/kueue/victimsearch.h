#pragma once

#include "models/schedulers/kueue/holders.h"

namespace batchscope::kueue {

using Victims = std::vector<int>;
/// Accounts of the preemptor's queue.
using Lacking = QVarLengthArray<Index, 4>;

/// What both kinds of preemption do: go through the candidates of a queue, and take them off the ledger on
/// trial.
class VictimSearch
{
public:
    /// The candidates that one queue has left.
    struct Candidates {
        Index queue = QuotaLedger::none;
        size_t position = 0;
        qint64 highestPriority = std::numeric_limits<qint64>::max();
    };

    VictimSearch(const Trial &trial, const Debits &request, const Lacking &lacking)
        : m_trial(trial), m_request(request), m_lacking(lacking)
    {
    }

    const Trial &trial() const { return m_trial; }
    const Debits &request() const { return m_request; }
    const Lacking &lacking() const { return m_lacking; }

    /// Those that the preemptor's policies allow, and that hold something which it lacks.
    Candidates candidatesIn(Index queue) const;
    /// Negative if none is left.
    int peek(Candidates &candidates) const;
    /// Whether the queue or cohort borrows something that the preemptor lacks.
    bool borrows(Index member) const;

    bool fits(bool mayBorrow) const;
    void take(int ticket);
    /// Puts back all that were taken. Of them, it returns a set that is enough and has none to spare.
    Victims conclude(bool mayBorrow);
    void giveUp();

private:
    const Trial &m_trial;
    const Debits &m_request;
    const Lacking &m_lacking;
    Victims m_taken;
};

/// Both are empty if no victims would make room.
Victims findClassicVictims(VictimSearch &search);
Victims findFairVictims(VictimSearch &search);

/// The rank of a queue or cohort under fair sharing. One of weight 0 that borrows is above all others.
using FairShare = std::pair<bool, double>;
FairShare fairShareOf(Index member, const QuotaLedger &ledger);

} // namespace batchscope::kueue
