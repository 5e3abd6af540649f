#pragma once

#include "models/schedulers/kueue/victimsearch.h"

namespace batchscope::kueue {

/// For each GroupAsk of a request, the position of the flavor at which the search begins. An ask without a
/// cursor begins at its first flavor.
using FlavorCursors = QVarLengthArray<int, 4>;

/// The flavors and the victims that Kueue chooses for the head of a queue.
struct Assignment {
    enum class Outcome { NoFit, NoVictims, Preempts, Fits };

    Outcome outcome = Outcome::NoFit;
    /// The height of the lowest cohort that has room for the Workload. It is 0 if the Workload need not
    /// borrow.
    int borrowingLevel = 0;
    Debits debits;
    Lacking lacking;
    Victims victims;
    QVarLengthArray<qint64, 4> pods;                     ///< The number of pods in each pod set.
    QVarLengthArray<const GroupAsk::Option *, 4> chosen; ///< One flavor for each GroupAsk of the request.
    FlavorCursors cursors; ///< Where the next search for flavors begins, if this one admits nothing.
};

Assignment assign(const Trial &trial, const FlavorCursors &cursors);

} // namespace batchscope::kueue
