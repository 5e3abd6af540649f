#include "models/nodes/capacity.h"

namespace batchscope {
namespace {

bool fitsIn(const Resources &requests, const NodeRecord &node)
{
    // What cannot be read of a node is no evidence against a pod.
    const auto has = [](const std::optional<Quantity> &offered, Quantity wanted) {
        return !offered || wanted <= *offered;
    };
    return has(node.cpu, requests.cpu) && has(node.memory, requests.memory) && has(node.gpus, requests.gpus);
}

QList<Taint> lasting(QList<Taint> taints)
{
    taints.removeIf([](const Taint &taint) { return !taint.isLasting(); });
    return taints;
}

} // namespace

Capacity::Capacity(const Snapshot &snapshot)
    : m_knowsNodes(snapshot.source(sources::nodes).coverageOf({}) == Coverage::All),
      m_knowsFree(m_knowsNodes && snapshot.source(sources::pods).coverageOf({}) == Coverage::All)
{
    m_hosts.reserve(size_t(snapshot.nodes.records().size()));
    for (const auto &node : snapshot.nodes.records()) {
        const qint64 gpus = node->gpus.value_or(Quantity()).units();
        const NodeSum &pods = snapshot.pods.totals().on(node->name);
        // A pod whose requests cannot be read may hold every GPU.
        const qint64 free =
            gpus > 0 && node->takesPods() && pods.unreadable == 0 ? gpus - pods.held.gpus.units() : 0;
        m_hosts.push_back({node.get(), lasting(node->taints), gpus, std::max(free, qint64(0))});
    }
}

const Fit &Capacity::fit(const Resources &requests, const Placement &placement, Taints taints)
{
    const auto [entry, isNew] =
        m_known.try_emplace({requests.cpu, requests.memory, requests.gpus, placement.key, taints});
    Fit &fit = entry->second;
    if (!isNew)
        return fit;
    for (const auto &[node, lastingTaints, gpus, freeGpus] : m_hosts) {
        if (!placement.selects(node->labels) ||
            (taints == Taints::Respected && !placement.tolerates(lastingTaints)))
            continue;
        ++fit.nodes;
        fit.gpus += gpus;
        fit.mostGpus = std::max(fit.mostGpus, gpus);
        fit.fitsWhenEmpty = fit.fitsWhenEmpty || fitsIn(requests, *node);
        fit.freeGpus += freeGpus;
        fit.mostFreeGpus = std::max(fit.mostFreeGpus, freeGpus);
    }
    return fit;
}

} // namespace batchscope
