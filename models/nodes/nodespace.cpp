#include "models/nodes/nodespace.h"

#include "models/cluster/accelerators.h"

#include <map>
#include <ranges>
#include <span>

namespace batchscope {

namespace {

constexpr qint64 unknownRoom = NodeColumns::unknownRoom;
constexpr qint64 ampleRoom = NodeColumns::ampleRoom;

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

NodeSpace::NodeSpace(const Snapshot &snapshot)
    : m_columns(snapshot),
      m_matcher(m_columns.nodes()),
      m_included(m_columns.hosts().size(), true),
      m_knowsNodes(snapshot.source(sources::nodes).coverageOf({}) == Coverage::All),
      m_knowsFree(m_knowsNodes && snapshot.source(sources::pods).coverageOf({}) == Coverage::All)
{
}

NodeSpace NodeSpace::restrictedTo(const QSet<QString> &nodes) const
{
    NodeSpace part = *this;
    part.m_fits.clear();
    part.m_included.fill(false);
    for (const QString &name : nodes) {
        if (const std::optional<qsizetype> index = m_columns.indexOf(name))
            part.m_included.setBit(*index);
    }
    return part;
}

NodeSpace::Needs NodeSpace::needsOf(const PodSet &pods, Pod pod) const
{
    Needs needs;
    const auto add = [&](const Column &column, Quantity amount) {
        if (column.isCounted)
            needs.append({&column, column.inUnits(amount), column.most.constData(), column.free.constData()});
    };
    for (const auto &[resource, amount] : pods.requests) {
        if (amount > Quantity() && !resource.isDeviceClass())
            add(m_columns.of(resource), amount);
    }
    for (const DeviceAsk &ask : asksOf(pods)) {
        if (ask.isCountable() && (!ask.isShared || pod == Pod::First))
            add(m_columns.of(ask), Quantity::fromUnits(ask.count.value_or(1)));
    }
    if (const std::optional<double> share = pod == Pod::First ? fractionOf(pods) : std::nullopt)
        add(m_columns.ofFractions(), Quantity::fromDouble(*share).times(NodeColumns::thousandths));
    add(m_columns.of(ResourceName::podSlots()), Quantity::fromUnits(1));
    return needs;
}

std::optional<qint64> NodeSpace::mostFreeFor(const DeviceAsk &ask, const PodSet &pods) const
{
    if (!m_knowsNodes || !m_columns.canCount(ask))
        return std::nullopt;
    const Column &column = m_columns.of(ask);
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
        return {column.resource, Quantity::fromUnits(need.amount).dividedBy(NodeColumns::thousandths),
                Quantity::fromUnits((need.*room)[node]).dividedBy(NodeColumns::thousandths)};
    const bool isClaimed =
        column.ask && column.isServedByClaimOn(*m_columns.hosts()[node].node) && need.most[node] > 0;
    return {isClaimed ? column.ask->deviceClass : column.resource, column.quantityOf(need.amount),
            column.quantityOf((need.*room)[node])};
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
    fit.bestNode = m_columns.hosts()[best->second].node->name;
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
    for (qsizetype node = 0; node < m_columns.hosts().size(); ++node) {
        if (match.ever.testBit(node) && suffices(needs, node, &Need::most))
            return {Fit::Verdict::Fits};
    }

    Fit fit{.verdict = Fit::Verdict::Never, .hasNoNodes = m_columns.hosts().isEmpty()};
    describeBestNode(fit, needs, match.ever, &Need::most);
    if (const std::optional<qsizetype> best = m_columns.indexOf(fit.bestNode))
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
    // The matcher keeps the placement alive, so no other placement can reuse the address in this key.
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
            CrowdedNode{m_columns.hosts()[node].node->name, scarcest.column->resource, *room, roomWhenEmpty});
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
    const std::optional<qsizetype> index = m_columns.indexOf(node);
    return index && m_included.testBit(*index) && podsThatFit(needsOf(pods), *index) > 0 &&
           m_matcher.match(pods.placement, nullptr, Taints::Respected).now.testBit(*index);
}

std::optional<Quantity> NodeSpace::totalOf(const ResourceName &resource) const
{
    const Column &column = m_columns.of(resource);
    return m_knowsNodes && column.isCounted ? column.total : std::nullopt;
}

std::optional<Quantity> NodeSpace::totalWhenHealthyOf(const ResourceName &resource) const
{
    const std::optional<Quantity> total = totalOf(resource);
    return total ? std::optional(*total + m_columns.of(resource).unhealthyInTotal) : std::nullopt;
}

std::optional<Quantity> NodeSpace::heldOf(const ResourceName &resource) const
{
    return m_knowsFree && m_columns.knowsAllHeld() ? std::optional(m_columns.of(resource).held)
                                                   : std::nullopt;
}

GpuRoom NodeSpace::gpuRoom(const Placement *flavor, const QList<ResourceName> &kinds) const
{
    static const auto anywhere = std::make_shared<const Placement>();
    const QBitArray nodes = m_matcher.match(anywhere, flavor, Taints::Ignored).selected & m_included;
    // Several classes, and a plugin beside them, may offer the same cards.
    std::map<QString, std::vector<const Column *>> byVendor;
    bool areAllCounted = true;
    for (const ResourceName &kind : kinds) {
        const Column &column = m_columns.of(kind);
        const GpuDriver *driver = column.ask ? GpuDriver::named(column.ask->selection.driver) : nullptr;
        byVendor[kind.isDeviceClass() && driver ? QString(driver->vendor) : vendorOf(kind).toString()]
            .push_back(&column);
        areAllCounted = areAllCounted && (column.isCounted || !column.ask);
    }
    GpuRoom room;
    for (qsizetype node = 0; node < nodes.size(); ++node) {
        const NodeColumns::Host &host = m_columns.hosts()[node];
        if (!nodes.testBit(node) || host.node->isVirtual)
            continue;
        room.knowsAll = room.knowsAll && areAllCounted;
        for (const std::vector<const Column *> &columns : byVendor | std::views::values) {
            const Column *largest =
                std::ranges::max(columns, {}, [node](const Column *one) { return one->most[node]; });
            room.add(largest->most[node], host.node->unhealthy[largest->resource].units(),
                     host.takesPods ? largest->free[node] : 0);
        }
    }
    return room;
}

} // namespace batchscope
