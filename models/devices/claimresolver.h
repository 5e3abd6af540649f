#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// A missing or unreadable object that leaves it unknown what a claim asks for.
struct ClaimGap {
    enum class Kind { Template, Claim, Class };

    Kind kind = Kind::Template;
    QString name;
    /// The object is known not to exist. If false, the object or its kind cannot be read.
    bool isMissing = false;

    /// The source that lists objects of this kind.
    QLatin1StringView source() const;
    /// A phrase such as "the ResourceClaimTemplate two-gpus".
    QString describe() const;
};

struct ClaimAsks {
    std::vector<DeviceAsk> asks;
    std::optional<ClaimGap> gap; ///< The first gap, if there are any.
};

/// Looks up what claims ask for. It is valid while the snapshot is unchanged.
class ClaimResolver
{
public:
    enum class Allocated { Included, LeftOut };

    explicit ClaimResolver(const Snapshot &snapshot) : m_snapshot(&snapshot) {}

    /// What one pod with these claims asks for.
    ClaimAsks asksOf(const std::vector<ClaimUse> &claims, const QString &namespaceName,
                     Allocated allocated = Allocated::Included) const;
    /// Returns the pod set with its unallocated claims looked up, and tied to the node of any allocated ones.
    /// A NodeSpace ignores the claims of a set that has not been through this.
    PodSet withClaims(PodSet pods, const QString &namespaceName) const;
    /// The node that has the devices of the claims which are already allocated. Empty if there is none.
    QString nodeTiedBy(const std::vector<ClaimUse> &claims, const QString &namespaceName) const;
    /// Looks up a single request. The kind of device is unknown if the request's class is unknown.
    DeviceAsk askOf(const DeviceRequest &request) const;
    /// An ask for one device of the DeviceClass that serves the resource on nodes which do not offer it.
    /// Empty if no class serves the resource.
    std::optional<DeviceAsk> askServing(const ResourceName &resource) const;

private:
    const ClaimAsks &asksOf(const ClaimSpec &spec) const;

    const Snapshot *m_snapshot;
    mutable QHash<const ClaimSpec *, ClaimAsks> m_bySpec;
};

} // namespace batchscope
