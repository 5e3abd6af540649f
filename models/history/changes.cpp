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

Changes Changes::takeFrom(Snapshot &snapshot, FollowedJobs &followed)
{
    Changes changes{.pods = snapshot.pods.takeChanges(), .services = snapshot.services.takeChanges()};
    for (SchedulerState &scheduler : snapshot.schedulers)
        std::ranges::move(scheduler.entries.takeChanges(), std::back_inserter(changes.entries));
    for (JobTable &table : snapshot.jobs)
        std::ranges::move(table.takeChanges(), std::back_inserter(changes.jobs));

    // An object without a UID of its own can go and come back under the same one.
    RecentlyDeleted deleted;
    for (const auto &[before, job, gone] : changes.jobs) {
        if (gone && !snapshot.jobs[job->framework->index].records().contains(job->uid))
            deleted.jobs.insert(job->uid, job);
    }
    for (const auto &[before, pod, gone] : changes.pods) {
        if (gone && pod->mayBeJob() && !snapshot.pods.records().contains(pod->uid))
            deleted.pods.insert(pod->uid, pod);
    }
    changes.index = followed.indexWith(std::move(deleted));
    return changes;
}

} // namespace batchscope
