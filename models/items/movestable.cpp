#include "models/items/tablebuilder.h"
#include "models/items/tables.h"
#include "models/nodes/rebalance.h"

namespace batchscope {

Table movesTable(const Rebalance &preview)
{
    using Move = Rebalance::Move;
    const auto linkToPod = [](const Move &move) {
        return move.jobUid.isEmpty() ? Drilldown::toNode(move.from) : Drilldown::toJob(move.jobUid, move.job);
    };
    const auto describeLoad = [](const Move &move) {
        return (move.isMeasured ? tr("It uses %1 and %2.") : tr("It requests %1 and %2."))
            .arg(amountOf(move.load.cores, "core", "cores"), formatBytes(move.load.bytes));
    };
    return TableOf<Move>(
               preview.moves, [](const Move &move) { return move.pod.toUtf8(); }, everyRow)
        .text({u"Pod"_s, tr("Pod"),
               tr("A pod whose controller would make it again elsewhere, and whose job would survive that.")},
              16, [](const Move &move) { return move.pod; })
        .linkedTo(linkToPod)
        .leadingTo(linkToPod)
        .explainedBy(
            [=](const Move &move) { return QString(plainLine(move.pod) + u'\n' + describeLoad(move)); })
        .text({u"From"_s, tr("From"), tr("The hot node that has the pod now.")}, 12,
              [](const Move &move) { return move.from; })
        .linkedTo([](const Move &move) { return Drilldown::toNode(move.from); })
        .text({u"To"_s, tr("To"), tr("The node that the pod may use, and that would be coolest with it.")},
              12, [](const Move &move) { return move.to; })
        .linkedTo([](const Move &move) { return Drilldown::toNode(move.to); })
        .column(
            {u"Work lost"_s, tr("Work lost"),
             tr("How long the job's pod has run. A job that writes checkpoints loses less.")},
            Column::Kind::Number, 6,
            [](const Move &move) {
                return Cell{move.jobUid.isEmpty() ? tr("no job")
                            : move.lostWork       ? tr("up to %1").arg(formatAge(*move.lostWork))
                                                  : unknownMark(),
                            {},
                            move.describeCost()};
            },
            [](const Move &move) { return move.lostWork ? SortKey(toSeconds(*move.lostWork)) : SortKey(); })
        .done();
}

} // namespace batchscope
