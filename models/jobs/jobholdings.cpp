#include "models/jobs/jobholdings.h"

#include "models/support/sums.h"

#include <algorithm>

namespace batchscope {

JobHoldings::JobHoldings(const Snapshot &snapshot, const std::vector<Family *> &families)
    : m_snapshot(snapshot)
{
    const auto holdsParts = [&snapshot](const PodRecord &pod) {
        const NodeRecord *node = snapshot.nodes.totals().byName.value(pod.node);
        return (node && !node->partUnits.isEmpty()) || pod.requests.devices() != pod.requests.gpus();
    };
    for (const Family *family : families) {
        for (const PodRecord *pod :
             family->gpuHolders > 0 ? family->pods : std::span<const PodRecord *const>()) {
            if (pod->isResident() && pod->devices && (pod->shares() || holdsParts(*pod)))
                addPod(*pod, *family);
        }
    }
    // Within a framework, a shared device counts for the job with the lowest UID, so that every analysis
    // chooses alike.
    for (const QList<const Family *> &holders : std::as_const(m_holders)) {
        for (const Family *family : holders) {
            const auto goesFirst = [family](const Family *other) {
                return other->job().framework == family->job().framework &&
                       other->job().uid < family->job().uid;
            };
            m_byJob[family].gpusOfOthers += std::ranges::any_of(holders, goesFirst) ? 1 : 0;
        }
    }
}

const JobHoldings::Extra &JobHoldings::of(const Family &family) const
{
    static const Extra none;
    const auto found = m_byJob.find(&family);
    return found == m_byJob.end() ? none : found->second;
}

void JobHoldings::addPod(const PodRecord &pod, const Family &family)
{
    Extra &extra = m_byJob[&family];
    const std::optional<double> cards = cardsOf(pod, m_snapshot);
    addKnown(extra.cards,
             cards ? std::optional(*cards - pod.requests.gpus().roundedToUnits()) : std::nullopt);
    extra.podsWithoutGpus += cards == 0 ? 1 : 0;
    if (!pod.shares())
        return;
    extra.sharers.push_back(&pod);
    countDevices(pod, family, extra);
}

void JobHoldings::addGrant(const Grant &grant, bool mayBeShared, const Family &family, Extra &extra)
{
    if (!grant.type)
        extra.gpus.reset();
    if (grant.type != DeviceType::WholeGpu)
        return;
    if (mayBeShared || (grant.device && grant.device->traits->allowsSeveralClaims)) {
        QList<const Family *> &holders = m_holders[{grant.allocated->pool, grant.allocated->name}];
        if (holders.contains(&family))
            return;
        holders.append(&family);
    }
    addKnown(extra.gpus, qint64(1));
}

void JobHoldings::countDevices(const PodRecord &pod, const Family &family, Extra &extra)
{
    const auto addClaim = [&](const QString &name, bool mayBeShared) {
        const ClaimRecord *claim = allocatedClaimOf(pod, name, m_snapshot);
        for (const Grant &grant : claim ? grantsOf(*claim, m_snapshot) : Grants())
            addGrant(grant, mayBeShared, family, extra);
        return claim != nullptr;
    };
    if (addClaim(pod.shares()->extendedClaim, false))
        addKnown(extra.gpus,
                 requestsOutsideClaims(pod, m_snapshot).gpus().units() - pod.requests.gpus().units());
    for (const ClaimUse &use : pod.shares()->claims) {
        if (!addClaim(use.claim, use.isShared()) && cardsInClaim(pod, use, m_snapshot) != 0)
            extra.gpus.reset();
    }
}

} // namespace batchscope
