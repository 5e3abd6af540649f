#include "models/nodes/nodespace.h"

#include "models/cluster/accelerators.h"
#include "models/devices/cardtenants.h"
#include "models/devices/holdings.h"
#include "models/support/sums.h"

#include <cmath>
#include <map>
#include <ranges>
#include <span>

namespace batchscope {

namespace {

/// Stands in a column for what cannot be read. It is no evidence against a pod, so it suffices for any.
constexpr qint64 unknownRoom = std::numeric_limits<qint64>::max();
/// For a node that does not say how many pods it takes.
constexpr qint64 ampleRoom = unknownRoom - 1;
constexpr qint64 millisPerCore = 1000;
constexpr qint64 thousandths = 1000;

qint64 inSchedulerUnits(const ResourceName &resource, Quantity amount)
{
    return std::min(resource.kind() == ResourceKind::Cpu ? amount.millis() : amount.units(), ampleRoom);
}

Quantity fromSchedulerUnits(const ResourceName &resource, qint64 amount)
{
    return Quantity::fromUnits(amount).dividedBy(resource.kind() == ResourceKind::Cpu ? millisPerCore : 1);
}

/// HAMi's scheduler extension hands these out, and no node lists them.
bool isOfSchedulerExtension(const ResourceName &resource)
{
    return resource.text().startsWith(u"nvidia.com/gpumem") || resource.text() == u"nvidia.com/gpucores" ||
           resource.text() == u"nvidia.com/priority";
}

/// Devices that belong to no one node could serve a pod anywhere.
bool canCountOnNodes(const DeviceAsk &ask, const Snapshot &snapshot)
{
    const QHash<QString, qint64> &withoutNode = snapshot.dra.slices.totals().withoutNode;
    const QString &driver = ask.selection.driver;
    return !ask.selection.hasUnreadTerms &&
           snapshot.source(sources::deviceSlices).coverageOf({}) == Coverage::All &&
           (driver.isEmpty() ? std::ranges::count(withoutNode, 0) == withoutNode.size()
                             : withoutNode.value(driver) == 0);
}

std::optional<double> fractionOf(const PodSet &pods)
{
    return pods.wishes ? pods.wishes->fraction.share : std::nullopt;
}

std::span<const DeviceAsk> asksOf(const PodSet &pods)
{
    return pods.wishes ? pods.wishes->asks : std::span<const DeviceAsk>();
}

} // namespace

void GpuRoom::add(qint64 most, qint64 unhealthy, qint64 freeOnNode)
{
    knowsAll = knowsAll && most != unknownRoom;
    knowsFree = knowsFree && freeOnNode != unknownRoom;
    all += most == unknownRoom ? 0 : most - unhealthy;
    if (freeOnNode == unknownRoom)
        return;
    free += freeOnNode;
    mostFreeOnOne = std::max(mostFreeOnOne, freeOnNode);
}

QList<const NodeRecord *> NodeSpace::sortedNodesOf(const Snapshot &snapshot)
{
    QList<const NodeRecord *> nodes = snapshot.nodes.totals().byName.values();
    std::ranges::sort(nodes, {}, &NodeRecord::name);
    return nodes;
}

NodeSpace::NodeSpace(const Snapshot &snapshot) : NodeSpace(snapshot, sortedNodesOf(snapshot)) {}

NodeSpace::NodeSpace(const Snapshot &snapshot, const QList<const NodeRecord *> &nodes)
    : m_snapshot(&snapshot),
      m_claims(snapshot),
      m_matcher(nodes),
      m_included(nodes.size(), true),
      m_knowsNodes(snapshot.source(sources::nodes).coverageOf({}) == Coverage::All),
      m_knowsFree(m_knowsNodes && snapshot.source(sources::pods).coverageOf({}) == Coverage::All),
      m_hasDynamicDevices(snapshot.source(sources::deviceClasses).coverageOf({}) != Coverage::All &&
                          std::ranges::any_of(snapshot.dra.slices.records(), [](const auto &slice) {
                              return soundsLikeAccelerator(slice->driver);
                          }))
{
    m_hosts.reserve(nodes.size());
    for (const NodeRecord *node : nodes) {
        const NodeSum &pods = snapshot.pods.totals().on(node->name);
        m_hosts.append({node, pods.held, pods.pods, pods.unreadable == 0});
        m_knowsAllHeld = m_knowsAllHeld && pods.unreadable == 0;
    }
}

NodeSpace NodeSpace::restrictedTo(const QSet<QString> &nodes) const
{
    NodeSpace part = *this;
    part.m_fits.clear();
    part.m_included.fill(false);
    for (const QString &name : nodes) {
        if (const std::optional<qsizetype> index = indexOf(name))
            part.m_included.setBit(*index);
    }
    return part;
}

std::optional<qsizetype> NodeSpace::indexOf(const QString &node) const
{
    const auto host = std::ranges::lower_bound(
        m_hosts, node, {}, [](const Host &one) -> const QString & { return one.node->name; });
    return host != m_hosts.end() && host->node->name == node ? std::optional(host - m_hosts.begin())
                                                             : std::nullopt;
}

const DeviceStock &NodeSpace::stockOf(qsizetype node) const
{
    if (m_stocks.isEmpty()) {
        m_stocks.reserve(m_hosts.size());
        for (const Host &host : m_hosts)
            m_stocks.emplaceBack(*m_snapshot, host.node->name);
    }
    return m_stocks.at(node);
}

qint64 NodeSpace::freeOn(qsizetype node, const Column &column) const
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

const NodeSpace::Column &NodeSpace::addColumn(const QString &key, Column column) const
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
    // A DeviceClass that cannot be read may answer for the name of a resource, which then stands on no node.
    const bool mayBeDynamic = m_hasDynamicDevices && resource.isDevice() && column.total == Quantity();
    column.isCounted = !mayBeDynamic && !isOfSchedulerExtension(resource) &&
                       (!column.ask || canCountOnNodes(*column.ask, *m_snapshot));
    return *(m_columns[key] = std::make_shared<Column>(std::move(column)));
}

const NodeSpace::Column &NodeSpace::columnOf(const ResourceName &resource) const
{
    if (resource.isDeviceClass())
        return columnOf(m_claims.askOf({.deviceClass = resource.text(), .count = 1}));
    if (const auto known = m_columns.find(resource.text()); known != m_columns.end())
        return *known->second;
    std::optional<DeviceAsk> ask = m_claims.askServing(resource);
    // A class that serves no node changes nothing for those that offer the resource themselves.
    if (ask && m_snapshot->source(sources::deviceSlices).coverage == Coverage::All &&
        m_snapshot->dra.slices.records().isEmpty())
        ask.reset();
    return addColumn(resource.text(), {.resource = resource, .ask = ask});
}

qint64 NodeSpace::largestFreePartOn(const Host &host) const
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

const NodeSpace::Column &NodeSpace::columnOfFractions() const
{
    std::shared_ptr<Column> &column = m_columns[u"part of a card"_s];
    if (column)
        return *column;
    column = std::make_shared<Column>(columnOf(ResourceName::nvidiaGpu()));
    column->isOfFractions = true;
    column->isCounted = column->isCounted && !column->ask;
    for (qsizetype node = 0; node < m_hosts.size(); ++node) {
        column->most[node] = column->most[node] > 0 ? thousandths : 0;
        column->free[node] = largestFreePartOn(m_hosts[node]);
    }
    return *column;
}

const NodeSpace::Column &NodeSpace::columnOf(const DeviceAsk &ask) const
{
    const QString key = ask.key();
    const auto known = m_columns.find(key);
    return known == m_columns.end() ? addColumn(key, {.resource = ask.deviceClass, .ask = ask})
                                    : *known->second;
}

NodeSpace::Needs NodeSpace::needsOf(const PodSet &pods, Pod pod) const
{
    Needs needs;
    const auto add = [&](const Column &column, Quantity amount) {
        if (column.isCounted)
            needs.append({&column, inSchedulerUnits(column.resource, amount), column.most.constData(),
                          column.free.constData()});
    };
    for (const auto &[resource, amount] : pods.requests) {
        if (amount > Quantity() && !resource.isDeviceClass())
            add(columnOf(resource), amount);
    }
    for (const DeviceAsk &ask : asksOf(pods)) {
        if (ask.isCountable() && (!ask.isShared || pod == Pod::First))
            add(columnOf(ask), Quantity::fromUnits(ask.count.value_or(1)));
    }
    if (const std::optional<double> share = pod == Pod::First ? fractionOf(pods) : std::nullopt)
        add(columnOfFractions(), Quantity::fromDouble(*share).times(thousandths));
    add(columnOf(ResourceName::podSlots()), Quantity::fromUnits(1));
    return needs;
}

PodSet NodeSpace::withClaims(PodSet pods, const QString &namespaceName) const
{
    if (!pods.wishes || pods.wishes->claims.empty())
        return pods;
    DeviceWishes wishes = *pods.wishes;
    wishes.asks = m_claims.asksOf(wishes.claims, namespaceName, ClaimResolver::Allocated::LeftOut).asks;
    ResourceList byClass;
    for (const DeviceAsk &ask : wishes.asks) {
        if (ask.count && !ask.isShared)
            byClass.add(ask.deviceClass, Quantity::fromUnits(*ask.count));
    }
    pods.requests.overlay(byClass);
    if (const QString node = m_claims.nodeTiedBy(wishes.claims, namespaceName); !node.isEmpty()) {
        Placement tied = *pods.placement;
        tied.terms.resize(std::max(tied.terms.size(), size_t(1)));
        for (Placement::Term &term : tied.terms)
            term.onName.push_back({u"metadata.name"_s, u"In"_s, {node}});
        pods.placement = std::make_shared<const Placement>(std::move(tied));
    }
    pods.wishes = std::make_shared<const DeviceWishes>(std::move(wishes));
    return pods;
}

std::optional<qint64> NodeSpace::mostFreeFor(const DeviceAsk &ask, const PodSet &pods) const
{
    if (!m_knowsNodes || !canCountOnNodes(ask, *m_snapshot))
        return std::nullopt;
    const Column &column = columnOf(ask);
    const QBitArray usable = m_matcher.match(pods.placement, nullptr, Taints::Respected).now & m_included;
    qint64 most = 0;
    for (qsizetype node = 0; node < usable.size(); ++node)
        most = std::max(most, usable.testBit(node) ? column.free[node] : 0);
    return most == unknownRoom ? std::nullopt : std::optional(most);
}

bool NodeSpace::suffices(const Needs &needs, qsizetype node, Room room)
{
    return std::ranges::all_of(needs, [&](const Need &need) { return need.amount <= (need.*room)[node]; });
}

QBitArray NodeSpace::sufficient(const Needs &needs, const QBitArray &nodes, Room room)
{
    QBitArray found(nodes.size());
    for (qsizetype node = 0; node < nodes.size(); ++node) {
        if (nodes.testBit(node) && suffices(needs, node, room))
            found.setBit(node);
    }
    return found;
}

std::optional<qint64> NodeSpace::podsThatFit(const Needs &needs, qsizetype node)
{
    qint64 count = ampleRoom;
    bool isKnown = true;
    for (const Need &need : needs) {
        if (need.free[node] == unknownRoom)
            isKnown = false;
        else
            count = std::min(count, need.free[node] / need.amount);
    }
    return isKnown || count == 0 ? std::optional(count) : std::nullopt;
}

qint64 NodeSpace::podsThatFitWhenEmpty(const Needs &needs, qsizetype node)
{
    qint64 count = ampleRoom;
    for (const Need &need : needs)
        count = std::min(count, need.most[node] / need.amount);
    return count;
}

Shortage NodeSpace::shortageOf(const Need &need, qsizetype node, Room room) const
{
    const Column &column = *need.column;
    if (column.isOfFractions)
        return {column.resource, Quantity::fromUnits(need.amount).dividedBy(thousandths),
                Quantity::fromUnits((need.*room)[node]).dividedBy(thousandths)};
    const bool isClaimed = column.ask && column.isServedByClaimOn(*m_hosts[node].node) && need.most[node] > 0;
    return {isClaimed ? column.ask->deviceClass : column.resource,
            fromSchedulerUnits(column.resource, need.amount),
            fromSchedulerUnits(column.resource, (need.*room)[node])};
}

/// The best node lacks the least of devices, which are the hardest to find, and then the fewest other things.
void NodeSpace::describeBestNode(Fit &fit, const Needs &needs, const QBitArray &nodes, Room room,
                                 const QBitArray &summed) const
{
    using Lack = std::tuple<double, int, double>;
    std::optional<std::pair<Lack, qsizetype>> best;
    for (qsizetype node = 0; node < nodes.size(); ++node) {
        if (!nodes.testBit(node))
            continue;
        Lack lack;
        auto &[ofDevices, count, ofAll] = lack;
        for (const Need &need : needs) {
            const double share = std::max(1 - double((need.*room)[node]) / double(need.amount), 0.0);
            ofDevices += need.column->resource.isDevice() ? share : 0;
            count += need.amount > (need.*room)[node] ? 1 : 0;
            ofAll += share;
        }
        if (!best || lack < best->first)
            best.emplace(lack, node);
    }
    if (!best)
        return;
    fit.bestNode = m_hosts[best->second].node->name;
    for (const Need &need : needs) {
        if (need.amount <= (need.*room)[best->second])
            continue;
        Shortage &shortage = fit.shortages.emplace_back(shortageOf(need, best->second, room));
        const bool isExtended = !need.column->isOfFractions && (shortage.resource.isDeviceClass() ||
                                                                shortage.resource.text().contains(u'/'));
        for (qsizetype node = 0; isExtended && node < summed.size(); ++node) {
            if (!summed.testBit(node) || need.free[node] == unknownRoom)
                continue;
            shortage.freeInTotal += Quantity::fromUnits(need.free[node]);
            shortage.unhealthy += Quantity::fromUnits(need.column->unhealthy[node]);
        }
    }
    std::ranges::stable_partition(fit.shortages, [](const Shortage &one) { return one.resource.isDevice(); });
}

Fit NodeSpace::fitWhenEmpty(const PodSet &pods, const Placement *added, Taints taints) const
{
    if (!m_knowsNodes)
        return {};
    const Needs needs = needsOf(pods, Pod::First);
    const NodeMatcher::Match match = m_matcher.match(pods.placement, added, taints);
    for (qsizetype node = 0; node < m_hosts.size(); ++node) {
        if (match.ever.testBit(node) && suffices(needs, node, &Need::most))
            return {Fit::Verdict::Fits};
    }

    Fit fit{.verdict = Fit::Verdict::Never, .hasNoNodes = m_hosts.isEmpty()};
    describeBestNode(fit, needs, match.ever, &Need::most);
    if (const std::optional<qsizetype> best = indexOf(fit.bestNode))
        fit.isBestNodeClosed = !match.now.testBit(*best);
    const QBitArray barred = sufficient(needs, match.selected, &Need::most);
    // Where no selected node is tolerated, the taint is the first obstacle even if the nodes are too small.
    const QBitArray &blamed = barred.count(true) > 0 || !fit.shortages.empty() ? barred : match.selected;
    fit.barrier = m_matcher.mainBarrier(blamed, *pods.placement, added, taints, NodeMatcher::Among::Lasting);
    fit.barredNodes = blamed.count(true);
    return fit;
}

Fit NodeSpace::judgeNow(const PodSet &pods) const
{
    if (Fit fit = fitWhenEmpty(pods, nullptr, Taints::Respected); fit.verdict != Fit::Verdict::Fits)
        return fit;

    const Needs needs = needsOf(pods, Pod::First);
    const NodeMatcher::Match match = m_matcher.match(pods.placement, nullptr, Taints::Respected);
    const QBitArray usable = match.now & m_included;
    const QBitArray large = sufficient(needs, usable, &Need::most);

    Fit fit{Fit::Verdict::NotNow};
    if (large.count(true) == 0) {
        const QBitArray barred = sufficient(needs, match.ever, &Need::most);
        fit.barrier = m_matcher.mainBarrier(barred, *pods.placement, nullptr, Taints::Respected,
                                            NodeMatcher::Among::All);
        fit.barredNodes = barred.count(true);
    }
    if (!m_knowsFree)
        return fit.barrier ? fit : Fit();

    bool isUnsure = false;
    for (qsizetype node = 0; node < large.size(); ++node) {
        const std::optional<qint64> count = large.testBit(node) ? podsThatFit(needs, node) : 0;
        if (count > 0)
            return {Fit::Verdict::Fits};
        isUnsure = isUnsure || !count;
    }
    if (isUnsure)
        return {};
    describeBestNode(fit, needs, fit.barrier ? usable : large, &Need::free, usable);
    return fit;
}

Fit NodeSpace::fit(const PodSet &pods) const
{
    // The matcher keeps the placement alive, so its address stays its own.
    std::pair key(std::pair(pods.requests, pods.placement.get()),
                  fractionOf(pods) ? QString::number(fractionOf(pods).value_or(0)) : QString());
    for (const DeviceAsk &ask : asksOf(pods))
        key.second += ask.key() + u' ' + QString::number(ask.count.value_or(0)) + u'\n';
    if (const auto known = m_fits.constFind(key); known != m_fits.cend())
        return *known;
    return *m_fits.insert(key, judgeNow(pods));
}

std::optional<qint64> NodeSpace::roomFor(const PodSet &pods) const
{
    if (!m_knowsFree)
        return std::nullopt;
    const Needs needs = needsOf(pods);
    const QBitArray usable = m_matcher.match(pods.placement, nullptr, Taints::Respected).now & m_included;
    qint64 room = 0;
    for (qsizetype node = 0; node < usable.size() && room < pods.count; ++node) {
        const std::optional<qint64> count = usable.testBit(node) ? podsThatFit(needs, node) : 0;
        if (!count)
            return std::nullopt;
        room += std::min(*count, pods.count - room);
    }
    return room;
}

qint64 NodeSpace::roomWhenEmptyFor(const PodSet &pods) const
{
    const Needs needs = needsOf(pods);
    const QBitArray usable = m_matcher.match(pods.placement, nullptr, Taints::Respected).ever;
    qint64 room = 0;
    for (qsizetype node = 0; node < usable.size() && room < pods.count; ++node) {
        if (usable.testBit(node))
            room += std::min(podsThatFitWhenEmpty(needs, node), pods.count - room);
    }
    return room;
}

std::vector<CrowdedNode> NodeSpace::crowdedFor(const PodSet &pods) const
{
    const Needs needs = needsOf(pods);
    const QBitArray usable = m_matcher.match(pods.placement, nullptr, Taints::Respected).now & m_included;
    std::multimap<double, CrowdedNode> byLack;
    for (qsizetype node = 0; m_knowsFree && node < usable.size(); ++node) {
        const std::optional<qint64> room = usable.testBit(node) ? podsThatFit(needs, node) : std::nullopt;
        const qint64 roomWhenEmpty = podsThatFitWhenEmpty(needs, node);
        if (!room || *room >= roomWhenEmpty)
            continue;
        const auto podsWorth = [node](const Need &need) {
            return double(need.free[node]) / double(need.amount);
        };
        const Need &scarcest = *std::ranges::min_element(needs, {}, podsWorth);
        byLack.emplace(
            double(*room + 1) - podsWorth(scarcest),
            CrowdedNode{m_hosts[node].node->name, scarcest.column->resource, *room, roomWhenEmpty});
    }
    std::vector<CrowdedNode> nodes;
    for (const auto &[lack, node] : byLack)
        nodes.push_back(node);
    return nodes;
}

bool NodeSpace::selectsSomeNode(const PodSet &pods) const
{
    return m_matcher.match(pods.placement, nullptr, Taints::Ignored).selected.count(true) > 0;
}

bool NodeSpace::accepts(const QString &node, const PodSet &pods) const
{
    const std::optional<qsizetype> index = indexOf(node);
    return index && m_included.testBit(*index) && podsThatFit(needsOf(pods), *index) > 0 &&
           m_matcher.match(pods.placement, nullptr, Taints::Respected).now.testBit(*index);
}

std::optional<Quantity> NodeSpace::totalOf(const ResourceName &resource) const
{
    const Column &column = columnOf(resource);
    return m_knowsNodes && column.isCounted ? column.total : std::nullopt;
}

std::optional<Quantity> NodeSpace::totalWhenHealthyOf(const ResourceName &resource) const
{
    const std::optional<Quantity> total = totalOf(resource);
    return total ? std::optional(*total + columnOf(resource).unhealthyInTotal) : std::nullopt;
}

std::optional<Quantity> NodeSpace::heldOf(const ResourceName &resource) const
{
    return m_knowsFree && m_knowsAllHeld ? std::optional(columnOf(resource).held) : std::nullopt;
}

GpuRoom NodeSpace::gpuRoom(const Placement *flavor, const QList<ResourceName> &kinds) const
{
    static const auto anywhere = std::make_shared<const Placement>();
    const QBitArray nodes = m_matcher.match(anywhere, flavor, Taints::Ignored).selected & m_included;
    GpuRoom room;
    for (qsizetype node = 0; node < nodes.size(); ++node) {
        const Host &host = m_hosts[node];
        if (!nodes.testBit(node) || host.node->isVirtual)
            continue;
        const bool takesPods = host.node->takesPods();
        // Several classes, and a plugin beside them, may offer the same cards.
        std::map<QString, const Column *> byVendor;
        for (const ResourceName &kind : kinds) {
            const Column &column = columnOf(kind);
            const GpuDriver *driver = column.ask ? GpuDriver::named(column.ask->selection.driver) : nullptr;
            const Column *&largest = byVendor[kind.isDeviceClass() && driver ? QString(driver->vendor)
                                                                             : vendorOf(kind).toString()];
            if (!largest || column.most[node] > largest->most[node])
                largest = &column;
            room.knowsAll = room.knowsAll && (column.isCounted || !column.ask);
        }
        for (const Column *column : byVendor | std::views::values)
            room.add(column->most[node], host.node->unhealthy[column->resource].units(),
                     takesPods ? column->free[node] : 0);
    }
    return room;
}

qint64 NodeSpace::place(const Demand &demand, Taints taints)
{
    qint64 placed = 0;
    for (const PodSet &set : demand) {
        const NodeMatcher::Match match = m_matcher.match(set.placement, nullptr, taints);
        Needs needs = needsOf(set);
        qint64 left = set.count;
        for (qsizetype node = 0; node < m_hosts.size() && left > 0; ++node) {
            const bool isUsable = match.now.testBit(node) && m_included.testBit(node);
            const qint64 count = isUsable ? std::min(podsThatFit(needs, node).value_or(0), left) : 0;
            // Nothing is going to let a pod tolerate a cordon or a lost node.
            if (count == 0 || (taints == Taints::Ignored && !m_hosts.at(node).node->takesPods()))
                continue;
            takeRoom(node, set, count);
            needs = needsOf(set);
            left -= count;
        }
        placed += set.count - left;
    }
    return placed;
}

void NodeSpace::takeRoom(qsizetype node, const PodSet &pods, qint64 count)
{
    for (const Need &need : needsOf(pods)) {
        if (const std::optional<DeviceAsk> &ask = need.column->ask;
            ask && need.column->isServedByClaimOn(*m_hosts.at(node).node))
            m_stocks[node].take(*ask, need.amount * count);
    }
    change(node, pods.requests, count);
}

void NodeSpace::change(qsizetype node, const ResourceList &requests, qint64 pods)
{
    Host &host = m_hosts[node];
    host.held += requests.times(pods);
    host.pods += pods;
    for (std::shared_ptr<Column> &shared : m_columns | std::views::values) {
        const qint64 free = freeOn(node, *shared);
        const Quantity held = requests[shared->resource].times(pods);
        if (free == shared->free[node] && held == Quantity())
            continue;
        if (shared.use_count() > 1)
            shared = std::make_shared<Column>(*shared);
        shared->free[node] = free;
        shared->held += held;
    }
    m_fits.clear();
}

void NodeSpace::take(const QString &node, const ResourceList &requests)
{
    if (const std::optional<qsizetype> index = indexOf(node))
        takeRoom(*index, {1, requests}, 1);
}

void NodeSpace::release(const QString &node, const ResourceList &requests)
{
    if (const std::optional<qsizetype> index = indexOf(node))
        change(*index, requests, -1);
}

void NodeSpace::release(const PodRecord &pod)
{
    const std::optional<qsizetype> index = indexOf(pod.node);
    if (!index)
        return;
    for (const ClaimRecord *claim : allocatedClaimsOf(pod, *m_snapshot)) {
        // A claim that pods name keeps its devices for as long as one of them runs.
        const QList<const PodRecord *> sharers =
            m_snapshot->pods.totals().bySharedClaim.value({claim->namespaceName, claim->name});
        if (std::ranges::count_if(sharers, &PodRecord::isResident) <= 1) {
            DeviceStock stock = stockOf(*index);
            stock.release(*claim);
            m_stocks[*index] = std::move(stock);
        }
    }
    change(*index, pod.requests, -1);
}

} // namespace batchscope
