#include "models/cluster/podtotals.h"

#include "models/support/limits.h"

namespace batchscope {
namespace {

void countHolding(NodeSum &sum, const PodRecord &pod, int sign)
{
    if (sign > 0) {
        sum.residents.append(&pod);
        sum.held += pod.requests;
    } else {
        sum.residents.removeOne(&pod);
        sum.held -= pod.requests;
    }
    sum.sharers += pod.shares() ? sign : 0;
}

void countHolding(LineageSum &sum, const PodRecord &pod, int sign)
{
    if (sign > 0) {
        sum.gpusHeld += pod.requests.gpus();
        sum.nodes.append(pod.node);
    } else {
        sum.gpusHeld -= pod.requests.gpus();
        sum.nodes.removeOne(pod.node);
    }
}

template <typename Key, typename Sum>
void countInto(QHash<Key, Sum> &sums, const Key &key, const PodRecord &pod, int sign)
{
    Sum &sum = sums[key];
    sum.pods += sign;
    sum.running += pod.phase == PodPhase::Running && !pod.isTerminating ? sign : 0;
    sum.terminating += pod.isTerminating ? sign : 0;
    if (!pod.node.isEmpty()) {
        sum.unreadable += pod.problem.isEmpty() ? 0 : sign;
        sum.holders += pod.devices ? sign : 0;
        countHolding(sum, pod, sign);
    }
    if (sum.pods == 0)
        sums.remove(key);
}

void countInGang(QHash<NamespacedName, GangPods> &gangs, const PodRecord &pod, int sign)
{
    const Uid &owner = pod.lineage.owner.uid.isEmpty() ? pod.uid : pod.lineage.owner.uid;
    // No object's name begins with a space.
    const NamespacedName key(pod.namespaceName,
                             pod.gang->name.isEmpty() ? u' ' + QString::fromUtf8(owner) : pod.gang->name);
    GangPods &gang = gangs[key];
    const bool isActive = pod.phase != PodPhase::Ended && !pod.isTerminating;
    gang.active += isActive ? sign : 0;
    gang.placed += isActive && !pod.node.isEmpty() ? sign : 0;
    gang.succeeded += pod.phase == PodPhase::Ended && !pod.failed ? sign : 0;
    if (sign > 0)
        gang.pods.insert(&pod);
    else if (gang.pods.remove(&pod) && gang.pods.isEmpty())
        gangs.remove(key);
}

void countInSharedClaims(QHash<NamespacedName, QList<const PodRecord *>> &byClaim, const PodRecord &pod,
                         int sign)
{
    for (const ClaimUse &use : pod.shares()->claims) {
        if (!use.isShared())
            continue;
        const NamespacedName key(pod.namespaceName, use.claim);
        QList<const PodRecord *> &pods = byClaim[key];
        if (sign > 0)
            pods.append(&pod);
        else if (pods.removeOne(&pod) && pods.isEmpty())
            byClaim.remove(key);
    }
}

} // namespace

const NodeSum &PodTotals::on(const QString &node) const
{
    static const NodeSum none;
    const auto found = byNode.constFind(node);
    return found == byNode.cend() ? none : *found;
}

void PodTotals::count(const PodRecord &pod, int sign)
{
    const bool exportsGpus = pod.scrapeTarget && pod.scrapeTarget->isGpuExporter;
    for (const auto &[belongs, pods] : {std::pair(bool(pod.waiting), &waiting),
                                        {pod.mayBeJob(), &queued},
                                        {pod.shares() && pod.isResident(), &sharers},
                                        {bool(pod.trouble), &troubled},
                                        {bool(pod.enabledSchemes), &trainingOperators},
                                        {pod.repulsions && pod.phase != PodPhase::Ended, &repelling},
                                        {exportsGpus, &gpuExporters}}) {
        if (belongs && sign > 0)
            pods->insert(&pod);
        else if (belongs)
            pods->remove(&pod);
    }
    if (pod.gang)
        countInGang(gangs[pod.gang->scheduler.name], pod, sign);
    if (pod.shares() && !pod.node.isEmpty())
        countInSharedClaims(bySharedClaim, pod, sign);
    if (pod.phase == PodPhase::Ended) {
        if (!pod.lineage.submitter.isEmpty()) {
            endedWithSubmitter[pod.lineage] += sign;
            if (endedWithSubmitter[pod.lineage] == 0)
                endedWithSubmitter.remove(pod.lineage);
        }
        const Uid &owner = pod.lineage.owner.uid;
        if (!pod.failed) {
            SucceededPods &succeeded = succeededByOwner[owner];
            succeeded = {succeeded.count + sign, std::max(succeeded.lastEnd, pod.ended)};
            if (succeeded.count == 0)
                succeededByOwner.remove(owner);
        }
        return;
    }
    if (pod.scrapeTarget && !exportsGpus && sign > 0)
        scrapeTargets.insert(pod.uid, pod.scrapeTarget);
    else if (pod.scrapeTarget)
        scrapeTargets.remove(pod.uid);
    if (!pod.node.isEmpty())
        countInto(byNode, pod.node, pod, sign);
    if (!pod.lineage.owner.uid.isEmpty() || !pod.lineage.jobLabels.isEmpty())
        countInto(byLineage, pod.lineage, pod, sign);
}

void PodTotals::noteGone(const std::shared_ptr<const PodRecord> &last)
{
    if (!last->trouble)
        return;
    const auto timeOf = [](const PodRecord &pod) {
        return std::max({pod.trouble->deletedAt, pod.trouble->lastChange, pod.ended});
    };
    departed.push_back(last);
    // By then history has the diagnosis, and the attempt's last victim has timed out.
    const Timestamp keptFrom = timeOf(*last).value_or(Timestamp()) - 1h;
    while (departed.size() > limits::departedPods ||
           (departed.size() > 1 && timeOf(*departed.front()) < keptFrom))
        departed.pop_front();
}

} // namespace batchscope
