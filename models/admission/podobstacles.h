#pragma once

#include "models/admission/waiting.h"
#include "models/nodes/nodespace.h"

/// Why pods have no node.
namespace batchscope {

/// A group of equal pods without a node, about which the scheduler makes the same complaint.
struct UnplacedPods {
    PodSet set;
    const PodRecord *first = nullptr;
    std::optional<ClaimGap> gap;
};

std::vector<UnplacedPods> groupUnplaced(const std::vector<const PodRecord *> &waitingPods,
                                        const NodeSpace &space);

/// A key that orders pod sets by the size of one pod. Devices count most, since they are the hardest to find.
std::tuple<Quantity, Quantity, Quantity> bulkOf(const PodSet &set);

/// Turns a Fit into reasons. Empty unless the Fit says that the pod has no place.
std::vector<Reason> reasonsIn(const Fit &fit, const QString &subject, const PodSet &set);

/// Why the pods have no node. Never empty. Batchscope's own check of the nodes counts only where the
/// scheduler's message does not contradict it.
std::vector<Reason> findObstacles(const UnplacedPods &pods, const NodeSpace &space);

/// The reason for a gang whose pods each fit alone, although `needed` of them do not fit together. Empty if
/// they do fit together, or if that is not known.
std::optional<Reason> findGangMisfit(const Demand &unplaced, qint64 needed, const NodeSpace &space);

} // namespace batchscope
