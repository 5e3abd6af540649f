#pragma once

#include "models/cluster/snapshot.h"

#include <QVarLengthArray>

namespace batchscope {

/// What pods and claims hold, in cards: a replica is its share of one, and a MIG slice its sevenths.

/// One device of a claim that is a GPU or a part of one, or that may be.
struct Grant {
    const AllocatedDevice *allocated = nullptr;
    const Device *device = nullptr; ///< Null if it is not published now.
    std::optional<DeviceType> type;
    std::optional<double> cards;
};

using Grants = QVarLengthArray<Grant, 8>;

Grants grantsOf(const ClaimRecord &claim, const Snapshot &snapshot);

/// Null unless that claim of the pod is known and allocated.
const ClaimRecord *allocatedClaimOf(const PodRecord &pod, const QString &name, const Snapshot &snapshot);
/// Those that are known and allocated, with the one that serves its ordinary requests.
QVarLengthArray<const ClaimRecord *, 2> allocatedClaimsOf(const PodRecord &pod, const Snapshot &snapshot);

/// Its requests, without those that an allocated claim serves.
ResourceList requestsOutsideClaims(const PodRecord &pod, const Snapshot &snapshot);

// Each of these is for a pod that has or had a node, and gives nothing where the amount is not known.

/// Its part of one card that HAMi, Volcano or KAI shares out.
std::optional<double> cardsInPart(const CardPart &part, const PodRecord &pod, const NodeRecord *node);
/// By resources and annotations.
std::optional<double> cardsOutsideClaims(const PodRecord &pod, const Snapshot &snapshot);
/// All that are in one of its claims, whoever shares that. A claim that is gone counts by what it asked for.
std::optional<double> cardsInClaim(const PodRecord &pod, const ClaimUse &use, const Snapshot &snapshot);

/// All of them. Pods that share a claim split its cards evenly.
std::optional<double> cardsOf(const PodRecord &pod, const Snapshot &snapshot);

/// The model that its claims' devices or its node's labels give. Empty if neither does.
QString gpuModelOf(const PodRecord &pod, const Snapshot &snapshot);

} // namespace batchscope
