#pragma once

#include "models/demo/objectapi.h"
#include "models/demo/simulation.h"

/// Writes the simulation as the objects that real controllers would.
namespace batchscope::demo {

/// Publishes the nodes, the installed kinds and the schedulers' configuration.
void publishCluster(ObjectApi &api, const Profile &profile, const std::vector<Node> &nodes, Timestamp now);

/// Publishes the job with its pods and its Workload or PodGroup, or removes them once the job is deleted.
void publishJob(ObjectApi &api, const Job &job);

constexpr int gibPerCore = 6;
/// The share of its memory request that a pod uses, if it uses the share `effort` of its cores.
constexpr double memoryShareOf(double effort)
{
    return 0.45 * std::min(1 + effort, 2.2);
}
QString podNameOf(const Job &job, size_t index);

Resource resourceOf(Kind kind);
/// The Training Operator's word for the kind. Empty for a kind that it does not run.
QString operatorWordFor(Kind kind);
QString controllerOf(Kind kind);
/// How many times, on average, the operator counts each event of this type.
double operatorMiscount(const QString &event);

} // namespace batchscope::demo
