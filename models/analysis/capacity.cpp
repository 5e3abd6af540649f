#include "models/analysis/capacity.h"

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

std::vector<Taint> lasting(std::vector<Taint> taints)
{
    std::erase_if(taints, [](const Taint &taint) { return !taint.isLasting(); });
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
        fit.fitsWhenEmpty |= fitsIn(requests, *node);
        if (!node->takesPods())
            continue;
        const Resources &taken = m_snapshot.pods.totals().on(node->name).held;
        const qint64 free = std::max(gpus - taken.gpus.units(), qint64(0));
        fit.freeGpus += free;
        fit.mostFreeGpus = std::max(fit.mostFreeGpus, free);
    }
    return fit;
}

} // namespace batchscope
