#pragma once

#include "models/cluster/deviceselection.h"
#include "models/cluster/resourcelist.h"
#include "models/support/json.h"

#include <memory>
#include <vector>

namespace batchscope {

/// One entry of a pod's `resourceClaims`.
struct ClaimUse {
    QString claim;        ///< Empty while none has been made from the template.
    QString fromTemplate; ///< Empty for a claim that the pod names, and that other pods may name too.

    bool isShared() const { return fromTemplate.isEmpty(); }
};

/// One request of a claim, with its class looked up.
struct DeviceAsk {
    ResourceName
        deviceClass; ///< Its kind says whether the devices are whole GPUs, parts of GPUs, or neither.
    std::optional<qint64> count; ///< Nothing for all of a node's devices, or for alternatives that differ.
    DeviceSelection selection;
    bool isKindKnown = true;
    bool toleratesTaints = false;
    bool asksForCapacity = false;
    bool isShared = false; ///< The pods that name its claim need the devices only once.

    /// Whether it can be told how many such devices a node has.
    bool isCountable() const { return count && !selection.hasUnreadTerms; }
    /// Equal for asks that the same devices suit.
    QString key() const { return deviceClass.text() + (toleratesTaints ? u'+' : u' ') + selection.key(); }
};

/// A part of a card that a pod asks for by annotations, as under KAI.
struct CardFraction {
    std::optional<double> share;
    std::optional<double> mebibytes;
    int cards = 1; ///< It gets that part of each.

    bool isAsked() const { return share || mebibytes; }
    bool operator==(const CardFraction &) const = default;
};

/// The devices that a pod asks for in other ways than by resources.
struct DeviceWishes {
    std::vector<ClaimUse> claims;
    CardFraction fraction;
    std::vector<DeviceAsk> asks; ///< Empty until a ClaimResolver has looked the claims up.

    /// Of a pod or of a pod's template.
    static DeviceWishes read(const JsonValue &pod);
    bool isEmpty() const { return claims.empty() && !fraction.isAsked(); }
};

/// Either may be null. Claims that each pod has of its own from one template count as the same.
bool areAlike(const DeviceWishes *one, const DeviceWishes *other);

/// What a pod was given of one shared card.
struct CardPart {
    QString card; ///< Its UUID, or the name that KAI gave to its tenants as a group.
    std::optional<double> mebibytes;
};

/// The same for a pod that exists, with what it was given.
struct PodShares : DeviceWishes {
    std::vector<CardPart> parts;
    /// The claim that the scheduler made to serve ordinary requests, and the resources that it serves.
    QString extendedClaim;
    QList<ResourceName> servedByClaim;
    /// It requests a whole card only to keep that for the pods which share it, as KAI's reservation pods do.
    bool isPlaceholder = false;

    /// Null for a pod that holds devices only by resources.
    static std::shared_ptr<const PodShares> read(const JsonValue &pod);
};

} // namespace batchscope
