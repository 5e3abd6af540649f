#include "models/findings/inertplugins.h"

namespace batchscope {

std::vector<Finding> findInertPlugins(const Snapshot &snapshot)
{
    std::vector<Finding> findings;
    for (const SchedulerState &scheduler : snapshot.schedulers) {
        const std::optional<LoadPlugins> &plugins = scheduler.loadPlugins;
        if (plugins && !plugins->inertReasons.isEmpty())
            findings.push_back(
                {.kind = FindingKind::InertPlugin,
                 .subject = plugins->origin,
                 .message = plugins->inertReasons.join(u' '),
                 .nextStep = tr("Correct that in the scheduler's ConfigMap, or remove the plugin.")});
    }
    return findings;
}

} // namespace batchscope
