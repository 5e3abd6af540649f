#pragma once

#include "models/simulation/play.h"

namespace batchscope {

/// Follows one play, to tell which contenders made room for another by ending.
class Predecessors
{
public:
    using Contenders = QVarLengthArray<int, 3>;

    /// Notes the quota that the contender is about to free. Call it before `Play::end`.
    void noteQuotaOf(int contender, const Play &play);
    /// Notes the nodes that the contender's end has freed.
    void noteNodesOf(int contender, const std::vector<qsizetype> &nodes);

    /// The contenders whose ends let `contender` start, the latest first. Call it for a contender that the
    /// last `Play::settle` started.
    Contenders of(int contender, bool wasJustAdmitted, const Play &play) const;
    /// Forgets the freed quota and nodes that the contender has taken, so that they do not explain a later
    /// start too. Call `of` first for all the contenders that started together.
    void forgetWhatWentTo(int contender, const Play &play);

private:
    struct Freed {
        int contender = 0;
        Quantity amount;
    };

    Contenders ofQuota(int contender, const Play &play) const;
    Contenders ofNodes(int contender, const Play &play) const;

    /// By the account at the root of the cohort tree.
    QHash<QuotaLedger::Index, std::vector<Freed>> m_byAccount;
    QHash<qsizetype, std::vector<int>> m_byNode;
    int m_last = -1;
};

} // namespace batchscope
