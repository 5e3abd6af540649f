#include "models/nodes/nodespace.h"

#include <map>

namespace batchscope {

namespace {

/// Stands in a column for what cannot be read. It is no evidence against a pod, so it suffices for any.
constexpr qint64 unknownRoom = std::numeric_limits<qint64>::max();
/// For a node that does not say how many pods it takes.
constexpr qint64 ampleRoom = unknownRoom - 1;
constexpr qint64 millisPerCore = 1000;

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

} // namespace

QList<const NodeRecord *> NodeSpace::sortedNodesOf(const Snapshot &snapshot)
{
    QList<const NodeRecord *> nodes = snapshot.nodes.totals().byName.values();
    std::ranges::sort(nodes, {}, &NodeRecord::name);
    return nodes;
}

NodeSpace::NodeSpace(const Snapshot &snapshot) : NodeSpace(snapshot, sortedNodesOf(snapshot)) {}

NodeSpace::NodeSpace(const Snapshot &snapshot, const QList<const NodeRecord *> &nodes)
    : m_matcher(nodes),
      m_included(nodes.size(), true),
      m_knowsNodes(snapshot.source(sources::nodes).coverageOf({}) == Coverage::All),
      m_knowsFree(m_knowsNodes && snapshot.source(sources::pods).coverageOf({}) == Coverage::All),
      m_hasDynamicDevices(
          std::ranges::any_of(snapshot.deviceSlices.records(), &DeviceSliceRecord::hasAccelerators))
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

qint64 NodeSpace::freeOn(const Host &host, const ResourceName &resource)
{
    const std::optional<Quantity> offered = host.node->offered(resource);
    if (resource.kind() == ResourceKind::PodSlots)
        return offered ? std::max(inSchedulerUnits(resource, *offered) - host.pods, qint64(0)) : ampleRoom;
    if (!offered || (!host.isHeldKnown && *offered > Quantity()))
        return unknownRoom;
    return inSchedulerUnits(resource, std::max(*offered - host.held[resource], Quantity()));
}

const NodeSpace::Column &NodeSpace::columnOf(const ResourceName &resource) const
{
    if (const auto known = m_columns.constFind(resource.text()); known != m_columns.cend())
        return *known;
    Column column{.resource = resource, .total = Quantity()};
    for (const Host &host : m_hosts) {
        const std::optional<Quantity> offered = host.node->offered(resource);
        column.most.append(offered ? inSchedulerUnits(resource, *offered + host.node->unhealthy[resource])
                                   : unknownRoom);
        column.free.append(freeOn(host, resource));
        column.unhealthy += host.node->unhealthy[resource];
        column.held += host.held[resource];
        column.total = column.total && offered ? std::optional(*column.total + *offered) : std::nullopt;
    }
    // A DeviceClass can answer for the name of a resource, which then stands on no node.
    const bool mayBeDynamic = m_hasDynamicDevices && resource.isDevice() && column.total == Quantity();
    column.isCounted = !mayBeDynamic && !isOfSchedulerExtension(resource);
    return *m_columns.insert(resource.text(), column);
}

NodeSpace::Needs NodeSpace::needsOf(const ResourceList &requests) const
{
    Needs needs;
    const auto add = [&](const ResourceName &resource, Quantity amount) {
        if (amount <= Quantity())
            return;
        if (const Column &column = columnOf(resource); column.isCounted)
            needs.append({&resource, inSchedulerUnits(resource, amount), column.most.constData(),
                          column.free.constData()});
    };
    for (const auto &[resource, amount] : requests)
        add(resource, amount);
    add(ResourceName::podSlots(), Quantity::fromUnits(1));
    return needs;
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

/// The best node lacks the least of devices, which are the hardest to find, and then the fewest other things.
void NodeSpace::describeBestNode(Fit &fit, const Needs &needs, const QBitArray &nodes, Room room) const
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
            ofDevices += need.resource->isDevice() ? share : 0;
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
        if (const qint64 there = (need.*room)[best->second]; need.amount > there)
            fit.shortages.push_back({*need.resource, fromSchedulerUnits(*need.resource, need.amount),
                                     fromSchedulerUnits(*need.resource, there)});
    }
    std::ranges::stable_partition(fit.shortages, [](const Shortage &one) { return one.resource.isDevice(); });
}

void NodeSpace::addTotals(Fit &fit, const QBitArray &nodes) const
{
    for (Shortage &shortage : fit.shortages) {
        if (!shortage.resource.text().contains(u'/'))
            continue;
        const Column &column = columnOf(shortage.resource);
        for (qsizetype node = 0; node < nodes.size(); ++node) {
            if (!nodes.testBit(node) || column.free[node] == unknownRoom)
                continue;
            shortage.freeInTotal += Quantity::fromUnits(column.free[node]);
            shortage.unhealthy += m_hosts[node].node->unhealthy[shortage.resource];
        }
    }
}

Fit NodeSpace::fitWhenEmpty(const PodSet &pods, const Placement *added, Taints taints) const
{
    if (!m_knowsNodes)
        return {};
    const Needs needs = needsOf(pods.requests);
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
    const Needs needs = needsOf(pods.requests);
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
    describeBestNode(fit, needs, fit.barrier ? usable : large, &Need::free);
    addTotals(fit, usable);
    return fit;
}

Fit NodeSpace::fit(const PodSet &pods) const
{
    // The matcher keeps the placement alive, so its address stays its own.
    const std::pair key(pods.requests, pods.placement.get());
    if (const auto known = m_fits.constFind(key); known != m_fits.cend())
        return *known;
    return *m_fits.insert(key, judgeNow(pods));
}

std::optional<qint64> NodeSpace::roomFor(const PodSet &pods) const
{
    if (!m_knowsFree)
        return std::nullopt;
    const Needs needs = needsOf(pods.requests);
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
    const Needs needs = needsOf(pods.requests);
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
    const Needs needs = needsOf(pods.requests);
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
        byLack.emplace(double(*room + 1) - podsWorth(scarcest),
                       CrowdedNode{m_hosts[node].node->name, *scarcest.resource, *room, roomWhenEmpty});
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
    return index && m_included.testBit(*index) && podsThatFit(needsOf(pods.requests), *index) > 0 &&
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
    return total ? std::optional(*total + columnOf(resource).unhealthy) : std::nullopt;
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
        for (const ResourceName &kind : kinds) {
            const qint64 free = takesPods ? freeOn(host, kind) : 0;
            const std::optional<Quantity> offered = host.node->offered(kind);
            room.all += offered.value_or(Quantity()).units();
            room.knowsAll = room.knowsAll && offered;
            room.knowsFree = room.knowsFree && free != unknownRoom;
            if (free == unknownRoom)
                continue;
            room.free += free;
            room.mostFreeOnOne = std::max(room.mostFreeOnOne, free);
        }
    }
    return room;
}

qint64 NodeSpace::place(const Demand &demand, Taints taints)
{
    qint64 placed = 0;
    for (const PodSet &set : demand) {
        const NodeMatcher::Match match = m_matcher.match(set.placement, nullptr, taints);
        Needs needs = needsOf(set.requests);
        qint64 left = set.count;
        for (qsizetype node = 0; node < m_hosts.size() && left > 0; ++node) {
            const bool isUsable = match.now.testBit(node) && m_included.testBit(node);
            const qint64 count = isUsable ? std::min(podsThatFit(needs, node).value_or(0), left) : 0;
            // Nothing is going to let a pod tolerate a cordon or a lost node.
            if (count == 0 || (taints == Taints::Ignored && !m_hosts.at(node).node->takesPods()))
                continue;
            change(node, set.requests, count);
            needs = needsOf(set.requests);
            left -= count;
        }
        placed += set.count - left;
    }
    return placed;
}

void NodeSpace::change(qsizetype node, const ResourceList &requests, qint64 pods)
{
    Host &host = m_hosts[node];
    host.held += requests.times(pods);
    host.pods += pods;
    for (Column &column : m_columns) {
        column.free[node] = freeOn(host, column.resource);
        column.held += requests[column.resource].times(pods);
    }
    m_fits.clear();
}

void NodeSpace::take(const QString &node, const ResourceList &requests)
{
    if (const std::optional<qsizetype> index = indexOf(node))
        change(*index, requests, 1);
}

void NodeSpace::release(const QString &node, const ResourceList &requests)
{
    if (const std::optional<qsizetype> index = indexOf(node))
        change(*index, requests, -1);
}

} // namespace batchscope
