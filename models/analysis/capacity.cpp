#include "models/analysis/capacity.h"

namespace batchscope {
namespace {

bool fitsIn(const Resources &requests, const NodeRecord &node, const Resources &taken)
{
    // What cannot be read of a node is no evidence against a pod.
    const auto has = [](const std::optional<Quantity> &offered, Quantity wanted, Quantity used) {
        return wanted == Quantity() || !offered || wanted + used <= *offered;
    };
    return has(node.cpu, requests.cpu, taken.cpu) && has(node.memory, requests.memory, taken.memory) &&
           has(node.gpus, requests.gpus, taken.gpus);
}

/// These come and go with the node's condition, and say nothing of what it is for.
std::vector<Taint> lasting(std::vector<Taint> taints)
{
    std::erase_if(taints, [](const Taint &taint) { return taint.key.startsWith(u"node.kubernetes.io/"); });
    return taints;
}

} // namespace

Capacity::Capacity(const Snapshot &snapshot)
    : m_snapshot(snapshot),
      m_knowsNodes(snapshot.source(sources::nodes).coverageOf({}) == Coverage::All),
      m_knowsFree(m_knowsNodes && snapshot.source(sources::pods).coverageOf({}) == Coverage::All)
{
}

const Fit &Capacity::fit(const Resources &requests, const Placement &placement, Taints taints)
{
    const auto [entry, isNew] =
        m_known.try_emplace({requests.cpu, requests.memory, requests.gpus, placement.key, taints});
    Fit &fit = entry->second;
    if (!isNew)
        return fit;
    for (const auto &node : m_snapshot.nodes.records()) {
        if (!placement.selects(node->labels) ||
            (taints == Taints::Respected && !placement.tolerates(lasting(node->taints))))
            continue;
        const qint64 gpus = node->gpus.value_or(Quantity()).units();
        ++fit.nodes;
        fit.gpus += gpus;
        fit.mostGpus = std::max(fit.mostGpus, gpus);
        fit.fitsWhenEmpty |= fitsIn(requests, *node, {});
        if (node->cordoned || node->ready == false)
            continue;
        const Resources taken = m_snapshot.pods.totals().byNode.value(node->name).held;
        const qint64 free = std::max(gpus - taken.gpus.units(), qint64(0));
        fit.freeGpus += free;
        fit.mostFreeGpus = std::max(fit.mostFreeGpus, free);
        fit.fitsNow |= fitsIn(requests, *node, taken);
    }
    return fit;
}

} // namespace batchscope
