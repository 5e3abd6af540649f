#include "models/nodes/nodedetail.h"

#include "models/devices/cardtenants.h"
#include "models/devices/holdings.h"
#include "models/devices/nodecards.h"

#include <algorithm>

namespace batchscope {

namespace {

NodeDetail::Card describeCard(const TenantedCard &card)
{
    NodeDetail::Card described{card.name, card.uuid, card.model, card.isTainted};
    described.tenants.reserve(card.tenants.size());
    for (const auto &[pod, claim, part, share] : card.tenants)
        described.tenants.push_back({pod ? pod->qualifiedName() : claim, pod != nullptr, part, share});
    return described;
}

} // namespace

NodeDetail detailOfNode(const Snapshot &snapshot, const JobIndex &jobs, const QString &node,
                        const PodUsage &usage)
{
    NodeDetail detail{.usageProblem = usage.problem};
    for (const PodRecord *pod : snapshot.pods.totals().on(node).residents) {
        const JobRecord *job = jobs.outermostOf(pod->uid);
        detail.residents.push_back(
            {pod->qualifiedName(),
             job ? job->qualifiedName() : QString(),
             {pod->requests.cpu().approximately(), pod->requests.memory().approximately()},
             cardsOf(*pod, snapshot).value_or(0),
             usage.of(*pod),
             jobs.ownerOf(*pod) ? jobs.ownerOf(*pod)->record->uid : Uid()});
    }
    std::ranges::transform(tenantedCardsOn(node, snapshot), std::back_inserter(detail.cards), describeCard);
    const NodeRecord *record = snapshot.nodes.totals().byName.value(node);
    detail.knowsTenants = record && cardsOn(*record, snapshot).held.has_value();
    std::ranges::sort(detail.residents, {}, [](const NodeDetail::Resident &one) {
        return std::pair(one.usage ? -one.usage->cores : 1, one.pod);
    });
    return detail;
}

} // namespace batchscope
