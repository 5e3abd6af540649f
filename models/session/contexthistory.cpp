#include "models/session/contexthistory.h"

#include "models/history/database.h"
#include "models/support/platform/filelock.h"

namespace batchscope {

HistoryOwner historyOwnerOf(const KnownContext &known)
{
    // The user of a context that is only in the keychain has the context's name.
    return HistoryOwner::of(known.name, known.sourceFile(), known.cluster(),
                            known.inFile ? known.inFile->userName : known.name);
}

Result<HistoryPlace> historyOf(const KnownContext &known)
{
    return lastHistoryPlace(historyOwnerOf(known));
}

bool isBeingRecorded(const KnownContext &known)
{
    const Result<HistoryPlace> place = historyOf(known);
    return place && FileLock::isHeldByAnyone(place->lockPath());
}

} // namespace batchscope
