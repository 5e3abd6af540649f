#include "models/cluster/raysize.h"

#include "models/cluster/jobrules.h"
#include "models/cluster/requests.h"

namespace batchscope {
namespace {

/// The requests that KubeRay gives to the containers which it adds by itself.
ResourceList halfCoreAnd(std::string_view memory)
{
    ResourceList requests;
    requests.set(ResourceName::cpu(), Quantity::fromUnits(1).dividedBy(2));
    requests.set(ResourceName::memory(), Quantity::parse(memory).value_or(Quantity()));
    return requests;
}

qint64 podsOfRayGroup(const JsonValue &group)
{
    constexpr qint64 most = std::numeric_limits<qint32>::max();
    if (group["suspend"].boolean() == true)
        return 0;
    const auto number = [&](std::string_view key, qint64 whenAbsent) {
        return smallCount(group[key]).value_or(whenAbsent);
    };
    const qint64 replicas =
        std::max(std::min(number("replicas", 0), number("maxReplicas", most)), number("minReplicas", 0));
    return replicas * std::max(number("numOfHosts", 1), qint64(1));
}

PodSet rayHeadOf(const JsonValue &cluster, bool hasSubmitter)
{
    const JsonValue pod = cluster["headGroupSpec"]["template"];
    RequestParts parts = RequestParts::of(pod["spec"]);
    if (cluster["enableInTreeAutoscaling"].boolean() == true) {
        const JsonValue resources = cluster["autoscalerOptions"]["resources"];
        parts.running += resources.exists() ? requestsIn(resources) : halfCoreAnd("512Mi");
    }
    if (hasSubmitter)
        parts.running += halfCoreAnd("200Mi");
    PodSet head = podSetOf(pod, 1, u"head"_s);
    head.requests = parts.total();
    return head;
}

PodSet raySubmitterOf(const JsonValue &job)
{
    const JsonValue pod = job["submitterPodTemplate"];
    PodSet submitter = podSetOf(pod, 1, u"submitter"_s);
    if (!pod["spec"].exists())
        submitter.requests = halfCoreAnd("200Mi");
    return submitter;
}

} // namespace

Demand demandOfRay(const JsonValue &object)
{
    const JsonValue spec = object["spec"];
    // A job with a cluster selector runs on an existing RayCluster, whose pods are counted for that cluster.
    const bool borrowsCluster = !spec["clusterSelector"].members().empty();
    const bool isJob = borrowsCluster || spec["rayClusterSpec"].exists();
    const std::string_view mode = spec["submissionMode"].text();
    const JsonValue cluster = isJob                               ? spec["rayClusterSpec"]
                              : spec["rayClusterConfig"].exists() ? spec["rayClusterConfig"]
                                                                  : spec;
    Demand sets;
    if (!borrowsCluster) {
        if (!cluster["headGroupSpec"]["template"]["spec"].exists())
            return {};
        sets.push_back(rayHeadOf(cluster, isJob && mode == "SidecarMode"));
        for (const JsonValue &group : cluster["workerGroupSpecs"].items()) {
            const JsonValue pod = group["template"];
            sets.push_back(podSetOf(pod, podsOfRayGroup(group), group["groupName"].string()));
            if (sets.back().count > 0 && !pod["spec"].exists())
                return {};
        }
    }
    if (isJob && (mode.empty() || mode == "K8sJobMode"))
        sets.push_back(raySubmitterOf(spec));
    return sets.empty() ? Demand{podSetOf({}, 0)} : sets;
}

} // namespace batchscope
