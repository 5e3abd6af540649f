#pragma once

#include "models/schedulers/kueue/victimsearch.h"

namespace batchscope::kueue {

/// For each ask of a request, the position of the flavor at which its search begins. Empty for the first of
/// each.
using FlavorCursors = QVarLengthArray<int, 4>;

/// The flavors and the victims that Kueue chooses for the head of a queue.
struct Assignment {
    enum class Outcome { NoFit, NoVictims, Preempts, Fits };

    Outcome outcome = Outcome::NoFit;
    int borrowingLevel = 0; ///< The height of the lowest cohort that has room for it.
    Debits debits;
    Lacking lacking;
    Victims victims;
    QVarLengthArray<qint64, 4> pods;                     ///< Of each pod set.
    QVarLengthArray<const GroupAsk::Option *, 4> chosen; ///< In step with the asks.
    FlavorCursors cursors; ///< Where the next trial goes on, if this one comes to nothing.
};

Assignment assign(const Trial &trial, const FlavorCursors &cursors);

} // namespace batchscope::kueue
