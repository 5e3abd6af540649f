#include "models/schedulers/schedulerlist.h"

#include "models/schedulers/coscheduling/coscheduler.h"
#include "models/schedulers/kai/kaischeduler.h"
#include "models/schedulers/kueue/kueuescheduler.h"
#include "models/schedulers/volcano/volcanoscheduler.h"

namespace batchscope {

const std::vector<const SchedulerPlugin *> &allSchedulers()
{
    static const std::vector<const SchedulerPlugin *> schedulers{
        &kueue::scheduler(), &volcano::scheduler(), &kai::scheduler(), &coscheduling::scheduler()};
    return schedulers;
}

std::vector<const MarkReader *> allMarkReaders()
{
    return {allSchedulers().begin(), allSchedulers().end()};
}

std::vector<TargetRule> builtInTargetRules()
{
    std::vector<TargetRule> rules = operatorTargetRules();
    for (const SchedulerPlugin *scheduler : allSchedulers())
        std::ranges::move(scheduler->targetRules(), std::back_inserter(rules));
    return rules;
}

ProtobufSchemas schemasWithSchedulers(const QStringList &ownerKeys)
{
    std::vector<std::string> prefixes;
    std::ranges::transform(ownerKeys, std::back_inserter(prefixes), &QString::toStdString);
    for (const SchedulerPlugin *scheduler : allSchedulers()) {
        const std::vector<std::string_view> own = scheduler->annotationPrefixes();
        prefixes.insert(prefixes.end(), own.begin(), own.end());
    }
    return protobufSchemas(std::move(prefixes));
}

Snapshot snapshotWithSchedulers(const Catalogue &catalogue)
{
    Snapshot snapshot(catalogue);
    for (const SchedulerPlugin *scheduler : allSchedulers())
        snapshot.schedulers.push_back(
            {.info = scheduler->info(), .rules = scheduler, .gangRules = scheduler->gangRules()});
    return snapshot;
}

} // namespace batchscope
