#include "models/simulation/assumptions.h"

#include "models/support/format.h"

namespace batchscope {

namespace {

/// Collects the jobs that use one feature which is not modelled, for a sentence that has their names as %1.
class Encounter
{
public:
    explicit Encounter(QString sentence) : m_sentence(std::move(sentence)) {}

    void note(const Contender &contender, bool meetsIt)
    {
        if (meetsIt && contender.job)
            m_jobs.append(contender.job->record->qualifiedName());
    }

    void tell(QStringList &sentences)
    {
        m_jobs.sort();
        m_jobs.removeDuplicates();
        if (!m_jobs.isEmpty())
            sentences.append(plainLine(m_sentence.arg(shortList(m_jobs))));
    }

private:
    QString m_sentence;
    QStringList m_jobs;
};

bool hasTopology(const Tally &tally)
{
    return std::ranges::any_of(tally.grants, [](const GateMove::Grant &grant) {
        return std::ranges::any_of(grant.flavors, &FlavorRecord::hasTopology);
    });
}

/// The lowest priority of any pod on a node.
std::optional<qint64> lowestPodPriorityIn(const Snapshot &snapshot)
{
    std::optional<qint64> lowest;
    for (const auto &pod : snapshot.pods.records()) {
        if (pod->isResident())
            lowest = std::min(lowest.value_or(pod->priority), pod->priority);
    }
    return lowest;
}

QStringList assumptionsOfJobs(const Play &play, const Tallies &tallies)
{
    const Cast &cast = play.cast();
    const Seating &seating = play.seating();
    Encounter doubted(tr("The model sees room for pods that their scheduler has refused, so it leaves them "
                         "without a node: %1."));
    Encounter affinity(
        tr("Pod affinity, topology spread and host ports are not modelled. That concerns %1."));
    Encounter volumes(
        tr("A volume may tie a pod to a node or zone, which is not modelled. That concerns %1."));
    Encounter uncounted(tr("Some requested devices cannot be counted on nodes. That concerns %1."));
    Encounter topology(tr("Topology-aware scheduling is not modelled, and could keep %1 waiting."));
    Encounter checks(tr("Admission checks are taken to pass, and to add no nodes, for %1."));
    Encounter elsewhere(tr(
        "A job may be sent to another cluster, whose quota and nodes are not modelled. That concerns %1."));
    Encounter preempting(tr("Preemption of pods by priority is not modelled, and could make room for %1."));
    Encounter backingOff(
        tr("A job is left out until its back-off ends, and may then take quota. That concerns %1."));
    const std::optional<qint64> lowestPriority = lowestPodPriorityIn(cast.diagnosis().snapshot());
    QStringList sentences;
    for (int part = 0; part < cast.size(); ++part) {
        const Contender &contender = cast[part];
        const Tally &tally = tallies.of(part);
        doubted.note(contender, tally.isDoubted && !tally.isEnded);
        backingOff.note(contender, contender.waitsForQuota() && !tally.isEnded &&
                                       contender.entry->rare->retryAt > cast.diagnosis().now());
        topology.note(contender, hasTopology(tally));
        checks.note(contender,
                    !tally.grants.empty() && play.onwardFrom(part) == JobGate::Onward::AdmissionChecks);
        elsewhere.note(contender,
                       !tally.grants.empty() && play.onwardFrom(part) == JobGate::Onward::OtherCluster);
        preempting.note(contender, !contender.gang && seating.wantsNodes(part) && lowestPriority &&
                                       contender.podPriority > *lowestPriority);
        for (const Seating::Party &party : seating.partiesOf(part)) {
            const PodShape &shape = seating.shapeOf(party);
            affinity.note(contender, tally.hasStarted && shape.pod.placement->dependsOnOtherPods);
            volumes.note(contender, tally.hasStarted && shape.pod.placement->dependsOnVolumes);
            uncounted.note(contender, tally.hasStarted && !shape.isCounted && seating.space().knowsFree());
        }
        if (contender.gang && !seating.partiesOf(part).empty())
            sentences.append(play.queues().domainOf(*contender.gang).rules->unmodelledRules());
    }
    for (Encounter *encounter : {&doubted, &affinity, &volumes, &uncounted, &topology, &checks, &elsewhere,
                                 &preempting, &backingOff})
        encounter->tell(sentences);
    return sentences;
}

QStringList assumptionsOfCluster(const Cast &cast)
{
    const Snapshot &snapshot = cast.diagnosis().snapshot();
    QStringList sentences;
    if (!cast.diagnosis().space().knowsFree())
        sentences.append(
            tr("Not all nodes and pods can be read, so it is not known whether pods find a node."));
    if (const QStringList unread = unreadJobsAndQueues(snapshot); !unread.isEmpty())
        sentences.append(tr("These cannot be read in full, so some jobs or limits may be missing: %1.")
                             .arg(shortList(unread)));
    const qint64 strangers = std::ranges::count_if(snapshot.pods.totals().waiting, [&](const PodRecord *pod) {
        return pod->node.isEmpty() && pod->waiting->gates.isEmpty() && !cast.diagnosis().jobs().ownerOf(*pod);
    });
    if (strangers > 0)
        sentences.append(
            tr("Pods of no job are not placed. The model leaves %1 waiting, which could take room first.")
                .arg(countOf(strangers, "such pod", "such pods")));
    if (!snapshot.autoscalers.nodePools.records().isEmpty() ||
        snapshot.source(sources::autoscalerStatus).state == SourceState::Ok)
        sentences.append(tr("An autoscaler could add nodes, which is not modelled."));
    return sentences;
}

QStringList assumptionsOfDrains(const Snapshot &snapshot, const std::vector<DrainNode> &drains)
{
    if (drains.empty())
        return {};
    QStringList lost;
    for (const DrainNode &drain : drains) {
        for (const PodRecord *pod : snapshot.pods.totals().on(drain.node).residents) {
            if (pod->lineage->owner.uid.isEmpty() && !pod->isTerminating)
                lost.append(pod->qualifiedName());
        }
    }
    lost.sort();
    lost.removeDuplicates();
    return {
        lost.isEmpty()
            ? QString()
            : plainLine(
                  tr("A drain deletes these pods for good, since no controller would make them again: %1.")
                      .arg(shortList(lost))),
        tr("A drained pod of a job is taken to be made again. The job may instead fail or restart, and a "
           "disruption budget may hold up the drain.")};
}

} // namespace

QStringList unreadJobsAndQueues(const Snapshot &snapshot)
{
    QStringList unread;
    for (const Framework &kind : snapshot.catalogue->frameworks()) {
        if (snapshot.source(kind.resourceName).hasFailed() && !kind.isMadeOfPods())
            unread.append(kind.resourceName);
    }
    for (const SchedulerState &scheduler : snapshot.schedulers) {
        for (const QLatin1StringView name : {scheduler.info.entrySource, scheduler.info.queueSource}) {
            if (snapshot.source(name).hasFailed())
                unread.append(name);
        }
    }
    return unread;
}

QStringList assumptionsOf(const Play &play, const Tallies &tallies, const WhatIfChanges &changes)
{
    QStringList sentences =
        assumptionsOfDrains(play.cast().diagnosis().snapshot(), changesOfKind<DrainNode>(changes)) +
        (play.gate() ? play.gate()->assumptions() : QStringList()) + assumptionsOfCluster(play.cast()) +
        assumptionsOfJobs(play, tallies);
    if (changes.size() - changesOfKind<SubmitJobs>(changes).size() > 1)
        sentences.append(
            tr("The changes are played at once, and new jobs come after them. If you make them one "
               "by one, each may admit or preempt jobs before the next."));
    if (!changesOfKind<AddNodes>(changes).empty())
        sentences.append(
            tr("The new nodes are empty. The pods of DaemonSets would take some of their room."));
    sentences.removeAll(QString());
    sentences.removeDuplicates();
    return sentences;
}

} // namespace batchscope
