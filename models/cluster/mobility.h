#pragma once

#include "models/cluster/placement.h"

/// Whether a pod could run on another node, as far as pods say.
namespace batchscope {

/// Which nodes the pod accepts. Nothing unless its controller would make it again, it is not marked to stay,
/// and it has no hard constraint beyond those that a Placement works out.
std::optional<Placement> placementIfMovable(const JsonValue &pod);

/// Whether its value differs from job to job, or from pod to pod. Records do not keep such labels.
bool isIdentifyingLabel(std::string_view key);

/// One term of a pod's required anti-affinity. The scheduler keeps the pods that match it away from that pod.
struct Repulsion {
    QString topologyKey;
    QStringList namespaces; ///< Empty for any.
    std::vector<Placement::Requirement> requirements;

    static std::vector<Repulsion> read(const JsonValue &pod);
    bool repels(const QString &inNamespace, const QMap<QString, QString> &podLabels) const;
};

} // namespace batchscope
