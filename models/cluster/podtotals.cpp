#include "models/cluster/podtotals.h"

#include "models/support/limits.h"

namespace batchscope {
namespace {

void countOnNode(QHash<QString, NodeSum> &sums, const PodRecord &pod, int sign)
{
    NodeSum &sum = sums[pod.node];
    sum.pods += sign;
    sum.unreadable += pod.problem.isEmpty() ? 0 : sign;
    sum.holders += pod.devices ? sign : 0;
    sum.sharers += pod.shares() ? sign : 0;
    if (sign > 0) {
        sum.residents.append(&pod);
        sum.held += pod.requests;
    } else {
        sum.residents.removeOne(&pod);
        sum.held -= pod.requests;
    }
    if (sum.pods == 0)
        sums.remove(pod.node);
}

void countInGang(QHash<NamespacedName, GangPods> &gangs, const PodRecord &pod, int sign)
{
    const NamespacedName key = gangKeyOf(pod);
    GangPods &gang = gangs[key];

    gang.active += pod.isActive() ? sign : 0;
    gang.placed += pod.isActive() && !pod.node.isEmpty() ? sign : 0;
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

NamespacedName gangKeyOf(const PodRecord &pod)
{
    const Uid &owner = pod.lineage->owner.uid.isEmpty() ? pod.uid : pod.lineage->owner.uid;
    // No object's name begins with a space.
    return {pod.namespaceName,
            pod.rare->gang->name.isEmpty() ? u' ' + QString::fromUtf8(owner) : pod.rare->gang->name};
}

const NodeSum &PodTotals::on(const QString &node) const
{
    static const NodeSum none;
    const auto found = byNode.constFind(node);
    return found == byNode.cend() ? none : *found;
}

void PodTotals::count(const PodRecord &pod, int sign)
{
    const bool exportsGpus = pod.rare->scrapeTarget && pod.rare->scrapeTarget->isGpuExporter;
    for (const auto &[belongs, pods] : {std::pair(bool(pod.waiting), &waiting),
                                        {pod.mayBeJob(), &queued},
                                        {pod.shares() && pod.isResident(), &sharers},
                                        {bool(pod.trouble), &troubled},
                                        {bool(pod.rare->enabledSchemes), &trainingOperators},
                                        {pod.rare->repulsions && pod.phase != PodPhase::Ended, &repelling},
                                        {exportsGpus, &gpuExporters}}) {
        if (belongs && sign > 0)
            pods->insert(&pod);
        else if (belongs)
            pods->remove(&pod);
    }
    if (pod.rare->gang)
        countInGang(gangs[pod.rare->gang->scheduler.name], pod, sign);
    if (pod.shares() && !pod.node.isEmpty())
        countInSharedClaims(bySharedClaim, pod, sign);
    if (pod.phase == PodPhase::Ended) {
        const Uid &owner = pod.lineage->owner.uid;
        if (!pod.failed) {
            SucceededPods &succeeded = succeededByOwner[owner];
            succeeded = {succeeded.count + sign, std::max(succeeded.lastEnd, pod.ended)};
            if (succeeded.count == 0)
                succeededByOwner.remove(owner);
        }
        return;
    }
    if (pod.rare->scrapeTarget && !exportsGpus && sign > 0)
        scrapeTargets.insert(pod.uid, pod.rare->scrapeTarget);
    else if (pod.rare->scrapeTarget)
        scrapeTargets.remove(pod.uid);
    if (!pod.node.isEmpty())
        countOnNode(byNode, pod, sign);
}

void PodTotals::noteGone(const std::shared_ptr<const PodRecord> &last)
{
    if (!last->trouble)
        return;
    const auto timeOf = [](const PodRecord &pod) {
        return std::max({pod.trouble->deletedAt, pod.trouble->lastChange, pod.ended});
    };
    departed.push_back(last);
    // Keep a pod for an hour. By then history has the diagnosis, and the attempt's last victim has timed out.
    const Timestamp keptFrom = timeOf(*last).value_or(Timestamp()) - 1h;
    while (departed.size() > limits::departedPods ||
           (departed.size() > 1 && timeOf(*departed.front()) < keptFrom))
        departed.pop_front();
}

} // namespace batchscope
