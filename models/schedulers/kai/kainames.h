#pragma once

#include "models/cluster/queueid.h"

namespace batchscope::kai {

constexpr SchedulerInfo info{
    .id = {"KAI"_L1, Gate::Pods},
    .apiGroup = "scheduling.run.ai"_L1,
    .entrySource = "podgroups.scheduling.run.ai"_L1,
    .queueSource = "queues.scheduling.run.ai"_L1,
    .queuesAnyKind = true,
};

} // namespace batchscope::kai
