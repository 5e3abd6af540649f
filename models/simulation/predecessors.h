#pragma once

#include "models/simulation/play.h"

namespace batchscope {

/// Follows one play, to tell whose ends have let a contender in.
class Predecessors
{
public:
    using Contenders = QVarLengthArray<int, 3>;

    /// Call it before the play ends the contender.
    void noteQuotaOf(int contender, const Play &play);
    /// `nodes` are those that its end has freed.
    void noteNodesOf(int contender, const std::vector<qsizetype> &nodes);

    /// For one that the last settling has started. The latest end comes first.
    Contenders of(int contender, bool wasJustAdmitted, const Play &play) const;
    /// What it has taken lets no later one in. Call it once all that started together have been asked for.
    void forgetWhatWentTo(int contender, const Play &play);

private:
    struct Freed {
        int contender = 0;
        Quantity amount;
    };

    Contenders ofQuota(int contender, const Play &play) const;
    Contenders ofNodes(int contender, const Play &play) const;

    QHash<QuotaLedger::Index, std::vector<Freed>> m_byAccount; ///< By the account of the cohort tree's root.
    QHash<qsizetype, std::vector<int>> m_byNode;
    int m_last = -1;
};

} // namespace batchscope
