#include "models/nodes/nodespace.h"

namespace batchscope {

namespace {

QList<Taint> lasting(QList<Taint> taints)
{
    taints.removeIf([](const Taint &taint) { return !taint.isLasting(); });
    return taints;
}

QList<ResourceName> gpuKindsFor(const ResourceList &requests)
{
    QList<ResourceName> kinds;
    for (const auto &[name, amount] : requests) {
        if (name.isWholeGpu() && amount > Quantity())
            kinds.append(name);
    }
    if (kinds.isEmpty() || kinds.contains(ResourceName::anyGpu()))
        return {ResourceName::anyGpu()};
    return kinds;
}

} // namespace

NodeSpace::NodeSpace(const Snapshot &snapshot)
    : m_knowsNodes(snapshot.source(sources::nodes).coverageOf({}) == Coverage::All),
      m_knowsFree(m_knowsNodes && snapshot.source(sources::pods).coverageOf({}) == Coverage::All)
{
    for (const auto &node : snapshot.nodes.records()) {
        const NodeSum &pods = snapshot.pods.totals().on(node->name);
        m_hosts.insert(node->name, {.node = node.get(),
                                    .lastingTaints = lasting(node->taints),
                                    .held = pods.held,
                                    .pods = pods.pods,
                                    .isOpen = node->takesPods() && pods.unreadable == 0});
        m_offeredAnywhere.raiseTo(node->allocatable);
    }
}

NodeSpace NodeSpace::restrictedTo(const QSet<QString> &nodes) const
{
    NodeSpace part;
    part.m_offeredAnywhere = m_offeredAnywhere;
    part.m_knowsNodes = m_knowsNodes;
    part.m_knowsFree = m_knowsFree;
    for (const QString &name : nodes) {
        if (const auto host = m_hosts.constFind(name); host != m_hosts.cend())
            part.m_hosts.insert(name, *host);
    }
    return part;
}

bool NodeSpace::isCountedOnNodes(const ResourceName &name) const
{
    return name.kind() != ResourceKind::Other || m_offeredAnywhere.lists(name);
}

bool NodeSpace::hasRoom(const Host &host, const ResourceList &requests) const
{
    const std::optional<Quantity> podSlots = host.node->offered(ResourceName::podSlots());
    if (!host.isOpen || (podSlots && Quantity::fromUnits(host.pods + 1) > *podSlots))
        return false;
    return std::ranges::all_of(requests, [&](const ResourceList::Entry &wanted) {
        return wanted.amount <= Quantity() || !isCountedOnNodes(wanted.name) ||
               host.held[wanted.name] + wanted.amount <= host.node->offered(wanted.name);
    });
}

bool NodeSpace::Host::matches(const Placement &placement, Taints taints) const
{
    return placement.selects(node->labels) &&
           (taints == Taints::Ignored || placement.tolerates(node->taints));
}

bool NodeSpace::fitsWhenEmpty(const ResourceList &requests, const NodeRecord &node) const
{
    return std::ranges::all_of(requests, [&](const ResourceList::Entry &wanted) {
        if (!isCountedOnNodes(wanted.name))
            return true;
        // What cannot be read of a node is no evidence against a pod.
        return wanted.amount <= node.offered(wanted.name).value_or(wanted.amount);
    });
}

Fit NodeSpace::fit(const ResourceList &requests, const Placement &placement, Taints taints) const
{
    const std::pair key(requests, std::pair(placement.key, int(taints)));
    if (const auto known = m_fits.constFind(key); known != m_fits.cend())
        return *known;

    const QList<ResourceName> gpuKinds = gpuKindsFor(requests);
    Fit fit;
    for (const Host &host : m_hosts) {
        if (!placement.selects(host.node->labels) ||
            (taints == Taints::Respected && !placement.tolerates(host.lastingTaints)))
            continue;
        qint64 gpus = 0;
        qint64 freeGpus = 0;
        for (const ResourceName &kind : gpuKinds) {
            const qint64 offered = host.node->offered(kind).value_or(Quantity()).units();
            gpus += offered;
            if (host.isOpen && offered > 0)
                freeGpus += std::max(offered - host.held[kind].units(), qint64(0));
        }
        ++fit.nodes;
        fit.gpus += gpus;
        fit.mostGpus = std::max(fit.mostGpus, gpus);
        fit.fitsWhenEmpty = fit.fitsWhenEmpty || fitsWhenEmpty(requests, *host.node);
        fit.freeGpus += freeGpus;
        fit.mostFreeGpus = std::max(fit.mostFreeGpus, freeGpus);
    }
    m_fits.insert(key, fit);
    return fit;
}

bool NodeSpace::accepts(const QString &node, const ResourceList &requests, const Placement &placement) const
{
    const auto host = m_hosts.constFind(node);
    return host != m_hosts.cend() && hasRoom(*host, requests) && host->matches(placement, Taints::Respected);
}

bool NodeSpace::place(const Demand &demand, Taints taints)
{
    QMap<QString, Host> hosts = m_hosts;
    for (const PodSet &set : demand) {
        qint64 unplaced = set.count;
        for (Host &host : hosts) {
            if (unplaced == 0 || !host.matches(*set.placement, taints))
                continue;
            for (; unplaced > 0 && hasRoom(host, set.requests); --unplaced) {
                host.held += set.requests;
                ++host.pods;
            }
        }
        if (unplaced > 0)
            return false;
    }
    m_hosts = hosts;
    m_fits.clear();
    return true;
}

void NodeSpace::take(const QString &node, const ResourceList &requests)
{
    if (const auto host = m_hosts.find(node); host != m_hosts.end()) {
        host->held += requests;
        ++host->pods;
    }
    m_fits.clear();
}

void NodeSpace::release(const QString &node, const ResourceList &requests)
{
    if (const auto host = m_hosts.find(node); host != m_hosts.end()) {
        host->held -= requests;
        --host->pods;
    }
    m_fits.clear();
}

} // namespace batchscope
