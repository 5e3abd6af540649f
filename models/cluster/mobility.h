#pragma once

#include "models/cluster/placement.h"

/// Decides whether a pod could run on another node, from Pod objects alone.
namespace batchscope {

/// Which nodes the pod accepts, if it can be moved. Empty if its controller would not recreate it, if it is
/// marked to stay, or if it has a hard constraint that a Placement does not model.
std::optional<Placement> placementIfMovable(const JsonValue &pod);

/// Whether this label's value differs from job to job, or from pod to pod. Records do not keep such labels.
bool isIdentifyingLabel(std::string_view key);

/// One term of a pod's required anti-affinity. The scheduler keeps the pods that match it away from that pod.
struct Repulsion {
    QString topologyKey;
    /// The term applies to these namespaces, and to those that `namespaceSelector` selects.
    QStringList namespaces;
    std::optional<LabelSelector> namespaceSelector;
    std::vector<Placement::Requirement> requirements;

    static std::vector<Repulsion> read(const JsonValue &pod);
    bool matches(const QMap<QString, QString> &podLabels) const;
};

} // namespace batchscope
