#pragma once

#include "models/schedulers/kueue/applicants.h"

namespace batchscope::kueue {

/// The Workloads that hold quota. Each queue's list is in the order in which they would be preempted.
class Holders
{
public:
    Holders(const Applicants &applicants, const QuotaLedger &ledger)
        : m_applicants(&applicants), m_holdings(size_t(applicants.size())), m_byQueue(ledger.members().size())
    {
    }

    bool holds(int ticket) const { return m_holdings[size_t(ticket)].reservedAt.has_value(); }
    const Debits &debitsOf(int ticket) const { return m_holdings[size_t(ticket)].debits; }
    const std::vector<int> &in(Index queue) const { return m_byQueue[size_t(queue)]; }
    /// Whether `one` is preempted before `other`. The lower priority goes first, then the later reservation,
    /// and then the lower UID.
    bool goesBefore(int one, int other) const;

    /// Neither `add` nor `remove` changes the ledger.
    void add(int ticket, const Debits &debits, Timestamp reservedAt);
    void remove(int ticket);

private:
    struct Holding {
        Debits debits;
        std::optional<Timestamp> reservedAt;
    };

    const Applicants *m_applicants;
    std::vector<Holding> m_holdings; ///< By ticket.
    std::vector<std::vector<int>> m_byQueue;
};

/// Everything that one attempt to admit a Workload reads. The attempt leaves the ledger as it found it.
struct Trial {
    const Applicant &applicant;
    const Applicants &applicants;
    const Holders &holders;
    QuotaLedger &ledger;
    qint64 &effort;

    const QueueRecord &queue() const { return *ledger.member(applicant.queue).record; }
};

} // namespace batchscope::kueue
