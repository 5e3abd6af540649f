#pragma once

#include "models/cluster/deviceselection.h"
#include "models/cluster/resourcelist.h"
#include "models/support/json.h"

#include <memory>
#include <vector>

namespace batchscope {

/// One entry of a pod's `resourceClaims`.
struct ClaimUse {
    QString claim; ///< The claim's name. Empty until a claim has been made from the template.
    /// The template's name. Empty if the pod names its claim directly, in which case other pods may share the
    /// claim.
    QString fromTemplate;

    bool isShared() const { return fromTemplate.isEmpty(); }
};

/// One request of a claim, with its class looked up.
struct DeviceAsk {
    /// The name of the DeviceClass. Its `kind()` says whether the devices are whole GPUs, parts of GPUs, or
    /// neither.
    ResourceName deviceClass;
    /// Empty if the request is for all of a node's devices, or has alternatives with different counts.
    std::optional<qint64> count;
    DeviceSelection selection;
    bool isKindKnown = true;
    bool toleratesTaints = false;
    bool asksForCapacity = false;
    bool isShared = false; ///< Pods share the claim, so together they need the devices only once.

    /// Whether the ask has a known count and fully understood selectors, so that a node's room for it can be
    /// counted.
    bool isCountable() const { return count && !selection.hasUnreadTerms; }
    /// Two asks have equal keys if the same devices suit both.
    QString key() const { return deviceClass.text() + (toleratesTaints ? u'+' : u' ') + selection.key(); }
};

/// A part of a card that a pod asks for by annotations, as under KAI.
struct CardFraction {
    std::optional<double> share;
    std::optional<double> mebibytes;
    int cards = 1; ///< The number of cards. The pod gets the same part of each.

    bool isAsked() const { return share || mebibytes; }
    bool operator==(const CardFraction &) const = default;
};

/// The devices that a pod asks for in other ways than by resources.
struct DeviceWishes {
    std::vector<ClaimUse> claims;
    CardFraction fraction;
    std::vector<DeviceAsk> asks; ///< Empty until a ClaimResolver has looked the claims up.

    /// Reads the wishes of a pod or of a pod template.
    static DeviceWishes read(const JsonValue &pod);
    bool isEmpty() const { return claims.empty() && !fraction.isAsked(); }
};

/// Whether two pods ask for the same devices. Either argument may be null. Separate claims that come from one
/// template count as the same.
bool areAlike(const DeviceWishes *one, const DeviceWishes *other);

/// What a pod was given of one shared card.
struct CardPart {
    QString card; ///< The card's UUID, or the name of the group that KAI made of the card's tenants.
    std::optional<double> mebibytes;
};

/// The wishes of a pod that exists, together with what the pod was given.
struct PodShares : DeviceWishes {
    std::vector<CardPart> parts;
    /// The claim that the scheduler made to serve the pod's ordinary requests. `servedByClaim` lists the
    /// resources that it serves.
    QString extendedClaim;
    QList<ResourceName> servedByClaim;
    /// The pod requests a whole card only to reserve it for the pods that share it, as KAI's reservation pods
    /// do.
    bool isPlaceholder = false;

    /// Null for a pod that holds devices only by resources.
    static std::shared_ptr<const PodShares> read(const JsonValue &pod);
};

} // namespace batchscope
