#include "models/jobs/wishedsize.h"

#include "models/devices/holdings.h"
#include "models/support/format.h"
#include "models/support/limits.h"
#include "models/support/sums.h"

#include <algorithm>

namespace batchscope {

namespace {

/// What claims add to a job.
struct Claimed {
    std::optional<qint64> gpus = 0;
    std::optional<ResourceList> byClass = ResourceList();
    QString problem;

    void add(const DeviceAsk &ask, qint64 times)
    {
        if (!ask.isKindKnown || (ask.deviceClass.isWholeGpu() && !ask.count))
            gpus.reset();
        else if (ask.deviceClass.isWholeGpu())
            addKnown(gpus, Quantity::fromUnits(ask.count.value_or(0)).times(times).units());
        if (byClass && ask.count)
            byClass->add(ask.deviceClass, Quantity::fromUnits(*ask.count).times(times));
        else
            byClass.reset();
        if (problem.isEmpty() && (!gpus || !byClass))
            problem = (ask.count ? tr("Batchscope cannot tell from its CEL selectors for the class %1 "
                                      "whether it asks for whole GPUs.")
                                 : tr("How many devices of the class %1 it gets is known only once its "
                                      "claims are allocated."))
                          .arg(plainLine(ask.deviceClass.text()));
    }

    void add(const ClaimGap &gap)
    {
        gpus.reset();
        byClass.reset();
        problem = (gap.isMissing ? tr("Its devices are unknown, because %1 does not exist.")
                                 : tr("Its devices are unknown, because %1 cannot be read."))
                      .arg(gap.describe());
    }
};

/// Counts the devices that were really allocated. Empty unless `podsWithClaims` pods have all of their claims
/// allocated.
std::optional<Claimed> allocatedTo(const std::vector<const PodRecord *> &sharers, qint64 podsWithClaims,
                                   const Snapshot &snapshot)
{
    QSet<const ClaimRecord *> claims;
    for (const PodRecord *pod : sharers) {
        if (pod->isTerminating || pod->shares()->claims.empty())
            continue;
        --podsWithClaims;
        for (const ClaimUse &use : pod->shares()->claims)
            claims.insert(allocatedClaimOf(*pod, use.claim, snapshot));
    }
    if (podsWithClaims > 0 || claims.contains(nullptr))
        return std::nullopt;
    Claimed claimed;
    for (const ClaimRecord *claim : std::as_const(claims)) {
        const Grants grants = grantsOf(*claim, snapshot);
        for (const AllocatedDevice &device : claim->devices) {
            const auto *grant = std::ranges::find(grants, &device, &Grant::allocated);
            if (!device.request || (grant != grants.end() && !grant->type))
                return std::nullopt;
            const ResourceKind kind = grant == grants.end()                 ? ResourceKind::Other
                                      : grant->type == DeviceType::WholeGpu ? ResourceKind::WholeGpu
                                                                            : ResourceKind::DevicePart;
            claimed.add({ResourceName::ofDeviceClass(device.request->deviceClass, kind), 1}, 1);
        }
    }
    return claimed;
}

/// The cards that one pod of the set asks for as a fraction. A fraction that is given as memory is known only
/// once a pod has a node.
std::optional<double> fractionAskedBy(const PodSet &set, const std::vector<const PodRecord *> &sharers,
                                      const Snapshot &snapshot)
{
    const CardFraction &fraction = set.wishes->fraction;
    if (!fraction.isAsked() || set.requests.devices() > Quantity())
        return std::nullopt;
    if (fraction.share)
        return *fraction.share * fraction.cards;
    const auto placed = std::ranges::find_if(sharers, [&](const PodRecord *pod) {
        return pod->shares()->fraction.mebibytes == fraction.mebibytes &&
               pod->shares()->fraction.cards == fraction.cards;
    });
    return placed == sharers.end() ? std::nullopt : cardsOutsideClaims(**placed, snapshot);
}

/// Counts the GPUs that are requested under unfamiliar resource names which a DeviceClass of GPUs serves.
qint64 gpusServedByClasses(const ResourceList &requests, const ClaimResolver &claims)
{
    qint64 gpus = 0;
    for (const auto &[resource, amount] : requests) {
        const bool isExtended = resource.kind() == ResourceKind::Other && resource.text().contains(u'/');
        if (const std::optional<DeviceAsk> ask = isExtended ? claims.askServing(resource) : std::nullopt;
            ask && ask->deviceClass.isWholeGpu())
            gpus += std::clamp(amount.units(), qint64(0), limits::devices);
    }
    return gpus;
}

/// Adds the claims that each pod has for itself. Shared claims are left out, since they count once for the
/// job.
void addOwnClaims(Claimed &claimed, PodSet &set, const ClaimAsks &asked)
{
    for (const DeviceAsk &ask : asked.asks) {
        if (ask.isShared)
            continue;
        claimed.add(ask, set.count);
        if (ask.count)
            set.requests.add(ask.deviceClass, Quantity::fromUnits(*ask.count));
    }
    if (asked.gap)
        claimed.add(*asked.gap);
}

} // namespace

bool needsResolving(const JobSize &size, const ClaimResolver &claims)
{
    return hasWishes(size.demand) || (size.requests && gpusServedByClasses(*size.requests, claims) > 0);
}

WishedSize resolveWishes(const JobSize &size, const QString &namespaceName,
                         const std::vector<const PodRecord *> &sharers, const ClaimResolver &claims,
                         const Snapshot &snapshot)
{
    const ResourceName &fractions = ResourceName::nvidiaGpu();
    JobSize resolved = size;
    Claimed claimed;
    std::vector<ClaimUse> shared;
    qint64 podsWithClaims = 0;
    QString ofFractions;
    for (PodSet &set : resolved.demand) {
        if (!set.wishes || set.count <= 0)
            continue;
        if (const std::optional<double> share = fractionAskedBy(set, sharers, snapshot);
            share && resolved.requests) {
            resolved.requests->add(fractions, Quantity::fromDouble(*share).times(set.count));
            set.requests.add(fractions, Quantity::fromDouble(*share));
        } else if (const std::optional<double> mebibytes = set.wishes->fraction.mebibytes;
                   mebibytes && set.requests.devices() == Quantity()) {
            ofFractions = tr("Its requests leave out %1 of a GPU's memory, since it depends on the node what "
                             "part of a card that is.")
                              .arg(formatBytes(*mebibytes * double(limits::mebibyte)));
        }
        podsWithClaims += set.wishes->claims.empty() ? 0 : set.count;
        for (const ClaimUse &use : set.wishes->claims) {
            if (use.isShared() && std::ranges::count(shared, use.claim, &ClaimUse::claim) == 0)
                shared.push_back(use);
        }
        addOwnClaims(claimed, set, claims.asksOf(set.wishes->claims, namespaceName));
    }
    for (const DeviceAsk &ask : claims.asksOf(shared, namespaceName).asks)
        claimed.add(ask, 1);
    if (!claimed.problem.isEmpty())
        claimed = allocatedTo(sharers, podsWithClaims, snapshot).value_or(claimed);

    addKnown(resolved.gpus, claimed.gpus);
    if (size.requests)
        addKnown(resolved.gpus, gpusServedByClasses(*size.requests, claims));
    if (resolved.gpus >= limits::devices)
        resolved.gpus.reset();
    resolved.requests = resolved.requests && claimed.byClass
                            ? std::optional(*resolved.requests + *claimed.byClass)
                            : std::nullopt;
    return {std::move(resolved), claimed.problem.isEmpty() ? ofFractions : claimed.problem};
}

} // namespace batchscope
