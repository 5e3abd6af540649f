#pragma once

#include "models/cluster/demand.h"
#include "models/cluster/requests.h"

/// A TrainJob has no pod template. It names a runtime, and may change the number and the size of its nodes.
namespace batchscope {

/// One container's `resources`.
struct ContainerResources {
    ResourceList requests;
    ResourceList limits;

    static ContainerResources read(const JsonValue &resources);
    /// The requests, with a limit standing in for each missing request.
    ResourceList effective() const;
};

/// What a TrainJob says of its runtime.
struct RuntimeUse {
    bool isNamespaced = false;
    std::optional<qint64> nodes;
    ContainerResources perNode;

    static RuntimeUse read(const JsonValue &trainJob);
};

/// The spec of a TrainingRuntime or a ClusterTrainingRuntime.
struct TrainingRuntime {
    /// One of the runtime's replicated jobs.
    struct Step {
        PodSet pods;
        bool isTrainer = false;
        RequestParts parts;
        ContainerResources nodeContainer;
    };

    std::vector<Step> steps;
    bool isMpi = false;
    bool launcherIsNode = false;

    static TrainingRuntime read(const JsonValue &runtime);
    Demand demandFor(const RuntimeUse &use) const;
};

} // namespace batchscope
