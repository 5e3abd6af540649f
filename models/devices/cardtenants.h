#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// One physical card, and the pods that objects show to be on it.
struct TenantedCard {
    struct Tenant {
        const PodRecord *pod = nullptr; ///< Null for a claim that no pod on the node uses.
        QString claim;                  ///< As "namespace/name". Empty without DRA.
        QString part;                   ///< The profile of a partition.
        std::optional<double> cards;
    };

    QString name;
    QString uuid; ///< Empty if it is not known.
    QString model;
    bool isTainted = false;
    std::vector<Tenant> tenants;
    QString placeholder; ///< The pod that keeps the card for its tenants, as "namespace/name". An exporter
                         ///< names that pod.

    /// Whether an exporter's reading is of this card, or of a part of it.
    bool isReadAs(const GpuDevice &device) const
    {
        return (!uuid.isEmpty() && device.uuid == uuid) ||
               (!placeholder.isEmpty() && device.pods.contains(placeholder));
    }
};

/// The cards that DRA, HAMi, Volcano or KAI name. A device plugin tells no object which card it has given to
/// a pod. The result lasts as long as the snapshot is unchanged.
std::vector<TenantedCard> tenantedCardsOn(const QString &node, const Snapshot &snapshot);

} // namespace batchscope
