#pragma once

#include "models/schedulers/schedulerplugin.h"

namespace batchscope::coscheduling {

/// The Coscheduling plugin of scheduler-plugins. It has gangs, and no queues.
constexpr SchedulerInfo info{
    .id = {"Coscheduling"_L1, Gate::Pods, false},
    .apiGroup = "scheduling.x-k8s.io"_L1,
    .entrySource = "podgroups.scheduling.x-k8s.io"_L1,
};

const SchedulerPlugin &scheduler();

QueueEntry decodePodGroup(Decoder &decoder, const JsonValue &object);

} // namespace batchscope::coscheduling
