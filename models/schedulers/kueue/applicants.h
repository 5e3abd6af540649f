#pragma once

#include "models/admission/scheduler.h"

#include <deque>

namespace batchscope::kueue {

using Index = QuotaLedger::Index;
using Debits = QuotaLedger::Debits;

/// What one pod set asks of one resource group.
struct GroupAsk {
    struct Option {
        const FlavorRecord *flavor = nullptr; ///< Null if the flavor cannot be read.
        int position = 0;                     ///< The flavor's index in the resource group.
        QVarLengthArray<Index, 4> accounts;   ///< One account for each amount in `perPod`.
    };

    size_t podSet = 0;
    QVarLengthArray<Quantity, 4> perPod;
    std::vector<Option> options; ///< The flavors that suit the pods.
    int lastPosition = 0;
};

/// What equal Workloads ask of one ClusterQueue.
struct QuotaRequest {
    std::vector<GroupAsk> asks;
    QVarLengthArray<qint64, 4> pods; ///< The number of pods in each pod set.
    QVarLengthArray<qint64, 4> leastPods;
    bool isImpossible = false;
};

/// A Workload, with everything that is needed to simulate its admission.
struct Applicant {
    Index queue = QuotaLedger::none;       ///< `none` if the Workload takes no part in the simulation.
    const QuotaRequest *request = nullptr; ///< Null if it may not wait in line, as when it is held.
    qint64 priority = 0;
    Timestamp orderedAt;
    int rank = 0; ///< Its place among the Workloads of all queues, by priority, age and UID.
    int uidRank = 0;
    int kind = 0; ///< Equal for Workloads with the same request and priority, which are refused together.
};

/// The Workloads of one play, indexed by ticket. They never change during the play.
class Applicants
{
public:
    Applicants(const std::vector<Ticket> &tickets, const Situation &situation);
    Q_DISABLE_COPY_MOVE(Applicants)
    ~Applicants() = default;

    const Applicant &operator[](int ticket) const { return m_all[size_t(ticket)]; }
    int size() const { return int(m_all.size()); }
    int kinds() const { return m_kinds; }
    /// The preemption strategies of fair sharing. Empty if fair sharing is off.
    const std::vector<QuotaRules::FairStrategy> &fairStrategies() const { return m_fairStrategies; }
    const QStringList &assumptions() const { return m_assumptions; }

private:
    void rank(const std::vector<Ticket> &tickets);

    std::vector<Applicant> m_all;
    std::deque<QuotaRequest> m_requests;
    int m_kinds = 0;
    std::vector<QuotaRules::FairStrategy> m_fairStrategies;
    QStringList m_assumptions;
};

} // namespace batchscope::kueue
