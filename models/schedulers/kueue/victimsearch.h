#pragma once

#include "models/schedulers/kueue/holders.h"

namespace batchscope::kueue {

using Victims = std::vector<int>;
/// The accounts of the preemptor's queue that lack room for its request.
using Lacking = QVarLengthArray<Index, 4>;

/// The steps that classic and fair preemption share: going through a queue's candidates, and taking their
/// quota off the ledger on trial.
class VictimSearch
{
public:
    /// A cursor over the candidates that one queue has left.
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

    /// The queue's Workloads that the preemptor's policies let it preempt. `peek` skips those that hold
    /// nothing which the preemptor lacks.
    Candidates candidatesIn(Index queue) const;
    /// Moves the cursor to the next candidate, without passing it, and returns its ticket. Negative if none
    /// is left.
    int peek(Candidates &candidates) const;
    /// Whether the queue or cohort borrows something that the preemptor lacks.
    bool borrows(Index member) const;

    bool fits(bool mayBorrow) const;
    void take(int ticket);
    /// Returns enough of the taken victims to make room, with none to spare. It puts the quota of all taken
    /// victims back into the ledger.
    Victims conclude(bool mayBorrow);
    void giveUp();

private:
    const Trial &m_trial;
    const Debits &m_request;
    const Lacking &m_lacking;
    Victims m_taken;
};

/// The victims without fair sharing. Empty if no victims would make room.
Victims findClassicVictims(VictimSearch &search);
/// The victims under fair sharing. Empty if no victims would make room.
Victims findFairVictims(VictimSearch &search);

/// The weighted share of a queue or cohort under fair sharing. The flag is set for a borrower of weight 0,
/// which puts its share above all others.
using FairShare = std::pair<bool, double>;
FairShare fairShareOf(Index member, const QuotaLedger &ledger);

} // namespace batchscope::kueue
