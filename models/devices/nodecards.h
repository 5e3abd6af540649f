#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// The counts of one accelerator resource on a node, in the scheduler's units. Under DRA, a resource is a
/// driver's whole GPUs, or one sort of its partitions.
struct DeviceCount {
    QString resource;
    DeviceKind kind = DeviceKind::Whole;
    std::optional<double> allocatable;
    std::optional<double> requested;

    /// Text such as "nvidia.com/gpu, shared: 12 of 32".
    QString describe() const;
};

/// A node's accelerators, each physical card counted once however it is handed out. docs/nodes.md defines the
/// figures.
struct NodeCards {
    std::vector<DeviceCount> resources;
    // These two count the resources of whole devices as the scheduler does, so they include replicas that are
    // offered under such a name.
    std::optional<double> allocatable;
    std::optional<double> requested;

    std::optional<double> physical;
    std::optional<double> held;
    // These three count the cards that can be had whole. A card is taken once any part of it is held.
    std::optional<double> whole;
    std::optional<double> taken;
    std::optional<double> free;
    QString model;          ///< The model that a DRA driver gives.
    bool isPartial = false; ///< Some DRA devices are missing from the figures.

    /// Whether any cards are handed out in parts, so that the scheduler's units are not cards.
    bool hasParts() const;
};

NodeCards cardsOn(const NodeRecord &node, const Snapshot &snapshot);

} // namespace batchscope
