// The part of a NodeSpace that takes and frees room.

#include "models/nodes/nodespace.h"

namespace batchscope {

/// Devices come first, since they rule out the most nodes.
NodeColumns::Asks NodeSpace::asksFor(const PodSet &pods) const
{
    NodeColumns::Asks asks;
    for (const Need &need : needsOf(pods))
        asks.insert(need.column->resource.isDevice() ? asks.cbegin() : asks.cend(),
                    {need.column->index, need.amount});
    return asks;
}

bool NodeSpace::countsAllOf(const PodSet &pods) const
{
    const auto isCounted = [this](const ResourceList::Entry &one) {
        return one.amount <= Quantity() || one.name.isDeviceClass() ||
               (one.name != ResourceName::anyGpu() && m_columns.of(one.name).isCounted);
    };
    const auto isAskCounted = [this](const DeviceAsk &ask) {
        return ask.isCountable() && !ask.isShared && m_columns.of(ask).isCounted;
    };
    return m_knowsFree && std::ranges::all_of(pods.requests, isCounted) &&
           (!pods.wishes ||
            (!pods.wishes->fraction.isAsked() && std::ranges::all_of(pods.wishes->asks, isAskCounted)));
}

Footprint NodeSpace::footprintOf(const PodSet &pods, Taints taints) const
{
    Footprint footprint{pods.requests, asksFor(pods),
                        m_matcher.match(pods.placement, nullptr, taints).now & m_included};
    // Even when taints are ignored, leave out cordoned and lost nodes, since no flavor adds a toleration for
    // those.
    for (qsizetype node = 0; taints == Taints::Ignored && node < footprint.nodes.size(); ++node) {
        if (footprint.nodes.testBit(node) && !m_columns.hosts()[node].takesPods)
            footprint.nodes.clearBit(node);
    }
    return footprint;
}

qint64 NodeSpace::roomOn(qsizetype node, const Footprint &footprint) const
{
    qint64 room = footprint.nodes.testBit(node) ? NodeColumns::ampleRoom : 0;
    for (const NodeColumns::Ask &ask : footprint.asks) {
        const qint64 free = m_columns.at(ask.column).free[node];
        if (room == 0 || free < ask.amount || free == NodeColumns::unknownRoom)
            return 0;
        room = std::min(room, free / ask.amount);
    }
    return room;
}

Seats NodeSpace::seat(const Footprint &footprint, qint64 pods)
{
    Seats seats;
    const NodeColumns::Ask &first = footprint.asks.front();
    const qint64 *free = m_columns.at(first.column).free.constData();
    for (qsizetype node = 0, nodes = footprint.nodes.size(); node < nodes && pods > 0; ++node) {
        if (const qint64 room = free[node] < first.amount ? 0 : std::min(roomOn(node, footprint), pods);
            room > 0) {
            seats.append({node, room});
            pods -= room;
        }
    }
    for (const Seat &seat : seats)
        m_columns.take(seat.node, footprint.requests, footprint.asks, seat.pods);
    m_fits.clear();
    return seats;
}

void NodeSpace::unseat(const Footprint &footprint, const Seat &seat)
{
    m_columns.take(seat.node, footprint.requests, footprint.asks, -seat.pods);
    m_fits.clear();
}

qint64 NodeSpace::place(const Demand &demand, Taints taints)
{
    qint64 placed = 0;
    for (const PodSet &set : demand) {
        for (const Seat &one : seat(footprintOf(set, taints), set.count))
            placed += one.pods;
    }
    return placed;
}

void NodeSpace::take(const QString &node, const ResourceList &requests)
{
    if (const std::optional<qsizetype> index = indexOf(node))
        m_columns.take(*index, requests, asksFor({1, requests}), 1);
    m_fits.clear();
}

void NodeSpace::reread(const QSet<QString> &nodes)
{
    m_columns.reread(nodes);
    m_fits.clear();
}

void NodeSpace::release(const PodRecord &pod)
{
    if (const std::optional<qsizetype> index = indexOf(pod.node))
        m_columns.release(*index, pod);
    m_fits.clear();
}

} // namespace batchscope
