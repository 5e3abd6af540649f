#include "models/schedulers/schedulerlist.h"

#include "models/schedulers/kueue/kueuescheduler.h"
#include "models/schedulers/volcano/volcanoscheduler.h"

namespace batchscope {

const std::vector<const SchedulerPlugin *> &allSchedulers()
{
    static const std::vector<const SchedulerPlugin *> schedulers{&kueue::scheduler(), &volcano::scheduler()};
    return schedulers;
}

std::vector<const MarkReader *> allMarkReaders()
{
    return {allSchedulers().begin(), allSchedulers().end()};
}

Snapshot snapshotWithSchedulers(const Catalogue &catalogue)
{
    Snapshot snapshot(catalogue);
    for (const SchedulerPlugin *scheduler : allSchedulers())
        snapshot.schedulers.push_back({.info = scheduler->info(), .rules = scheduler});
    return snapshot;
}

} // namespace batchscope
