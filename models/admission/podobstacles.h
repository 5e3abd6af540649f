#pragma once

#include "models/admission/waiting.h"
#include "models/nodes/nodespace.h"

/// Why pods have no node.
namespace batchscope {

/// Equal pods without a node, of which the scheduler says the same.
struct UnplacedPods {
    PodSet set;
    const PodRecord *first = nullptr;
    std::optional<ClaimGap> gap;
};

std::vector<UnplacedPods> groupUnplaced(const std::vector<const PodRecord *> &waitingPods,
                                        const NodeSpace &space);

/// Orders pods by size. Devices count most, since they are the hardest to find.
std::tuple<Quantity, Quantity, Quantity> bulkOf(const PodSet &set);

/// Empty unless the verdict is against the pod.
std::vector<Reason> reasonsIn(const Fit &fit, const QString &subject, const PodSet &set);

/// What our model and the scheduler's message agree on. Where they disagree, only the message counts.
std::vector<Reason> findObstacles(const UnplacedPods &pods, const NodeSpace &space);

/// The reason for a gang whose pods fit one by one, and not `needed` of them at once.
std::optional<Reason> findGangMisfit(const Demand &unplaced, qint64 needed, const NodeSpace &space);

} // namespace batchscope
