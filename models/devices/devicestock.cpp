#include "models/devices/devicestock.h"

#include <algorithm>

namespace batchscope {

bool knowsAllClaims(const Snapshot &snapshot)
{
    return snapshot.source(sources::claims).coverageOf({}) == Coverage::All &&
           snapshot.dra.claims.misshapen().isEmpty();
}

DeviceStock::DeviceStock(const Snapshot &snapshot, const QString &node)
    : m_slices(&snapshot.dra.slices.totals()), m_node(node)
{
    QStringList pools;
    for (const DeviceSliceRecord *slice : m_slices->byNode.value(node)) {
        if (!m_slices->isCurrent(*slice))
            continue;
        if (!m_slices->isPoolComplete(*slice) || !slice->problem.isEmpty())
            m_incompleteDrivers.append(slice->driver);
        if (!pools.contains(slice->pool))
            pools.append(slice->pool);
        addSlice(*slice, node, snapshot);
    }
    m_knowsClaims = pools.isEmpty() || knowsAllClaims(snapshot);
    for (const QString &pool : std::as_const(pools)) {
        for (const ClaimRecord *claim : snapshot.dra.claims.totals().byPool.value(pool)) {
            if (!m_claims.contains(claim) &&
                (countClaim(*claim, +1) ||
                 std::ranges::any_of(claim->devices, std::bind_front(&DeviceStock::covers, this))))
                m_claims.append(claim);
        }
    }
}

void DeviceStock::addSlice(const DeviceSliceRecord &slice, const QString &node, const Snapshot &snapshot)
{
    m_items.reserve(m_items.size() + std::ssize(slice.devices));
    for (const Device &device : slice.devices) {
        if (device.node != node)
            continue;
        const auto taints = [&](const auto &rule) { return rule->taints(slice, device); };
        Item item{&device, &slice, m_items.size(),
                  device.isTainted || std::ranges::any_of(snapshot.dra.taintRules.records(), taints)};
        if (device.traits->type != DeviceType::Other) {
            const auto isOnSameCard = [&](const Item &other) {
                return other.device->card() == device.card() && other.slice->pool == slice.pool &&
                       other.device->traits->type != DeviceType::Other;
            };
            item.card = device.card().isEmpty()
                            ? -1
                            : std::ranges::find_if(std::as_const(m_items), isOnSameCard) - m_items.cbegin();
        }
        m_items.append(item);
    }
}

bool DeviceStock::covers(const AllocatedDevice &allocated) const
{
    if (const Device *device = m_slices->find(allocated.pool, allocated.name))
        return device->node == m_node;
    const SliceIndex::Slices pool = m_slices->byPool.value(allocated.pool);
    return std::ranges::all_of(pool,
                               [this](const DeviceSliceRecord *slice) { return slice->node == m_node; });
}

bool DeviceStock::countClaim(const ClaimRecord &claim, int sign)
{
    bool hasAny = false;
    for (const AllocatedDevice &allocated : claim.devices) {
        const auto item = std::ranges::find_if(m_items, [&](const Item &one) {
            return one.device->name == allocated.name && one.slice->pool == allocated.pool;
        });
        if (item != m_items.end()) {
            item->claims = std::max(item->claims + sign, 0);
            hasAny = true;
        }
    }
    return hasAny;
}

bool DeviceStock::isTaken(const Item &item) const
{
    return item.claims > 0 || (item.device->traits->type == DeviceType::WholeGpu &&
                               std::ranges::any_of(m_items, [&](const Item &other) {
                                   return other.card == item.card && other.claims > 0;
                               }));
}

DeviceStock::Room DeviceStock::roomFor(const DeviceAsk &ask) const
{
    const QString &driver = ask.selection.driver;
    if (driver.isEmpty() ? !m_incompleteDrivers.isEmpty() : m_incompleteDrivers.contains(driver))
        return {};
    qint64 most = 0;
    qint64 free = 0;
    qint64 tainted = 0;
    // It is not known which card a virtual function takes.
    bool knowsFree =
        std::ranges::none_of(m_items, [](const Item &one) { return one.card < 0 && one.claims > 0; });
    QVarLengthArray<qsizetype, 16> cards;
    for (const Item &item : m_items) {
        const DeviceTraits &traits = *item.device->traits;
        const bool isWhole = traits.type == DeviceType::WholeGpu;
        if (!item.device->matches(ask.selection) || (isWhole && cards.contains(item.card)))
            continue;
        // Only the scheduler can tell how many claims shared or overlapping devices can serve together.
        if (traits.allowsSeveralClaims || (traits.overlapsOthers && !isWhole))
            return {};
        if (isWhole)
            cards.append(item.card);
        knowsFree = knowsFree && m_knowsClaims && !(item.isTainted && ask.toleratesTaints);
        ++most;
        free += isFree(item) ? 1 : 0;
        tainted += item.isTainted ? 1 : 0;
    }
    return {most, knowsFree ? std::optional(free) : std::nullopt, tainted};
}

void DeviceStock::take(const DeviceAsk &ask, qint64 count)
{
    const int sign = count > 0 ? 1 : -1;
    for (qsizetype i = 0; i < m_items.size() && count != 0; ++i) {
        const Item &item = m_items.at(i);
        if (item.device->matches(ask.selection) && (sign > 0 ? isFree(item) : item.isTakenOnTrial)) {
            m_items[i].claims += sign;
            m_items[i].isTakenOnTrial = sign > 0;
            count -= sign;
        }
    }
}

} // namespace batchscope
