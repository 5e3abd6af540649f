#pragma once

#include "models/schedulers/kueue/headorder.h"
#include "models/schedulers/kueue/waitinglines.h"

#include <map>

namespace batchscope::kueue {

/// All that Kueue's cycles change, but for the ledger.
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

/// Runs Kueue's cycles over the queues below one root, for as long as one settling lasts.
class Cycle
{
public:
    /// From the least to the most.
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

    /// It drops from `queues` those that have no head.
    Progress run(std::vector<Index> &queues);

private:
    void sort(std::span<Head *> heads);
    /// Returns whether use has changed.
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
    std::vector<std::pair<int, int>> m_evictions;      ///< Each victim, and its preemptor.
    std::map<std::pair<int, int>, int> m_timesEvicted; ///< The same pairs, over all cycles.
};

} // namespace batchscope::kueue
