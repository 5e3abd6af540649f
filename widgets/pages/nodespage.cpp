#include "widgets/pages/nodespage.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/figures/figure.h"

namespace batchscope {

NodesPage::NodesPage()
    : TablePage(u"nodesPage"_s, nodesTable(), 0, tr("Filter by name or pool, or is:hot, is:cold"))
{
    view().setAccessibleName(tr("Nodes"));
    view().sortByColumn(0, Qt::AscendingOrder);
}

TablePage::Summary NodesPage::summarise(const Analysis &analysis) const
{
    const Source &nodes = analysis.source(sources::nodes);
    const Source &metrics = analysis.source(sources::nodeMetrics);
    const QString usage = metrics.coverage == Coverage::None
                              ? tr("metrics.k8s.io: %1").arg(labelOf(metrics.state).toLower())
                              : tr("usage from metrics.k8s.io");
    const QString count = tr("%1 · %2").arg(countOf(std::ssize(analysis.nodes.rows), "node", "nodes"), usage);
    return {analysis.nodes.coverage == Coverage::None
                ? QString()
                : qualified(count, analysis.nodes.coverage, {&nodes, &metrics}),
            explainEmpty(nodes, tr("No nodes."))};
}

} // namespace batchscope
