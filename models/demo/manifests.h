#pragma once

#include "models/demo/objectapi.h"
#include "models/demo/simulation.h"

/// Writes the simulation as the objects that real controllers would.
namespace batchscope::demo {

/// Nodes, the installed kinds and Kueue.
void publishCluster(ObjectApi &api, const Profile &profile, const std::vector<Node> &nodes, Timestamp now);

/// The job with its pods and its Workload or PodGroup.
void publishJob(ObjectApi &api, const Job &job);

constexpr int gibPerCore = 6;
/// Of its request, for a pod that uses that share of its cores.
constexpr double memoryShareOf(double effort)
{
    return 0.45 * std::min(1 + effort, 2.2);
}
QString podNameOf(const Job &job, size_t index);

Resource resourceOf(Kind kind);
/// The Training Operator's word for the kind. Empty for one that it does not run.
QString operatorWordFor(Kind kind);
QString controllerOf(Kind kind);
/// How many times the operator counts one such event.
double operatorMiscount(const QString &event);

} // namespace batchscope::demo
