#pragma once

#include "models/schedulers/kueue/headorder.h"
#include "models/schedulers/kueue/waitinglines.h"

#include <map>

namespace batchscope::kueue {

/// Everything that Kueue's scheduling cycles change, apart from the ledger.
struct GateState {
    std::shared_ptr<const Applicants> applicants;
    Holders holders;
    WaitingLines lines;
    Timestamp lastReservation;
    qint64 effort = 0;
    bool hasMetLoop = false; ///< Some jobs went on preempting each other.

    /// Frees a holder's quota.
    void release(int ticket, QuotaLedger &ledger);
};

/// Runs Kueue's scheduling cycles over the queues of one cohort tree. One object serves one call of
/// `JobGate::settle`.
class Cycle
{
public:
    /// What a cycle achieved, from the least to the most.
    enum class Progress {
        None,
        OtherFlavors, ///< Some head will try other flavors next time.
        Moved,        ///< A head was admitted or parked.
        Evicted
    };

    Cycle(GateState &state, QuotaLedger &ledger, std::vector<GateMove> &moves)
        : m_state(state), m_ledger(ledger), m_moves(moves)
    {
    }

    /// Runs one cycle, which tries the head of each queue. It first removes from `queues` the queues that
    /// have no head.
    Progress run(std::vector<Index> &queues);

private:
    void sort(std::span<Head *> heads);
    /// Admits the head, preempts for it or refuses it. Returns whether the ledger has changed.
    bool process(const Head &head);
    bool stillFits(const Assignment &assignment);
    bool repeatsItself(const Head &head) const;
    bool book(const Debits &debits);
    Debits bookingWithoutVictims(const Assignment &assignment) const;
    void admit(const Head &head);
    void refuse(const Head &head, bool mayPark);

    GateState &m_state;
    QuotaLedger &m_ledger;
    std::vector<GateMove> &m_moves;
    Progress m_progress = Progress::None;
    std::vector<Head> m_heads;
    std::vector<Debits> m_bookings;
    std::vector<std::pair<int, int>> m_evictions; ///< Each victim, and its preemptor.
    /// How often each such pair has occurred, over all cycles.
    std::map<std::pair<int, int>, int> m_timesEvicted;
};

} // namespace batchscope::kueue
