#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// One accelerator resource, in the scheduler's units. For DRA it is a driver's whole GPUs, or one sort of
/// its partitions.
struct DeviceCount {
    QString resource;
    DeviceKind kind = DeviceKind::Whole;
    std::optional<double> allocatable;
    std::optional<double> requested;

    /// "nvidia.com/gpu, shared: 12 of 32".
    QString describe() const;
};

/// A node's accelerators, each physical card counted once however it is handed out. docs/nodes.md defines the
/// figures.
struct NodeCards {
    std::vector<DeviceCount> resources;
    // These two are in the scheduler's units of whole devices, and so include replicas that go by that name.
    std::optional<double> allocatable;
    std::optional<double> requested;

    std::optional<double> physical;
    std::optional<double> held;
    // These three are of the cards that can be had whole. One is taken once any part of it is held.
    std::optional<double> whole;
    std::optional<double> taken;
    std::optional<double> free;
    QString model;          ///< As a DRA driver gives it.
    bool isPartial = false; ///< Some DRA devices are missing from the figures.

    /// Whether the scheduler's units are anything but cards.
    bool hasParts() const;
};

NodeCards cardsOn(const NodeRecord &node, const Snapshot &snapshot);

} // namespace batchscope
