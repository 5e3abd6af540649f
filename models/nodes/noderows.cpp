#include "models/nodes/noderows.h"

#include "models/cluster/accelerators.h"
#include "models/support/format.h"

#include <algorithm>

namespace batchscope {

std::optional<double> Gauge::percentOf(std::optional<double> amount) const
{
    if (!amount || !(allocatable > 0))
        return std::nullopt;
    // Use the same operations on the same whole numbers as kubectl, so that both truncate to the same
    // percentage.
    return std::round(*amount * 1000) / std::round(*allocatable * 1000) * 100;
}

QString keyOf(NodeLoad load)
{
    return load == NodeLoad::Hot ? u"hot"_s : load == NodeLoad::Cold ? u"cold"_s : u"normal"_s;
}

QString NodeRow::condition() const
{
    const QString readiness = !ready ? tr("Unknown") : *ready ? tr("Ready") : tr("Not ready");
    if (cordoned)
        return tr("%1, cordoned").arg(readiness);
    if (ready == true && !takesPods)
        return tr("%1, takes no pods").arg(readiness);
    if (isVirtual)
        return tr("%1, virtual").arg(readiness);
    return isTainted() ? tr("%1, tainted").arg(readiness) : readiness;
}

bool NodeRow::isTainted() const
{
    return std::ranges::any_of(taints, &Taint::isLasting);
}

QString NodeRow::gpuModel() const
{
    const QString labelled = gpuModelIn(labels);
    // A label has dashes where a driver's attribute has spaces, and one model must have one name.
    return labelled.isEmpty() ? QString(cards.model).replace(u' ', u'-') : labelled;
}

QString NodeRow::loadBasis() const
{
    if (recordedMeanOver > 0s)
        return tr("recorded mean over %1").arg(formatAge(recordedMeanOver));
    return mean ? tr("10-minute mean") : tr("latest sample");
}

QStringList describePlugin(const PluginVerdict &verdict, const std::vector<NodeRow> &nodes)
{
    QStringList sentences{verdict.describeThresholds(),
                          verdict.metricsSource.isEmpty()
                              ? tr("It names no metrics source.")
                              : tr("Its metrics source is %1.").arg(verdict.metricsSource),
                          verdict.message};
    if (!verdict.plugin.refusesPods || verdict.state == PluginVerdict::State::Inert)
        return sentences;
    QStringList closed;
    qint64 unknown = 0;
    for (const NodeRow &node : nodes) {
        if (!node.closedBy)
            ++unknown;
        else if (node.closedBy->contains(verdict.plugin.name))
            closed.append(plainLine(node.name));
    }
    if (!closed.isEmpty())
        sentences.append(tr("At the load that Batchscope reads, it would close %1: %2.")
                             .arg(countOf(closed.size(), "node", "nodes"), shortList(closed, 5)));
    else if (unknown < std::ssize(nodes))
        sentences.append(tr("At the load that Batchscope reads, it would close no node."));
    if (unknown > 0)
        sentences.append(
            tr("Batchscope does not know the load of %1.").arg(countOf(unknown, "node", "nodes")));
    return sentences;
}

QString NodeTotals::describeCards() const
{
    if (!sharesCards || !(cards.allocatable > 0))
        return {};
    QString held = tr("With slices and shares, %1 of %2 physical cards are held.")
                       .arg(formatDecimal(cards.requested), formatDecimal(cards.allocatable));
    return nodesOfUnknownCards == 0 ? held
                                    : held + tr(" That leaves out %1 whose cards are not known.")
                                                 .arg(countOf(nodesOfUnknownCards, "node", "nodes"));
}

} // namespace batchscope
