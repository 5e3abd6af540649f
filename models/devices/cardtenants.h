#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// One physical card, and the pods that use it according to the cluster's objects.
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
    /// The pod that reserves the card for its tenants, as "namespace/name". An exporter names this pod as the
    /// card's user.
    QString placeholder;

    /// Whether an exporter's reading is of this card, or of a part of it.
    bool isReadAs(const GpuDevice &device) const
    {
        return (!uuid.isEmpty() && device.uuid == uuid) ||
               (!placeholder.isEmpty() && device.pods.contains(placeholder));
    }
};

/// The node's cards that DRA, HAMi, Volcano or KAI name. Cards from a plain device plugin are left out, since
/// no object says which of them a pod was given. The result is valid while the snapshot is unchanged.
std::vector<TenantedCard> tenantedCardsOn(const QString &node, const Snapshot &snapshot);

} // namespace batchscope
