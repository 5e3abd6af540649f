#pragma once

#include "models/admission/scheduler.h"
#include "models/cluster/queuerecords.h"
#include "models/cluster/schedulerconfig.h"
#include "models/devices/claimresolver.h"

namespace batchscope::kueue {

/// Whether Kueue would consider the flavor for such a pod. It looks at the flavor alone, and at no node.
bool flavorSuits(const FlavorRecord &flavor, const Placement &pod);

/// What Kueue counts against quota for one pod's claims. Empty if only Kueue can tell.
std::optional<ResourceList> chargedFor(const ClaimAsks &claims, const QuotaRules &rules);
/// What Kueue counts against quota for a pod with these requests.
ResourceList chargedFor(const ResourceList &requests, const QuotaRules &rules);

/// What one pod of a Workload costs.
struct PodCharge {
    ResourceList amounts;
    bool isKnown = true; ///< False if its claims may cost more.
};
PodCharge chargeOfEach(const Charge &charge, const PodSet &pods, const QString &namespaceName,
                       const Situation &situation);

} // namespace batchscope::kueue
