#include "models/jobs/families.h"

#include "models/jobs/podjobs.h"
#include "models/support/prefetch.h"

#include <QLatin1String>

namespace batchscope {
namespace {

/// Every cluster has Deployments and the like. Without a queue they are no jobs, and hide none that they own.
bool canBeTop(const Family &family)
{
    return !family.job().framework->onlyWhenManaged || !family.job().queueLabel.isEmpty() ||
           family.job().hasGangQueueLabel;
}

/// Of two entries from one scheduler, the higher says more about the job.
auto tellingness(const QueueEntry &entry)
{
    // A job needs each of its gangs, while an admitted entry for the whole job supersedes one that waits.
    const bool holdsBack = entry.scheduler.gate == Gate::Pods && entry.state == EntryState::Waiting;
    const Duration youth = entry.orderedAt.value_or(Timestamp()).time_since_epoch();
    const bool lacksNodes = entry.gang.members && entry.gang.members->placed < entry.gang.members->active;
    return std::tuple(holdsBack, entry.state, lacksNodes, entry.priority, -youth, QStringView(entry.name));
}

void noteCrashing(Family &family, const PodRecord &pod)
{
    if (!family.crashingPod || pod.name < family.crashingPod->name)
        family.crashingPod = &pod;
}

void noteEntry(Family &family, const QueueEntry &entry)
{
    if (family.entries.isEmpty() || family.entries.back()->scheduler != entry.scheduler) {
        family.entries.append(&entry);
        return;
    }
    const QueueEntry *lesser = &entry;
    if (tellingness(entry) > tellingness(*family.entries.back()))
        std::swap(lesser, family.entries.back());
    const bool isPart = lesser->scheduler.gate == Gate::Job && lesser->state == EntryState::Waiting &&
                        family.entries.back()->state == EntryState::Admitted;
    if (isPart && (!family.waitingPart || tellingness(*lesser) > tellingness(*family.waitingPart)))
        family.waitingPart = lesser;
}

} // namespace

Families::Families(const Snapshot &snapshot, const RecentlyDeleted &deleted) : m_snapshot(snapshot)
{
    for (const JobTable &table : snapshot.jobs) {
        for (const std::shared_ptr<const JobRecord> &record : table.records())
            m_all.push_back({{record}});
        if (!table.records().isEmpty())
            m_kinds.push_back(m_all.back().job().framework);
    }
    for (const std::shared_ptr<const JobRecord> &record : deleted.jobs)
        m_all.push_back({{.record = record, .isDeleted = true}});
    index();
    link();
    gatherPodsAndChildren();
    addPodJobs(deleted);
    gatherEntries();
    gatherTrouble();
    for (Family &family : m_all) {
        std::ranges::sort(family.waitingPods, {}, &PodRecord::name);
        for (const PodRecord *pod : family.waitingPods) {
            if (pod->waiting->keepsCrashing)
                noteCrashing(family, *pod);
        }
    }
    for (auto idle = snapshot.trends.idlePods.keyBegin(); idle != snapshot.trends.idlePods.keyEnd(); ++idle) {
        const auto pod = snapshot.pods.records().value(*idle);
        if (Family *top = pod && pod->phase != PodPhase::Ended ? topOf(*idle) : nullptr)
            top->idlePods.push_back(pod.get());
    }
}

void Families::addPodJobs(const RecentlyDeleted &deleted)
{
    const bool readsDeployments = m_snapshot.source(u"deployments.apps").coverage != Coverage::None;
    const auto namesDeployment = [](const QString &label) { return label.startsWith(u"deployment="); };
    // Pods outlive their owner for a while, and are no jobs of their own meanwhile.
    const auto isOwned = [&](const PodRecord &pod) {
        return pod.lineage.owner.framework || topOf(pod.lineage) ||
               (readsDeployments && std::ranges::any_of(pod.lineage.jobLabels, namesDeployment));
    };
    for (const PodJob &job : podJobsOf(m_snapshot, deleted, isOwned)) {
        Family &family = m_all.emplace_back(
            Family{{.record = m_podJobs.emplace_back(job.record), .isDeleted = job.pods.empty()}});
        family.top = &family;
        for (const PodRecord *pod : job.deletedPods)
            m_byUid.insert(pod->uid, &family);
        for (const PodRecord *pod : job.pods) {
            m_byUid.insert(pod->uid, &family);
            if (pod->phase != PodPhase::Ended && !pod->node.isEmpty()) {
                family.gpusOfPods += pod->requests.gpus();
                family.holders += pod->devices ? 1 : 0;
                family.nodes.append(pod->node);
            }
            family.hasLivePod |= pod->phase != PodPhase::Ended;
            family.hasUnreadablePod |= !pod->problem.isEmpty();
            family.activePods += pod->phase != PodPhase::Ended && !pod->isTerminating ? 1 : 0;
            family.hasRunningPod |= pod->phase == PodPhase::Running && !pod->isTerminating;
            if (pod->waiting)
                family.waitingPods.push_back(pod);
        }
    }
}

void Families::index()
{
    // Side by side, the UIDs can be compared without a trip to each one's own memory.
    std::vector<QByteArrayView> uids;
    uids.reserve(m_all.size());
    qsizetype size = 0;
    for (Family &family : fetchingAhead(m_all, [](const Family &one) { return one.record.get(); })) {
        size += uids.emplace_back(family.job().uid).size();
        if (!family.job().owner.uid.isEmpty())
            m_owned.push_back(&family);
    }
    m_uids.reserve(size);
    m_byUid.reserve(std::ssize(m_all));
    for (size_t i = 0; const QByteArrayView uid : fetchingAhead(uids, &QByteArrayView::data))
        m_byUid.insert(QByteArrayView(m_uids.append(uid)).last(uid.size()), &m_all[i++]);
}

void Families::link()
{
    for (Family *family : m_owned) {
        // A LeaderWorkerSet's workers are a StatefulSet that the leader's pod owns.
        const Uid &owner = family->job().owner.uid;
        const auto pod = m_snapshot.pods.records().value(owner);
        family->parent = m_byUid.value(pod ? pod->lineage.owner.uid : owner);
        family->hasOwner = family->parent != nullptr;
    }
    for (Family &family : m_all) {
        // A longer chain of owners than that is taken for a cycle.
        constexpr int mostSteps = 10;
        Family *outermost = &family;
        Family *top = nullptr;
        for (int steps = 0; outermost->parent && steps < mostSteps; ++steps) {
            if (canBeTop(*outermost))
                top = outermost;
            outermost = outermost->parent;
        }
        family.inCycle = outermost->parent != nullptr;
        if (!top || canBeTop(*outermost))
            top = outermost;
        family.top = family.inCycle ? &family : top;
    }
}

Family *Families::topOf(const Uid &uid) const
{
    if (const Family *family = m_byUid.value(uid))
        return family->top;
    const auto pod = m_snapshot.pods.records().value(uid);
    return pod ? topOf(pod->lineage) : nullptr;
}

Family *Families::topOf(const PodRecord &pod) const
{
    const Family *own = m_podJobs.empty() ? nullptr : m_byUid.value(pod.uid);
    return own ? own->top : topOf(pod.lineage);
}

void Families::indexLabel(const Framework &kind, const QString &key) const
{
    if (m_indexedKinds.contains(&kind))
        return;
    m_indexedKinds.insert(&kind);
    for (const Family &family : m_all) {
        const JobRecord &job = family.job();
        if (job.framework != &kind)
            continue;
        // A deleted job leaves its name to a new one.
        const Family *&named = m_byLabel[{job.namespaceName, key + u'=' + job.podLabelValue}];
        if (!named || !family.isDeleted)
            named = &family;
    }
}

/// By owner, else by label.
Family *Families::topOf(const PodLineage &lineage) const
{
    if (const Family *owner = m_byUid.value(lineage.owner.uid))
        return owner->top;

    for (const QString &label : lineage.jobLabels) {
        // A pod whose owner of this very kind is gone belongs to an earlier job of the same name.
        const QString key = label.section(u'=', 0, 0);
        for (const Framework *kind : m_kinds) {
            if (kind != lineage.owner.framework && key == QLatin1String(kind->podLabel.c_str()))
                indexLabel(*kind, key);
        }
        const Family *family = m_byLabel.value({lineage.namespaceName, label});
        if (family && family->job().framework != lineage.owner.framework)
            return family->top;
    }
    return nullptr;
}

void Families::gatherEntries()
{
    for (const SchedulerState &scheduler : m_snapshot.schedulers) {
        for (const auto &entry : scheduler.entries.records()) {
            for (const Uid &owner : entry->owners) {
                if (Family *top = topOf(owner))
                    noteEntry(*top, *entry);
            }
        }
        // Where the scheduler is not installed, its label is only a label.
        if (scheduler.gangRules && m_snapshot.source(scheduler.info.entrySource).state != SourceState::Absent)
            gatherGangs(scheduler);
    }
}

void Families::noteGang(Family &family, QueueEntry entry, const SchedulerState &scheduler)
{
    entry.owners = {family.job().uid};
    scheduler.gangRules->settle(entry, scheduler, m_snapshot);
    noteEntry(family, m_gangs.emplace_back(std::move(entry)));
}

void Families::gatherGangs(const SchedulerState &scheduler)
{
    static const QHash<NamespacedName, GangPods> noGangs;
    const auto known = m_snapshot.pods.totals().gangs.constFind(scheduler.info.id.name);
    const QHash<NamespacedName, GangPods> &gangs =
        known == m_snapshot.pods.totals().gangs.cend() ? noGangs : *known;
    for (const auto &[key, members] : gangs.asKeyValueRange()) {
        const QueueEntry *record = scheduler.gangs.totals().find(key.second, key.first);
        QSet<const Family *> noted;
        for (const PodRecord *pod : members.pods) {
            Family *top = topOf(*pod);
            if (!top || noted.contains(top))
                continue;
            noted.insert(top);
            top->hasLabelledPod |= !pod->gang->queue.isEmpty();
            QueueEntry entry =
                record ? *record
                       : QueueEntry{{.namespaceName = key.first, .name = pod->gang->name}, scheduler.info.id};
            entry.gang.members = &members;
            entry.gang.isUnseen = !record;
            if (!record && scheduler.info.id.hasQueues)
                entry.queueName = top->job().hasGangQueueLabel ? top->job().ownQueue : pod->gang->queue;
            noteGang(*top, std::move(entry), scheduler);
        }
    }
    // A job whose pods are gone still has the queue of the gang that it owns.
    for (const auto &record : scheduler.gangs.records()) {
        static const GangPods nobody;
        if (Family *top = gangs.contains({record->namespaceName, record->name})
                              ? nullptr
                              : topOf(record->owners.value(0))) {
            QueueEntry entry = *record;
            entry.gang.members = &nobody;
            noteGang(*top, std::move(entry), scheduler);
        }
    }
}

void Families::gatherTrouble()
{
    const PodTotals &pods = m_snapshot.pods.totals();
    const Timestamp now = m_snapshot.clock();
    for (const PodRecord *pod : pods.troubled) {
        Family *top = topOf(*pod);
        if (!top)
            continue;
        top->troubledPods.push_back(pod);
        if (pod->phase != PodPhase::Ended && !pod->isTerminating && pod->trouble->loopingAt(now))
            noteCrashing(*top, *pod);
    }
    for (const auto &pod : pods.departed) {
        // A pod that is tied to its job only by a label may be that of an earlier job of the same name.
        if (Family *top = topOf(*pod);
            top && pod->created >= top->job().created && !m_snapshot.pods.records().contains(pod->uid))
            top->troubledPods.push_back(pod.get());
    }
    for (const Family *child : m_owned) {
        if (const JobVerdict *verdict = child->job().verdict.get(); verdict && verdict->isDeadline)
            child->top->verdict = verdict;
    }
}

void Family::noteSubmitter(const PodLineage &lineage)
{
    // Where pods disagree, the answer must not depend on the order of a hash.
    if (!lineage.submitter.isEmpty() && (!submitterOfPods || lineage.submitter < *submitterOfPods))
        submitterOfPods = &lineage.submitter;
}

void Families::gatherPodsAndChildren()
{
    const QHash<PodLineage, int> &ended = m_snapshot.pods.totals().endedWithSubmitter;
    for (auto lineage = ended.keyBegin(); lineage != ended.keyEnd(); ++lineage) {
        if (Family *top = topOf(*lineage))
            top->noteSubmitter(*lineage);
    }
    const QHash<PodLineage, LineageSum> &sums = m_snapshot.pods.totals().byLineage;
    auto ahead = std::next(sums.cbegin(), std::min(sums.size(), qsizetype(8)));
    for (const auto &[lineage, sum] : sums.asKeyValueRange()) {
        if (ahead != sums.cend())
            prefetch((ahead++).key().owner.uid.constData());
        if (Family *top = topOf(lineage)) {
            top->hasRunningPod |= sum.running > 0;
            top->hasTerminatingPod |= sum.terminating > 0;
            top->activePods += sum.pods - sum.terminating;
            top->hasUnreadablePod |= sum.unreadable > 0;
            top->gpusOfPods += sum.gpusHeld;
            top->holders += sum.holders;
            top->noteSubmitter(lineage);
            // Most jobs have one lineage, whose list they share.
            top->nodes = top->nodes.isEmpty() ? sum.nodes : top->nodes + sum.nodes;
        }
    }
    const QList<const PodRecord *> waiting = m_snapshot.pods.totals().waiting.values();
    for (const PodRecord *pod : fetchingAhead(waiting, std::identity())) {
        prefetch(pod->lineage.owner.uid.constData());
        prefetch(pod->waiting.get());
        prefetch(pod->name.constData());
    }
    for (const PodRecord *pod : waiting) {
        if (Family *top = topOf(pod->lineage))
            top->waitingPods.push_back(pod);
    }
    for (const Family *family : m_owned) {
        if (family->parent && !family->isDeleted)
            family->parent->children.push_back(&family->job());
    }
}

} // namespace batchscope
