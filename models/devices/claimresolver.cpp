#include "models/devices/claimresolver.h"

#include <algorithm>
#include <array>

namespace batchscope {

namespace {

/// The type of device that the selection picks. Empty if the terms that were understood leave it open. The
/// class's name is not used, since it proves nothing.
std::optional<DeviceType> typeSelectedBy(const DeviceSelection &selection, const Snapshot &snapshot)
{
    if (selection.driver.isEmpty())
        return std::nullopt;
    const GpuDriver *driver = GpuDriver::named(selection.driver);
    if (!driver)
        return DeviceType::Other;
    if (const QString type = selection.textOf("type"_L1); !type.isEmpty())
        return driver->typeOf(type);
    const bool hasOnlyWholeGpus = snapshot.source(sources::deviceSlices).coverage == Coverage::All &&
                                  snapshot.dra.slices.totals().partitions.value(selection.driver) == 0;
    return hasOnlyWholeGpus ? std::optional(DeviceType::WholeGpu) : std::nullopt;
}

/// Reduces `ask` to what it has in common with `alternative`. The scheduler takes the first alternative that
/// it can serve, and we cannot tell which that is.
void widenBy(DeviceAsk &ask, const DeviceAsk &alternative)
{
    ask.isKindKnown = ask.isKindKnown && alternative.isKindKnown &&
                      ask.deviceClass.kind() == alternative.deviceClass.kind();
    if (ask.count != alternative.count)
        ask.count.reset();
    ask.selection.hasUnreadTerms = true;
}

/// Adds the ask, or merges it into an earlier ask for the same devices, since the two compete for them.
void addAsk(std::vector<DeviceAsk> &asks, const DeviceAsk &ask)
{
    const auto same = std::ranges::find_if(asks, [&](const DeviceAsk &one) {
        return one.count && ask.count && one.isShared == ask.isShared && one.isKindKnown == ask.isKindKnown &&
               one.key() == ask.key();
    });
    if (same == asks.end())
        asks.push_back(ask);
    else
        same->count = same->count.value_or(0) + ask.count.value_or(0);
}

ClaimGap gapFor(ClaimGap::Kind kind, const QString &name, const QString &namespaceName,
                const Snapshot &snapshot)
{
    ClaimGap gap{kind, name};
    gap.isMissing = snapshot.source(gap.source()).knows(namespaceName);
    return gap;
}

} // namespace

QLatin1StringView ClaimGap::source() const
{
    return std::array{sources::claimTemplates, sources::claims, sources::deviceClasses}.at(size_t(kind));
}

QString ClaimGap::describe() const
{
    constexpr std::array phrases{QT_TR_NOOP("the ResourceClaimTemplate %1"),
                                 QT_TR_NOOP("the ResourceClaim %1"), QT_TR_NOOP("the DeviceClass %1")};
    return tr(phrases.at(size_t(kind))).arg(plainLine(name));
}

DeviceAsk ClaimResolver::askOf(const DeviceRequest &request) const
{
    const DeviceClassRecord *known = m_snapshot->dra.classes.totals().find(request.deviceClass);
    DeviceSelection selection = known ? known->selection : DeviceSelection{.hasUnreadTerms = true};
    selection.narrowBy(request.selection);
    const std::optional<DeviceType> type = known ? typeSelectedBy(selection, *m_snapshot) : std::nullopt;
    const ResourceKind kind = type == DeviceType::WholeGpu  ? ResourceKind::WholeGpu
                              : type == DeviceType::GpuPart ? ResourceKind::DevicePart
                                                            : ResourceKind::Other;
    return {ResourceName::ofDeviceClass(request.deviceClass, kind),
            request.count,
            std::move(selection),
            type.has_value(),
            request.toleratesTaints,
            request.asksForCapacity};
}

std::optional<DeviceAsk> ClaimResolver::askServing(const ResourceName &resource) const
{
    // Every class also serves a resource that is named after it.
    const bool isImplicit = resource.text().startsWith(u"deviceclass.resource.kubernetes.io/");
    const DeviceClassRecord *serving = nullptr;
    for (const auto &one : m_snapshot->dra.classes.records()) {
        const bool serves = isImplicit ? one->name == resource.text().section(u'/', 1)
                                       : one->extendedResource == resource.text();
        // If several classes serve it, the scheduler takes the newest, and then the first by name.
        if (serves &&
            (!serving || std::tie(one->created, serving->name) > std::tie(serving->created, one->name)))
            serving = one.get();
    }
    return serving ? std::optional(askOf({.deviceClass = serving->name, .count = 1})) : std::nullopt;
}

const ClaimAsks &ClaimResolver::asksOf(const ClaimSpec &spec) const
{
    if (const auto known = m_bySpec.constFind(&spec); known != m_bySpec.cend())
        return *known;
    ClaimAsks &found = m_bySpec[&spec];
    for (const std::vector<DeviceRequest> &alternatives : spec) {
        DeviceAsk ask = askOf(alternatives.front());
        for (const DeviceRequest &request : alternatives) {
            if (&request != &alternatives.front())
                widenBy(ask, askOf(request));
            if (!found.gap && !m_snapshot->dra.classes.totals().find(request.deviceClass))
                found.gap = gapFor(ClaimGap::Kind::Class, request.deviceClass, {}, *m_snapshot);
        }
        addAsk(found.asks, ask);
    }
    return found;
}

ClaimAsks ClaimResolver::asksOf(const std::vector<ClaimUse> &claims, const QString &namespaceName,
                                Allocated allocated) const
{
    ClaimAsks all;
    for (const ClaimUse &use : claims) {
        const ClaimRecord *claim =
            use.claim.isEmpty() ? nullptr : m_snapshot->dra.claims.totals().find(use.claim, namespaceName);
        if (!claim && !use.isShared())
            claim = m_snapshot->dra.templates.totals().find(use.fromTemplate, namespaceName);
        if (claim && claim->isAllocated && allocated == Allocated::LeftOut)
            continue;
        if (!claim || !claim->problem.isEmpty()) {
            // Once a pod has its claim, the template no longer matters to it.
            ClaimGap gap =
                use.claim.isEmpty()
                    ? gapFor(ClaimGap::Kind::Template, use.fromTemplate, namespaceName, *m_snapshot)
                    : gapFor(ClaimGap::Kind::Claim, use.claim, namespaceName, *m_snapshot);
            gap.isMissing = gap.isMissing && !claim;
            all.gap = all.gap.value_or(gap);
            continue;
        }
        const ClaimAsks &own = asksOf(*claim->spec);
        if (!all.gap)
            all.gap = own.gap;
        for (DeviceAsk ask : own.asks) {
            ask.isShared = use.isShared();
            addAsk(all.asks, ask);
        }
    }
    return all;
}

QString ClaimResolver::nodeTiedBy(const std::vector<ClaimUse> &claims, const QString &namespaceName) const
{
    for (const ClaimUse &use : claims) {
        const ClaimRecord *claim = m_snapshot->dra.claims.totals().find(use.claim, namespaceName);
        if (!claim)
            continue;
        for (const AllocatedDevice &allocated : claim->devices) {
            if (const Device *device = m_snapshot->dra.slices.totals().find(allocated.pool, allocated.name);
                device && !device->node.isEmpty())
                return device->node;
        }
    }
    return {};
}

PodSet ClaimResolver::withClaims(PodSet pods, const QString &namespaceName) const
{
    if (!pods.wishes || pods.wishes->claims.empty())
        return pods;
    DeviceWishes wishes = *pods.wishes;
    wishes.asks = asksOf(wishes.claims, namespaceName, Allocated::LeftOut).asks;
    ResourceList byClass;
    for (const DeviceAsk &ask : wishes.asks) {
        if (ask.count && !ask.isShared)
            byClass.add(ask.deviceClass, Quantity::fromUnits(*ask.count));
    }
    pods.requests.overlay(byClass);
    if (const QString node = nodeTiedBy(wishes.claims, namespaceName); !node.isEmpty()) {
        Placement tied = *pods.placement;
        tied.terms.resize(std::max(tied.terms.size(), size_t(1)));
        for (Placement::Term &term : tied.terms)
            term.onName.push_back({u"metadata.name"_s, u"In"_s, {node}});
        pods.placement = std::make_shared<const Placement>(std::move(tied));
    }
    pods.wishes = std::make_shared<const DeviceWishes>(std::move(wishes));
    return pods;
}

} // namespace batchscope
