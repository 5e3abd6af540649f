#pragma once

#include "models/cluster/queueid.h"

namespace batchscope::volcano {

constexpr SchedulerInfo info{
    .id = {"Volcano"_L1, Gate::Pods},
    .apiGroup = "scheduling.volcano.sh"_L1,
    .entrySource = "podgroups.scheduling.volcano.sh"_L1,
    .queueSource = "queues.scheduling.volcano.sh"_L1,
    .configurationSource = "volcano-configuration"_L1,
    .hasLoadPlugins = true,
    .rootQueue = "root"_L1,
};

} // namespace batchscope::volcano
