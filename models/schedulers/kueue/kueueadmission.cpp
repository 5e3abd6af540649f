#include "models/schedulers/kueue/kueueadmission.h"

#include "models/schedulers/kueue/flavorchoice.h"
#include "models/schedulers/kueue/kueuenames.h"

namespace batchscope::kueue {
namespace {

/// The two queues of a Workload. Each is null if it is missing or cannot be read.
struct Route {
    const QueueRecord *local = nullptr;
    const QueueRecord *cluster = nullptr;
    QString name; ///< The name of the ClusterQueue if that is known, or else of the LocalQueue.
};

Route routeOf(const QueueEntry &workload, const QueueTree &tree)
{
    const QueueRecord *local = tree.localQueue(workload.namespaceName, workload.queueName);
    return local ? Route{local, tree.queue(local->parent), local->parent} : Route{.name = workload.queueName};
}

std::optional<Reason> findQueueFault(const QueueEntry &workload, const Route &route, const QueueTree &tree)
{
    if (workload.queueName.isEmpty())
        return Reason{Cause::NoQueueNamed};
    if (!route.local && tree.knowsLocalQueuesIn(workload.namespaceName))
        return Reason{
            .cause = Cause::NoSuchLocalQueue, .subject = workload.queueName, .place = workload.namespaceName};
    if (route.local && !route.cluster && tree.knowsAllQueues())
        return Reason{
            .cause = Cause::LocalQueueLeadsNowhere, .subject = route.local->name, .detail = route.name};
    for (const QueueRecord *queue : {route.cluster, route.local}) {
        if (queue && queue->isStopped)
            return Reason{Cause::QueueStopped, queue->name};
    }
    if (route.cluster && !route.cluster->inactivity.isEmpty())
        return Reason{
            .cause = Cause::QueueMisconfigured, .subject = route.name, .quoted = route.cluster->inactivity};
    // Kueue passes over such a queue, whatever its status says.
    if (route.cluster && tree.isBelowCycle(route.name))
        return Reason{.cause = Cause::CohortCycle, .subject = route.name};
    // Without the ClusterQueue, nothing tells whether it is missing, stopped or misconfigured.
    const bool isUnusable = workload.verdict == EntryVerdict::QueueUnusable ||
                            (route.local && !route.local->inactivity.isEmpty());
    return !route.cluster && isUnusable ? std::optional(Reason{Cause::Refused}) : std::nullopt;
}

bool refusesNamespace(const QueueEntry &workload, const Route &route, const Snapshot &snapshot)
{
    std::optional<bool> selects;
    // A ClusterQueue without a selector takes no namespace.
    if (route.cluster && route.cluster->problem.isEmpty()) {
        const std::optional<LabelSelector> &selector = route.cluster->namespaceSelector;
        selects = selector ? snapshot.selectsNamespace(*selector, workload.namespaceName) : false;
    }
    return selects ? !*selects : workload.verdict == EntryVerdict::NamespaceRefused;
}

/// Adds the lasting refusals that our model cannot see, or could not work out.
void addKueuesRefusal(Decision &decision, const QueueEntry &workload, const Route &route, bool knowsQuota)
{
    const bool mayShrink =
        std::ranges::any_of(workload.charges, [](const Charge &one) { return one.leastPods < one.pods; });
    std::optional<Reason> refusal;
    if (workload.verdict == EntryVerdict::ResourceUncovered) {
        const bool isCoveredNow =
            route.cluster &&
            std::ranges::count(route.cluster->quotas, workload.blamedResource, &Quota::resource) > 0;
        if (!isCoveredNow)
            refusal = {.cause = Cause::ResourceUncovered,
                       .subject = route.name,
                       .resource = ResourceName(workload.blamedResource),
                       .available = Quantity()};
    } else if (workload.verdict == EntryVerdict::Misconfigured ||
               (workload.verdict == EntryVerdict::NeverFits && !knowsQuota && !mayShrink)) {
        refusal = {Cause::Refused};
    }
    if (!refusal || decision.stage == Stage::Configuration)
        return;
    if (refusal->resource && workload.size->requests && workload.size->requests->lists(*refusal->resource))
        refusal->asked = (*workload.size->requests)[*refusal->resource];
    decision = {.stage = Stage::Configuration, .reasons = {*refusal}};
}

/// Adds the reasons at the quota stage that only the Workload's status shows.
void addKueuesWaits(Decision &decision, const QueueEntry &workload, const Route &route, bool knowsQuota,
                    Timestamp now)
{
    std::vector<Reason> &reasons = decision.reasons;
    if (workload.verdict == EntryVerdict::LacksQuota && !knowsQuota)
        reasons.push_back({.cause = Cause::QuotaShort,
                           .subject = route.name,
                           .resource = ResourceName(workload.blamedResource)});
    if (workload.verdict == EntryVerdict::Topology)
        reasons.push_back({Cause::Topology});
    if (workload.verdict == EntryVerdict::WaitsForOtherPods)
        reasons.push_back({Cause::BehindUnreadyPods});
    // Put this first, since the victims are about to free the quota that the Workload lacks.
    if (workload.verdict == EntryVerdict::Preempting)
        reasons.insert(reasons.begin(), {Cause::Preempting});
    if (workload.rare->retryAt > now)
        reasons.insert(reasons.begin(), {.cause = Cause::BackingOff, .until = workload.rare->retryAt});
}

QStringList unreadFor(const QueueEntry &workload, const Route &route, const Situation &situation,
                      bool knowsQuota)
{
    QStringList unread;
    const auto note = [&](QLatin1StringView source, bool matters) {
        if (matters && situation.snapshot.source(source).coverageOf({}) != Coverage::All)
            unread.append(source);
    };
    note(info.localQueueSource, !route.local);
    note(info.queueSource, !knowsQuota);
    note(info.cohortSource, !knowsQuota && route.cluster && !route.cluster->parent.isEmpty());
    note(info.flavorSource, route.cluster && situation.state.flavors.records().isEmpty());
    note(admissionCheckSource, route.cluster && !route.cluster->admissionChecks.isEmpty());
    const bool hasSelector = route.cluster && route.cluster->namespaceSelector;
    note(sources::namespaceLabels,
         hasSelector &&
             !situation.snapshot.selectsNamespace(*route.cluster->namespaceSelector, workload.namespaceName));
    return unread;
}

} // namespace

QString queueOf(const QueueEntry &workload, const QueueTree &tree)
{
    if (!workload.admittingQueue.isEmpty())
        return workload.admittingQueue;
    const QueueRecord *local = tree.localQueue(workload.namespaceName, workload.queueName);
    return local ? local->parent : QString();
}

Decision decide(const Candidate &candidate, const Situation &situation)
{
    const QueueEntry &workload = candidate.entry;
    const Route route = routeOf(workload, situation.tree);
    if (workload.holdsQuota) {
        // A check may bring new nodes or another cluster, so the present nodes say nothing of this job.
        return {.stage = Stage::AdmissionCheck,
                .reasons = {{Cause::AdmissionCheck, workload.rare->pendingChecks.join(u", ")}}};
    }

    const bool canModel = route.cluster && route.cluster->problem.isEmpty() && !workload.charges.empty();
    Decision decision = canModel ? chooseFlavors(candidate, route.name, situation) : Decision();
    const bool knowsQuota = decision.use || !decision.reasons.empty();
    std::vector<Reason> faults;
    if (const std::optional<Reason> fault = findQueueFault(workload, route, situation.tree))
        faults.push_back(*fault);
    if (refusesNamespace(workload, route, situation.snapshot))
        faults.push_back(
            {.cause = Cause::NamespaceNotSelected, .subject = route.name, .place = workload.namespaceName});
    if (!faults.empty()) {
        if (decision.stage == Stage::Configuration)
            std::ranges::move(decision.reasons, std::back_inserter(faults));
        decision = {.stage = Stage::Configuration, .reasons = std::move(faults)};
    }

    addKueuesRefusal(decision, workload, route, knowsQuota);
    if (decision.stage == Stage::Quota)
        addKueuesWaits(decision, workload, route, knowsQuota, situation.now);
    if (!route.cluster || mayRunElsewhere(*route.cluster, situation.state))
        decision.flavors.clear();
    if (decision.stage == Stage::Quota || decision.reasons.front().cause == Cause::Refused)
        decision.unread = unreadFor(workload, route, situation, knowsQuota);
    return decision;
}

bool isTriedInTurn(const QueueEntry &workload, const Situation &situation)
{
    const Route route = routeOf(workload, situation.tree);
    return !(workload.rare->retryAt > situation.now) && !(route.local && route.local->isStopped) &&
           !refusesNamespace(workload, route, situation.snapshot);
}

bool hasUsableQueue(const QueueEntry &workload, const Situation &situation)
{
    const Route route = routeOf(workload, situation.tree);
    return route.cluster && !findQueueFault(workload, route, situation.tree) &&
           !refusesNamespace(workload, route, situation.snapshot);
}

bool mayRunElsewhere(const QueueRecord &queue, const SchedulerState &state)
{
    return std::ranges::any_of(queue.admissionChecks, [&](const QString &name) {
        const AdmissionCheckRecord *check = state.admissionChecks.totals().find(name);
        return !check || check->sendsJobsElsewhere;
    });
}

} // namespace batchscope::kueue
