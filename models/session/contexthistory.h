#pragma once

#include "models/history/historyplace.h"
#include "models/session/workspace.h"

/// Finds the history that belongs to a context.
namespace batchscope {

HistoryOwner historyOwnerOf(const KnownContext &known);
/// Where the history of the cluster that the context last recorded is stored.
Result<HistoryPlace> historyOf(const KnownContext &known);

/// Whether some program, this one included, writes the history of the context's cluster.
bool isBeingRecorded(const KnownContext &known);

} // namespace batchscope
