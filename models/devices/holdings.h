#pragma once

#include "models/cluster/snapshot.h"

#include <QVarLengthArray>

namespace batchscope {

/// Counts what pods and claims hold in physical cards. A replica counts as its share of a card, and a MIG
/// slice as its part of the card's compute slices.

/// One allocated device of a claim that is, or may be, a GPU or a part of one.
struct Grant {
    const AllocatedDevice *allocated = nullptr;
    const Device *device = nullptr; ///< Null if the device is not published at present.
    std::optional<DeviceType> type;
    std::optional<double> cards;
};

using Grants = QVarLengthArray<Grant, 8>;

Grants grantsOf(const ClaimRecord &claim, const Snapshot &snapshot);

/// The pod's claim of that name. Null unless the claim is known, readable and allocated.
const ClaimRecord *allocatedClaimOf(const PodRecord &pod, const QString &name, const Snapshot &snapshot);
/// The pod's claims that are known and allocated, including the claim that serves its ordinary requests.
QVarLengthArray<const ClaimRecord *, 2> allocatedClaimsOf(const PodRecord &pod, const Snapshot &snapshot);

/// The pod's requests, without those that an allocated claim serves.
ResourceList requestsOutsideClaims(const PodRecord &pod, const Snapshot &snapshot);

// The functions below take a pod that has or had a node. Each result is empty if it is not known.

/// The pod's part of one card that HAMi, Volcano or KAI shares out.
std::optional<double> cardsInPart(const CardPart &part, const PodRecord &pod, const NodeRecord *node);
/// The cards that the pod holds through resources and annotations.
std::optional<double> cardsOutsideClaims(const PodRecord &pod, const Snapshot &snapshot);
/// All the cards in one of the pod's claims, however many pods share it. A claim that is gone is counted by
/// what it asked for.
std::optional<double> cardsInClaim(const PodRecord &pod, const ClaimUse &use, const Snapshot &snapshot);

/// All the cards that the pod holds. Pods that share a claim split its cards evenly.
std::optional<double> cardsOf(const PodRecord &pod, const Snapshot &snapshot);

/// The GPU model from the labels of the pod's node, or else from the devices of its claims. Empty if neither
/// gives one.
QString gpuModelOf(const PodRecord &pod, const Snapshot &snapshot);

} // namespace batchscope
