#include "models/history/changes.h"

#include <algorithm>

namespace batchscope {

void Changes::replay(Snapshot &snapshot)
{
    for (JobTable &table : snapshot.jobs)
        table.journalEverything();
    snapshot.pods.journalEverything();
    snapshot.services.journalEverything();
    snapshot.workloads.journalEverything();
}

Changes Changes::takeFrom(Snapshot &snapshot)
{
    Changes changes{
        {}, snapshot.pods.takeChanges(), snapshot.services.takeChanges(), snapshot.workloads.takeChanges()};
    for (JobTable &table : snapshot.jobs)
        std::ranges::move(table.takeChanges(), std::back_inserter(changes.jobs));
    return changes;
}

} // namespace batchscope
