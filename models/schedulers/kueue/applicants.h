#pragma once

#include "models/admission/scheduler.h"

#include <deque>

namespace batchscope::kueue {

using Index = QuotaLedger::Index;
using Debits = QuotaLedger::Debits;

/// What one pod set asks of one resource group.
struct GroupAsk {
    struct Option {
        const FlavorRecord *flavor = nullptr; ///< Null if it cannot be read.
        int position = 0;                     ///< Among the group's flavors.
        QVarLengthArray<Index, 4> accounts;   ///< In step with `perPod`.
    };

    size_t podSet = 0;
    QVarLengthArray<Quantity, 4> perPod;
    std::vector<Option> options; ///< The flavors that suit the pods.
    int lastPosition = 0;
};

/// What equal Workloads ask of one ClusterQueue.
struct QuotaRequest {
    std::vector<GroupAsk> asks;
    QVarLengthArray<qint64, 4> pods; ///< Of each pod set.
    QVarLengthArray<qint64, 4> leastPods;
    bool isImpossible = false;
};

/// A Workload, with all that its admission needs looked up.
struct Applicant {
    Index queue = QuotaLedger::none;       ///< `none` for one that takes no part.
    const QuotaRequest *request = nullptr; ///< Null for one that may not wait in line.
    qint64 priority = 0;
    Timestamp orderedAt;
    int rank = 0; ///< By priority, age and UID, over all queues.
    int uidRank = 0;
    int kind = 0; ///< Those of one kind are refused together.
};

/// The Workloads of one play, which never change during it.
class Applicants
{
public:
    Applicants(const std::vector<Ticket> &tickets, const Situation &situation);
    Q_DISABLE_COPY_MOVE(Applicants)
    ~Applicants() = default;

    const Applicant &operator[](int ticket) const { return m_all[size_t(ticket)]; }
    int size() const { return int(m_all.size()); }
    int kinds() const { return m_kinds; }
    /// Empty without fair sharing.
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
