#include "models/cluster/mobility.h"

#include <array>

namespace batchscope {
namespace {

using namespace std::string_view_literals;

constexpr auto required = "requiredDuringSchedulingIgnoredDuringExecution"sv;

/// Whether the pod's controller simply replaces a lost pod. Any other controller may end or restart a whole
/// run.
bool isRemadeElsewhere(const JsonValue &metadata)
{
    constexpr std::array kinds{"ReplicaSet"sv, "ReplicationController"sv, "StatefulSet"sv, "Job"sv};
    return std::ranges::any_of(metadata["ownerReferences"].items(), [&](const JsonValue &owner) {
        return owner["controller"].boolean() == true && std::ranges::count(kinds, owner["kind"].text()) > 0;
    });
}

bool isMarkedToStay(const JsonValue &annotations)
{
    // Karpenter's mark may also be a length of time.
    const auto isSet = [&](std::string_view key) {
        return annotations[key].exists() && annotations[key].text() != "false";
    };
    return annotations["cluster-autoscaler.kubernetes.io/safe-to-evict"].text() == "false" ||
           isSet("karpenter.sh/do-not-disrupt") || isSet("karpenter.sh/do-not-evict") ||
           isSet("descheduler.alpha.kubernetes.io/prefer-no-eviction");
}

bool namesItsNode(const JsonValue &affinity)
{
    return std::ranges::any_of(affinity["nodeAffinity"][required]["nodeSelectorTerms"].items(),
                               [](const JsonValue &term) { return !term["matchFields"].items().empty(); });
}

} // namespace

std::optional<Placement> placementIfMovable(const JsonValue &pod)
{
    const JsonValue metadata = pod["metadata"];
    const JsonValue spec = pod["spec"];
    if (!isRemadeElsewhere(metadata) || metadata["deletionTimestamp"].exists() ||
        isMarkedToStay(metadata["annotations"]) || !spec["resourceClaims"].items().empty() ||
        namesItsNode(spec["affinity"]))
        return std::nullopt;
    Placement placement = Placement::read(spec);
    return placement.dependsOnOtherPods || placement.dependsOnVolumes ? std::nullopt
                                                                      : std::optional(std::move(placement));
}

bool isIdentifyingLabel(std::string_view key)
{
    constexpr std::array endings{"-uid"sv,        "-hash"sv,    "-index"sv,  "job-name"sv,
                                 "jobset-name"sv, "pod-name"sv, "job-key"sv, "workload-name"sv};
    return std::ranges::any_of(endings, [&](std::string_view ending) { return key.ends_with(ending); });
}

std::vector<Repulsion> Repulsion::read(const JsonValue &pod)
{
    std::vector<Repulsion> repulsions;
    for (const JsonValue &term : pod["spec"]["affinity"]["podAntiAffinity"][required].items()) {
        const JsonValue selector = term["labelSelector"];
        if (!selector.exists())
            continue;
        Repulsion &one = repulsions.emplace_back(Repulsion{term["topologyKey"].string()});
        one.requirements = LabelSelector::read(selector).requirements;
        // Drop requirements on labels that records do not keep, and so assume that any pod meets them.
        std::erase_if(one.requirements, [](const auto &requirement) {
            return isIdentifyingLabel(requirement.key.toStdString());
        });
        if (term["namespaceSelector"].exists())
            one.namespaceSelector = LabelSelector::read(term["namespaceSelector"]);
        for (const JsonValue &name : term["namespaces"].items())
            one.namespaces.append(name.string());
        if (one.namespaces.isEmpty() && !one.namespaceSelector)
            one.namespaces.append(pod["metadata"]["namespace"].string());
    }
    return repulsions;
}

bool Repulsion::matches(const QMap<QString, QString> &podLabels) const
{
    return std::ranges::all_of(requirements, [&](const auto &one) { return one.holdsFor(podLabels); });
}

} // namespace batchscope
