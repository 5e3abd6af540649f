#include "models/nodes/nodecolumns.h"

#include "models/cluster/accelerators.h"
#include "models/devices/cardtenants.h"
#include "models/devices/holdings.h"
#include "models/support/sums.h"

#include <cmath>

namespace batchscope {

namespace {

qint64 inSchedulerUnits(const ResourceName &resource, Quantity amount)
{
    return std::min(resource.kind() == ResourceKind::Cpu ? amount.millis() : amount.units(),
                    NodeColumns::ampleRoom);
}

/// HAMi's scheduler extension hands these out, and no node lists them.
bool isOfSchedulerExtension(const ResourceName &resource)
{
    return resource.text().startsWith(u"nvidia.com/gpumem") || resource.text() == u"nvidia.com/gpucores" ||
           resource.text() == u"nvidia.com/priority";
}

NodeColumns::Host hostOf(const NodeRecord &node, const Snapshot &snapshot)
{
    const NodeSum &pods = snapshot.pods.totals().on(node.name);
    return {&node, pods.held, pods.pods, pods.unreadable == 0, node.takesPods()};
}

} // namespace

qint64 NodeColumns::Column::inUnits(Quantity amount) const
{
    return inSchedulerUnits(resource, amount);
}

Quantity NodeColumns::Column::quantityOf(qint64 units) const
{
    return Quantity::fromUnits(units).dividedBy(resource.kind() == ResourceKind::Cpu ? thousandths : 1);
}

NodeColumns::NodeColumns(const Snapshot &snapshot)
    : m_snapshot(&snapshot),
      m_claims(snapshot),
      m_hasDynamicDevices(snapshot.source(sources::deviceClasses).coverageOf({}) != Coverage::All &&
                          std::ranges::any_of(snapshot.dra.slices.records(), [](const auto &slice) {
                              return soundsLikeAccelerator(slice->driver);
                          }))
{
    QList<const NodeRecord *> sorted = snapshot.nodes.totals().byName.values();
    std::ranges::sort(sorted, {}, &NodeRecord::name);
    m_hosts.reserve(sorted.size());
    for (const NodeRecord *node : std::as_const(sorted))
        m_hosts.append(hostOf(*node, snapshot));
    m_knowsAllHeld = std::ranges::all_of(std::as_const(m_hosts), &Host::isHeldKnown);
}

QList<const NodeRecord *> NodeColumns::nodes() const
{
    QList<const NodeRecord *> records;
    records.reserve(m_hosts.size());
    for (const Host &host : m_hosts)
        records.append(host.node);
    return records;
}

bool NodeColumns::canCount(const DeviceAsk &ask) const
{
    const QHash<QString, qint64> &withoutNode = m_snapshot->dra.slices.totals().withoutNode;
    const QString &driver = ask.selection.driver;
    return !ask.selection.hasUnreadTerms &&
           m_snapshot->source(sources::deviceSlices).coverageOf({}) == Coverage::All &&
           (driver.isEmpty() ? std::ranges::count(withoutNode, 0) == withoutNode.size()
                             : withoutNode.value(driver) == 0);
}

const NodeColumns::Column *NodeColumns::find(const QString &key) const
{
    const auto known = m_indexByKey.constFind(key);
    return known == m_indexByKey.cend() ? nullptr : &at(*known);
}

const NodeColumns::Column &NodeColumns::keep(const QString &key, Column column) const
{
    column.index = std::ssize(m_columns);
    m_indexByKey.insert(key, column.index);
    return *m_columns.emplace_back(std::make_shared<Column>(std::move(column)));
}

std::optional<qsizetype> NodeColumns::indexOf(const QString &node) const
{
    const auto host = std::ranges::lower_bound(
        m_hosts, node, {}, [](const Host &one) -> const QString & { return one.node->name; });
    return host != m_hosts.end() && host->node->name == node ? std::optional(host - m_hosts.begin())
                                                             : std::nullopt;
}

const DeviceStock &NodeColumns::stockOf(qsizetype node) const
{
    if (m_stocks.isEmpty()) {
        m_stocks.reserve(m_hosts.size());
        for (const Host &host : m_hosts)
            m_stocks.emplaceBack(*m_snapshot, host.node->name);
    }
    return m_stocks.at(node);
}

qint64 NodeColumns::freeOn(qsizetype node, const Column &column) const
{
    const Host &host = m_hosts[node];
    if (column.isOfFractions)
        return largestFreePartOn(host);
    const ResourceName &resource = column.resource;
    if (column.ask && column.isServedByClaimOn(*host.node))
        return stockOf(node).roomFor(*column.ask).free.value_or(unknownRoom);
    const std::optional<Quantity> offered = host.node->offered(resource);
    if (resource.kind() == ResourceKind::PodSlots)
        return offered ? std::max(inSchedulerUnits(resource, *offered) - host.pods, qint64(0)) : ampleRoom;
    if (!offered || (!host.isHeldKnown && *offered > Quantity()))
        return unknownRoom;
    return inSchedulerUnits(resource, std::max(*offered - host.held[resource], Quantity()));
}

const NodeColumns::Column &NodeColumns::addColumn(const QString &key, Column column) const
{
    const ResourceName &resource = column.resource;
    column.total = Quantity();
    for (qsizetype node = 0; node < m_hosts.size(); ++node) {
        const Host &host = m_hosts[node];
        std::optional<Quantity> offered = host.node->offered(resource);
        const Quantity unhealthy = host.node->unhealthy[resource];
        column.unhealthy.append(unhealthy.units());
        if (column.ask && column.isServedByClaimOn(*host.node)) {
            const DeviceStock::Room room = stockOf(node).roomFor(*column.ask);
            offered = room.most ? std::optional(Quantity::fromUnits(*room.most)) : std::nullopt;
            column.unhealthy.back() += room.tainted;
        }
        column.most.append(offered ? inSchedulerUnits(resource, *offered + unhealthy) : unknownRoom);
        column.free.append(freeOn(node, column));
        column.unhealthyInTotal += unhealthy;
        column.held += host.held[resource];
        column.total = column.total && offered ? std::optional(*column.total + *offered) : std::nullopt;
    }
    // A DeviceClass that we cannot read may serve this resource, although no node offers it.
    const bool mayBeDynamic = m_hasDynamicDevices && resource.isDevice() && column.total == Quantity();
    column.isCounted =
        !mayBeDynamic && !isOfSchedulerExtension(resource) && (!column.ask || canCount(*column.ask));
    return keep(key, std::move(column));
}

const NodeColumns::Column &NodeColumns::of(const ResourceName &resource) const
{
    if (resource.isDeviceClass())
        return of(m_claims.askOf({.deviceClass = resource.text(), .count = 1}));
    if (const Column *known = find(resource.text()))
        return *known;
    std::optional<DeviceAsk> ask = m_claims.askServing(resource);
    // A class that serves no node changes nothing for those that offer the resource themselves.
    if (ask && m_snapshot->source(sources::deviceSlices).coverage == Coverage::All &&
        m_snapshot->dra.slices.records().isEmpty())
        ask.reset();
    return addColumn(resource.text(), {.resource = resource, .ask = ask});
}

qint64 NodeColumns::largestFreePartOn(const Host &host) const
{
    if (!host.isHeldKnown)
        return unknownRoom;
    if (host.node->allocatable[ResourceName::nvidiaGpu()] > host.held[ResourceName::nvidiaGpu()])
        return thousandths;
    qint64 largest = 0;
    for (const TenantedCard &card : tenantedCardsOn(host.node->name, *m_snapshot)) {
        std::optional<double> held = 0;
        for (const TenantedCard::Tenant &tenant : card.tenants)
            addKnown(held, tenant.cards);
        largest = std::max(largest, held ? qint64(std::llround((1 - *held) * thousandths)) : unknownRoom);
    }
    return largest;
}

const NodeColumns::Column &NodeColumns::ofFractions() const
{
    static const QString key = u"part of a card"_s;
    if (const Column *known = find(key))
        return *known;
    Column column = of(ResourceName::nvidiaGpu());
    column.isOfFractions = true;
    column.isCounted = column.isCounted && !column.ask;
    for (qsizetype node = 0; node < m_hosts.size(); ++node) {
        column.most[node] = column.most[node] > 0 ? thousandths : 0;
        column.free[node] = largestFreePartOn(m_hosts[node]);
    }
    return keep(key, std::move(column));
}

const NodeColumns::Column &NodeColumns::of(const DeviceAsk &ask) const
{
    const QString key = ask.key();
    const Column *known = find(key);
    return known ? *known : addColumn(key, {.resource = ask.deviceClass, .ask = ask});
}

DeviceStock &NodeColumns::changeStockOf(qsizetype node)
{
    stockOf(node);
    return m_stocks[node];
}

template <typename Added>
void NodeColumns::updateColumns(qsizetype node, const Added &added)
{
    for (std::shared_ptr<Column> &shared : m_columns) {
        const qint64 free = freeOn(node, *shared);
        const Quantity held = added(shared->resource);
        if (free == shared->free.at(node) && held == Quantity())
            continue;
        if (shared.use_count() > 1)
            shared = std::make_shared<Column>(*shared);
        shared->free[node] = free;
        shared->held += held;
    }
}

void NodeColumns::take(qsizetype node, const ResourceList &requests, const Asks &asks, qint64 pods)
{
    Host &host = m_hosts[node];
    for (const Ask &one : asks) {
        const Column &column = at(one.column);
        if (column.ask && column.isServedByClaimOn(*host.node))
            changeStockOf(node).take(*column.ask, one.amount * pods);
    }
    for (const auto &[resource, amount] : requests)
        host.held.add(resource, amount.times(pods));
    host.pods += pods;
    updateColumns(node, [&](const ResourceName &resource) { return requests[resource].times(pods); });
}

void NodeColumns::reread(const QSet<QString> &nodes)
{
    m_claims = ClaimResolver(*m_snapshot);
    for (const QString &name : nodes) {
        const std::optional<qsizetype> node = indexOf(name);
        if (!node)
            continue;
        const Host before = std::exchange(m_hosts[*node], hostOf(*m_hosts[*node].node, *m_snapshot));
        if (!m_stocks.isEmpty())
            m_stocks[*node] = DeviceStock(*m_snapshot, name);
        updateColumns(*node, [&](const ResourceName &resource) {
            return m_hosts[*node].held[resource] - before.held[resource];
        });
    }
    m_knowsAllHeld = std::ranges::all_of(std::as_const(m_hosts), &Host::isHeldKnown);
}

void NodeColumns::release(qsizetype node, const PodRecord &pod)
{
    for (const ClaimRecord *claim : allocatedClaimsOf(pod, *m_snapshot)) {
        // A shared claim keeps its devices for as long as one of its pods runs.
        const QList<const PodRecord *> sharers =
            m_snapshot->pods.totals().bySharedClaim.value({claim->namespaceName, claim->name});
        if (std::ranges::count_if(sharers, &PodRecord::isResident) <= 1)
            changeStockOf(node).release(*claim);
    }
    take(node, pod.requests, {}, -1);
}

} // namespace batchscope
