#include "models/cluster/trainingruntime.h"

#include "models/cluster/jobrules.h"

namespace batchscope {

ContainerResources ContainerResources::read(const JsonValue &resources)
{
    return {resourcesIn(resources["requests"]), resourcesIn(resources["limits"])};
}

ResourceList ContainerResources::effective() const
{
    ResourceList result = limits;
    result.overlay(requests);
    return result;
}

RuntimeUse RuntimeUse::read(const JsonValue &trainJob)
{
    const JsonValue spec = trainJob["spec"];
    return {.isNamespaced = spec["runtimeRef"]["kind"].text() == "TrainingRuntime",
            .nodes = smallCount(spec["trainer"]["numNodes"]),
            .perNode = ContainerResources::read(spec["trainer"]["resourcesPerNode"])};
}

TrainingRuntime TrainingRuntime::read(const JsonValue &runtime)
{
    const JsonValue policy = runtime["spec"]["mlPolicy"];
    TrainingRuntime result{.isMpi = policy["mpi"].exists(),
                           .launcherIsNode = policy["mpi"]["runLauncherAsNode"].boolean() == true};
    for (const JsonValue &job : runtime["spec"]["template"]["spec"]["replicatedJobs"].items()) {
        const JsonValue labels = job["template"]["metadata"]["labels"];
        const JsonValue podTemplate = job["template"]["spec"]["template"];
        const JsonValue pod = podTemplate["spec"];
        const bool isTrainer = labels["trainer.kubeflow.org/trainjob-ancestor-step"].text() == "trainer";
        const JsonValue each =
            isTrainer && policy.exists() ? policy["numNodes"] : job["template"]["spec"]["parallelism"];
        const qint64 count = smallCount(job["replicas"]).value_or(1) * smallCount(each).value_or(1);
        Step step{.pods = podSetOf(podTemplate, count, job["name"].string()),
                  .isTrainer = isTrainer,
                  .parts = RequestParts::of(pod)};
        for (const JsonValue &container : pod["containers"].items()) {
            if (container["name"].text() == "node")
                step.nodeContainer = ContainerResources::read(container["resources"]);
        }
        result.steps.push_back(std::move(step));
    }
    return result;
}

Demand TrainingRuntime::demandFor(const RuntimeUse &use) const
{
    Demand sets;
    for (const Step &step : steps) {
        PodSet &set = sets.emplace_back(step.pods);
        // Under MPI the launcher has the trainer's label, and the nodes are the replicated job that is named
        // "node".
        const bool isNodes = isMpi ? set.name == u"node" : step.isTrainer;
        if (isNodes && use.nodes)
            set.count = launcherIsNode ? std::max(*use.nodes - 1, qint64(1)) : *use.nodes;
        if (!step.isTrainer && !(isNodes && launcherIsNode))
            continue;

        ContainerResources merged = step.nodeContainer;
        merged.requests.overlay(use.perNode.requests);
        merged.limits.overlay(use.perNode.limits);
        RequestParts parts = step.parts;
        parts.running -= step.nodeContainer.effective();
        parts.running += merged.effective();
        set.requests = parts.total();
    }
    return sets;
}

} // namespace batchscope
