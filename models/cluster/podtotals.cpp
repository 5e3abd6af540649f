#include "models/cluster/podtotals.h"

namespace batchscope {
namespace {

template <typename Key>
void countInto(QHash<Key, PodSum> &sums, const Key &key, const PodRecord &pod, int sign)
{
    PodSum &sum = sums[key];
    sum.pods += sign;
    sum.running += pod.phase == PodPhase::Running ? sign : 0;
    if (!pod.node.isEmpty()) {
        sum.unreadable += pod.problem.isEmpty() ? 0 : sign;
        for (const auto resource : {&Resources::cpu, &Resources::memory, &Resources::gpus}) {
            if (sign > 0)
                sum.held.*resource += pod.requests.*resource;
            else
                sum.held.*resource -= pod.requests.*resource;
        }
    }
    if (sum.pods == 0)
        sums.remove(key);
}

} // namespace

void PodTotals::count(const PodRecord &pod, int sign)
{
    for (const auto &[belongs, pods] : {std::pair(bool(pod.waiting), &waiting),
                                        {bool(pod.queueing), &queued},
                                        {bool(pod.enabledSchemes), &trainingOperators}}) {
        if (belongs && sign > 0)
            pods->insert(&pod);
        else if (belongs)
            pods->remove(&pod);
    }
    if (pod.phase == PodPhase::Ended)
        return;
    if (pod.scrapeTarget && sign > 0)
        scrapeTargets.insert(pod.uid, pod.scrapeTarget);
    else if (pod.scrapeTarget)
        scrapeTargets.remove(pod.uid);
    if (!pod.node.isEmpty())
        countInto(byNode, pod.node, pod, sign);
    if (!pod.lineage.owner.uid.isEmpty() || !pod.lineage.jobLabels.isEmpty())
        countInto(byLineage, pod.lineage, pod, sign);
}

} // namespace batchscope
