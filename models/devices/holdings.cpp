#include "models/devices/holdings.h"

#include "models/cluster/accelerators.h"
#include "models/devices/claimresolver.h"
#include "models/support/sums.h"

#include <algorithm>

namespace batchscope {

namespace {

std::optional<double> cardsAskedBy(const DeviceAsk &ask, std::optional<qint64> count)
{
    if (ask.isKindKnown && !ask.deviceClass.isDevice())
        return 0;
    const GpuDriver *driver = GpuDriver::named(ask.selection.driver);
    if (!ask.isKindKnown || !count || !driver || ask.asksForCapacity)
        return std::nullopt;
    const std::optional<double> each =
        ask.deviceClass.isWholeGpu() ? 1 : shareOfProfile(ask.selection.textOf(driver->profile));
    return each ? std::optional(*each * double(*count)) : std::nullopt;
}

/// A virtual function says nothing of its size, so those of a pool are taken to divide its cards evenly.
std::optional<double> evenShareIn(const QString &pool, const SliceIndex &slices)
{
    double cards = 0;
    double parts = 0;
    for (const DeviceSliceRecord *slice : slices.byPool.value(pool)) {
        if (!slices.isCurrent(*slice))
            continue;
        for (const Device &device : slice->devices) {
            cards += device.traits->type == DeviceType::WholeGpu ? 1 : 0;
            parts += device.traits->type == DeviceType::GpuPart ? 1 : 0;
        }
    }
    return cards > 0 && parts > 0 ? std::optional(std::min(cards / parts, 1.0)) : std::nullopt;
}

Grant grantOf(const AllocatedDevice &allocated, const Snapshot &snapshot)
{
    const SliceIndex &slices = snapshot.dra.slices.totals();
    if (const Device *device = slices.find(allocated.pool, allocated.name)) {
        const DeviceTraits &traits = *device->traits;
        Grant grant{&allocated, device, traits.type, traits.share};
        if (traits.type == DeviceType::GpuPart && traits.gpuDriver->profile.isEmpty())
            grant.cards = evenShareIn(allocated.pool, slices);
        if (grant.cards && allocated.consumedMemory && traits.memory > Quantity())
            *grant.cards *= std::clamp(
                *allocated.consumedMemory / traits.memory.value_or(Quantity()).approximately(), 0.0, 1.0);
        return grant;
    }
    // A driver withdraws a device that has failed, but the claim keeps it. Only the request then tells what
    // the device was.
    if (!allocated.request)
        return {&allocated};
    const DeviceAsk ask = ClaimResolver(snapshot).askOf(*allocated.request);
    if (!ask.isKindKnown)
        return {&allocated};
    const DeviceType type = ask.deviceClass.isWholeGpu() ? DeviceType::WholeGpu
                            : ask.deviceClass.isDevice() ? DeviceType::GpuPart
                                                         : DeviceType::Other;
    return {&allocated, nullptr, type, allocated.consumedMemory ? std::nullopt : cardsAskedBy(ask, 1)};
}

std::optional<double> cardsGrantedTo(const ClaimRecord &claim, const Snapshot &snapshot)
{
    std::optional<double> cards = 0;
    for (const Grant &grant : grantsOf(claim, snapshot))
        addKnown(cards, grant.cards);
    return cards;
}

/// Whether the slices show that no claim of a pod on that node can be for a GPU.
bool publishesNoGpusFor(const QString &node, const Snapshot &snapshot)
{
    const SliceIndex &slices = snapshot.dra.slices.totals();
    const auto isOfGpus = [](const QString &driver) { return GpuDriver::named(driver) != nullptr; };
    return snapshot.source(sources::deviceSlices).coverage == Coverage::All &&
           std::ranges::none_of(slices.byNode.value(node), isOfGpus, &DeviceSliceRecord::driver) &&
           std::none_of(slices.withoutNode.keyValueBegin(), slices.withoutNode.keyValueEnd(),
                        [&](const auto &entry) { return entry.second > 0 && isOfGpus(entry.first); });
}

/// The number of pods that share the claim, at least 1. For a pod that has ended, it counts the pods that ran
/// at the same time.
double sharersOf(const PodRecord &pod, const ClaimUse &use, const Snapshot &snapshot)
{
    const auto sharesIt = [&pod](const PodRecord *other) {
        if (pod.isResident())
            return other->isResident();
        return other == &pod ||
               (other->started < pod.ended && (other->isResident() || pod.started < other->ended));
    };
    return std::max(
        double(std::ranges::count_if(
            snapshot.pods.totals().bySharedClaim.value({pod.namespaceName, use.claim}), sharesIt)),
        1.0);
}

std::optional<double> shareOfFraction(const CardFraction &fraction, const NodeRecord *node)
{
    const double memory = node ? node->labels.value(u"nvidia.com/gpu.memory"_s).toDouble() : 0;
    if (fraction.share || !fraction.mebibytes || !(memory > 0))
        return fraction.share;
    return std::min(*fraction.mebibytes / memory, 1.0);
}

std::optional<double> cardsInResources(const ResourceList &requests, const NodeRecord *node)
{
    std::optional<double> cards = 0;
    for (const auto &[resource, amount] : requests) {
        if (!resource.isDevice() || amount <= Quantity())
            continue;
        const std::optional<double> each = unitOf(resource, node).cards;
        addKnown(cards, each ? std::optional(*each * amount.roundedToUnits()) : std::nullopt);
    }
    return cards;
}

} // namespace

Grants grantsOf(const ClaimRecord &claim, const Snapshot &snapshot)
{
    Grants grants;
    for (const AllocatedDevice &allocated : claim.devices) {
        if (!GpuDriver::named(allocated.driver()))
            continue;
        if (const Grant grant = grantOf(allocated, snapshot); grant.type != DeviceType::Other)
            grants.append(grant);
    }
    return grants;
}

const ClaimRecord *allocatedClaimOf(const PodRecord &pod, const QString &name, const Snapshot &snapshot)
{
    const ClaimRecord *claim =
        name.isEmpty() ? nullptr : snapshot.dra.claims.totals().find(name, pod.namespaceName);
    return claim && claim->isAllocated && claim->problem.isEmpty() ? claim : nullptr;
}

QVarLengthArray<const ClaimRecord *, 2> allocatedClaimsOf(const PodRecord &pod, const Snapshot &snapshot)
{
    QVarLengthArray<const ClaimRecord *, 2> claims;
    const PodShares *shares = pod.shares();
    if (!shares)
        return claims;
    const auto add = [&](const QString &name) {
        if (const ClaimRecord *claim = allocatedClaimOf(pod, name, snapshot);
            claim && !claims.contains(claim))
            claims.append(claim);
    };
    add(shares->extendedClaim);
    for (const ClaimUse &use : shares->claims)
        add(use.claim);
    return claims;
}

ResourceList requestsOutsideClaims(const PodRecord &pod, const Snapshot &snapshot)
{
    ResourceList requests = pod.requests;
    if (const PodShares *shares = pod.shares();
        shares && allocatedClaimOf(pod, shares->extendedClaim, snapshot)) {
        for (const ResourceName &resource : shares->servedByClaim)
            requests.set(resource, {});
    }
    return requests;
}

std::optional<double> cardsInPart(const CardPart &part, const PodRecord &pod, const NodeRecord *node)
{
    if (pod.shares()->fraction.isAsked())
        return shareOfFraction(pod.shares()->fraction, node);
    if (!node || !part.mebibytes)
        return std::nullopt;
    const auto card = std::ranges::find(node->registeredCards, part.card, &RegisteredCard::uuid);
    if (card == node->registeredCards.end() || card->mebibytes <= 0)
        return std::nullopt;
    return std::min(*part.mebibytes / card->mebibytes, 1.0);
}

std::optional<double> cardsOutsideClaims(const PodRecord &pod, const Snapshot &snapshot)
{
    if (!pod.problem.isEmpty())
        return std::nullopt;
    if (!pod.devices)
        return 0;
    const NodeRecord *node = snapshot.nodes.totals().byName.value(pod.node);
    const PodShares *shares = pod.shares();
    if (!shares)
        return cardsInResources(pod.requests, node);
    if (shares->isPlaceholder)
        return 0;
    // The annotations of a fraction mean nothing to a scheduler that was also asked for whole devices.
    if (shares->fraction.isAsked() && pod.requests.devices() == Quantity()) {
        const std::optional<double> each = shareOfFraction(shares->fraction, node);
        return each ? std::optional(*each * shares->fraction.cards) : std::nullopt;
    }
    if (shares->parts.empty() || shares->fraction.isAsked())
        return cardsInResources(requestsOutsideClaims(pod, snapshot), node);
    std::optional<double> cards = 0;
    for (const CardPart &part : shares->parts)
        addKnown(cards, cardsInPart(part, pod, node));
    return cards;
}

std::optional<double> cardsInClaim(const PodRecord &pod, const ClaimUse &use, const Snapshot &snapshot)
{
    if (const ClaimRecord *claim = allocatedClaimOf(pod, use.claim, snapshot))
        return cardsGrantedTo(*claim, snapshot);
    const ClaimAsks asked = ClaimResolver(snapshot).asksOf({use}, pod.namespaceName);
    std::optional<double> cards = asked.gap ? std::nullopt : std::optional(0.0);
    for (const DeviceAsk &ask : asked.asks)
        addKnown(cards, cardsAskedBy(ask, ask.count));
    return !cards && pod.isResident() && publishesNoGpusFor(pod.node, snapshot) ? 0 : cards;
}

std::optional<double> cardsOf(const PodRecord &pod, const Snapshot &snapshot)
{
    std::optional<double> cards = cardsOutsideClaims(pod, snapshot);
    const PodShares *shares = pod.shares();
    if (!shares)
        return cards;
    if (const ClaimRecord *claim = allocatedClaimOf(pod, shares->extendedClaim, snapshot))
        addKnown(cards, cardsGrantedTo(*claim, snapshot));
    for (const ClaimUse &use : shares->claims) {
        std::optional<double> part = cardsInClaim(pod, use, snapshot);
        if (part > 0 && use.isShared())
            part = part.value_or(0) / sharersOf(pod, use, snapshot);
        addKnown(cards, part);
    }
    return cards;
}

QString gpuModelOf(const PodRecord &pod, const Snapshot &snapshot)
{
    const NodeRecord *node = snapshot.nodes.totals().byName.value(pod.node);
    if (QString labelled = node ? gpuModelIn(node->labels) : QString(); !labelled.isEmpty())
        return labelled;
    for (const ClaimRecord *claim : allocatedClaimsOf(pod, snapshot)) {
        for (const Grant &grant : grantsOf(*claim, snapshot)) {
            // A label has dashes where the attribute has spaces, and one model must have one name.
            if (grant.device && !grant.device->traits->model.isEmpty())
                return QString(grant.device->traits->model).replace(u' ', u'-');
        }
    }
    return {};
}

} // namespace batchscope
