#pragma once

#include "models/cluster/queueid.h"

namespace batchscope::kueue {

constexpr SchedulerInfo info{
    .id = {"Kueue"_L1, Gate::Job},
    .apiGroup = "kueue.x-k8s.io"_L1,
    .entrySource = "workloads.kueue.x-k8s.io"_L1,
    .queueSource = "clusterqueues.kueue.x-k8s.io"_L1,
    .localQueueSource = "localqueues.kueue.x-k8s.io"_L1,
    .cohortSource = "cohorts.kueue.x-k8s.io"_L1,
    .flavorSource = "resourceflavors.kueue.x-k8s.io"_L1,
    .positionSource = "pendingworkloads.visibility.kueue.x-k8s.io"_L1,
    .configurationSource = "kueue-configuration"_L1,
    .jobPrioritySource = "workloadpriorityclasses.kueue.x-k8s.io"_L1,
    .queuesAnyKind = true,
};

constexpr auto admissionCheckSource = "admissionchecks.kueue.x-k8s.io"_L1;
/// Selects Kueue's Deployment and its pods.
constexpr auto managerLabels = "app.kubernetes.io/name=kueue,control-plane=controller-manager"_L1;
constexpr auto visibilityGroup = "visibility.kueue.x-k8s.io"_L1;

} // namespace batchscope::kueue
