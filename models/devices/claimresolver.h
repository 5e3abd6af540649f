#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// An object without which it cannot be told what a claim asks for.
struct ClaimGap {
    enum class Kind { Template, Claim, Class };

    Kind kind = Kind::Template;
    QString name;
    bool isMissing = false; ///< Otherwise its kind cannot be read.

    /// The source that lists its kind.
    QLatin1StringView source() const;
    /// "the ResourceClaimTemplate pair".
    QString describe() const;
};

struct ClaimAsks {
    std::vector<DeviceAsk> asks;
    std::optional<ClaimGap> gap; ///< The first, if there are any.
};

/// Looks up what claims ask for. It lasts as long as the snapshot is unchanged.
class ClaimResolver
{
public:
    enum class Allocated { Included, LeftOut };

    explicit ClaimResolver(const Snapshot &snapshot) : m_snapshot(&snapshot) {}

    /// What one pod with these claims asks for.
    ClaimAsks asksOf(const std::vector<ClaimUse> &claims, const QString &namespaceName,
                     Allocated allocated = Allocated::Included) const;
    /// The set with its claims looked up, for a NodeSpace, which leaves out the claims of any other.
    PodSet withClaims(PodSet pods, const QString &namespaceName) const;
    /// The node that has the devices of those claims which are allocated already. Empty if there is none.
    QString nodeTiedBy(const std::vector<ClaimUse> &claims, const QString &namespaceName) const;
    /// One request alone. Its kind is unknown if its class is.
    DeviceAsk askOf(const DeviceRequest &request) const;
    /// For any one device of the class that serves the resource on nodes which do not offer it. Nothing if no
    /// class does.
    std::optional<DeviceAsk> askServing(const ResourceName &resource) const;

private:
    const ClaimAsks &asksOf(const ClaimSpec &spec) const;

    const Snapshot *m_snapshot;
    mutable QHash<const ClaimSpec *, ClaimAsks> m_bySpec;
};

} // namespace batchscope
