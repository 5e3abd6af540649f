#include "models/history/changes.h"

#include <algorithm>

namespace batchscope {

void Changes::replay(Snapshot &snapshot)
{
    for (JobTable &table : snapshot.jobs)
        table.journalEverything();
    snapshot.pods.journalEverything();
    snapshot.services.journalEverything();
    for (SchedulerState &scheduler : snapshot.schedulers)
        scheduler.entries.journalEverything();
}

Changes Changes::takeFrom(Snapshot &snapshot)
{
    Changes changes{.pods = snapshot.pods.takeChanges(), .services = snapshot.services.takeChanges()};
    for (SchedulerState &scheduler : snapshot.schedulers)
        std::ranges::move(scheduler.entries.takeChanges(), std::back_inserter(changes.entries));
    for (JobTable &table : snapshot.jobs)
        std::ranges::move(table.takeChanges(), std::back_inserter(changes.jobs));
    return changes;
}

const JobIndex &Changes::jobIndex(const Snapshot &snapshot) const
{
    if (index)
        return *index;
    // An object without a UID of its own can go and come back under the same one.
    RecentlyDeleted deleted;
    for (const auto &[before, job, gone] : jobs) {
        if (gone && !snapshot.jobs[job->framework->index].records().contains(job->uid))
            deleted.jobs.insert(job->uid, job);
    }
    for (const auto &[before, pod, gone] : pods) {
        if (gone && pod->mayBeJob() && !snapshot.pods.records().contains(pod->uid))
            deleted.pods.insert(pod->uid, pod);
    }
    index = std::make_shared<const JobIndex>(snapshot, std::move(deleted));
    return *index;
}

} // namespace batchscope
