#include "models/jobs/jobobjects.h"

namespace batchscope {

JobObjects JobObjects::allIn(const Snapshot &snapshot)
{
    JobObjects objects;
    for (const JobTable &table : snapshot.jobs)
        objects.jobs.insert(objects.jobs.end(), table.records().begin(), table.records().end());
    objects.pods.reserve(size_t(snapshot.pods.records().size()));
    for (const auto &pod : snapshot.pods.records())
        objects.pods.push_back(pod.get());
    for (const SchedulerState &scheduler : snapshot.schedulers) {
        for (const RecordsByUid<QueueEntry> *table :
             {&scheduler.entries.records(), &scheduler.gangs.records()}) {
            for (const auto &entry : *table)
                objects.entries.push_back(entry.get());
        }
    }
    return objects;
}

} // namespace batchscope
