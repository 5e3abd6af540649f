#include "models/jobs/families.h"

#include "models/jobs/podjobs.h"
#include "models/support/prefetch.h"

#include <QLatin1String>

namespace batchscope {
namespace {

/// Whether the object can be a top-level job. A Deployment or the like without a queue is not a job, and must
/// not hide the jobs that it owns.
bool canBeTop(const Family &family)
{
    return !family.job().framework->onlyWhenManaged || !family.job().queueLabel.isEmpty() ||
           family.job().hasGangQueueLabel;
}

/// A sort key for the entries that one scheduler has for a job. The entry with the highest key says most
/// about the job.
auto tellingness(const QueueEntry &entry)
{
    // A job needs each of its gangs, while an admitted entry for the whole job supersedes one that waits.
    const bool holdsBack = entry.scheduler.gate == Gate::Pods && entry.state == EntryState::Waiting;
    const Duration youth = entry.orderedAt.value_or(Timestamp()).time_since_epoch();
    const bool lacksNodes = entry.gang.members && entry.gang.members->placed < entry.gang.members->active;
    return std::tuple(holdsBack, entry.state, lacksNodes, entry.priority, -youth, QStringView(entry.name));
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

void notePod(Family &family, const PodRecord &pod, Timestamp now)
{
    const QString &submitter = pod.lineage->submitter;
    if (!submitter.isEmpty() && (!family.submitterOfPods || submitter < *family.submitterOfPods))
        family.submitterOfPods = &submitter;
    if (pod.trouble)
        family.troubledPods.push_back(&pod);
    family.hasUnreadablePod |=
        !pod.problem.isEmpty() && (pod.isResident() || family.job().framework->isMadeOfPods());
    if (pod.phase == PodPhase::Ended)
        return;
    family.hasLivePod = true;
    if (pod.isResident()) {
        family.gpusOfPods += pod.requests.gpus();
        family.gpuHolders += pod.devices ? 1 : 0;
        family.nodes.append(pod.node);
    }
    family.hasTerminatingPod |= pod.isTerminating;
    if (pod.isTerminating)
        return;
    ++family.activePods;
    family.hasRunningPod |= pod.phase == PodPhase::Running;
    if (pod.waiting)
        family.waitingPods.push_back(&pod);
    if (!family.crashingPod &&
        ((pod.waiting && pod.waiting->keepsCrashing) || (pod.trouble && pod.trouble->loopingAt(now))))
        family.crashingPod = &pod;
}

/// Sorts the family's pods and children, so that no answer depends on the order in which objects were found.
void putInOrder(Family &family)
{
    std::ranges::sort(family.pods, {}, [](const PodRecord *pod) { return std::tie(pod->name, pod->uid); });
    std::ranges::sort(family.children, {},
                      [](const Family *child) { return std::tie(child->job().name, child->job().uid); });
}

void noteDeadline(const Family &child)
{
    const JobVerdict *verdict = child.job().verdict.get();
    const JobVerdict *&known = child.top->verdict;
    if (verdict && verdict->isDeadline && (!known || verdict->decidedAt < known->decidedAt))
        known = verdict;
}

} // namespace

std::vector<Family *> Families::add(const JobObjects &objects, const RecentlyDeleted &deleted)
{
    std::vector<Family *> families;
    families.reserve(objects.jobs.size());
    if (m_byUid.isEmpty())
        m_byUid.reserve(std::ssize(objects.jobs));
    for (const auto &record : fetchingAhead(objects.jobs, std::identity()))
        families.push_back(&make(record, false));
    for (const auto &record : deleted.jobs)
        families.push_back(&make(record, true));
    link(families);
    gatherPods(objects, deleted, families);
    gatherEntries(objects);
    const Timestamp now = m_snapshot.clock();
    for (Family *family : families) {
        putInOrder(*family);
        family->nodes.reserve(std::ranges::count_if(family->pods, &PodRecord::isResident));
        for (const PodRecord *pod : family->pods)
            notePod(*family, *pod, now);
        if (!family->job().owner.uid.isEmpty())
            noteDeadline(*family);
    }
    gatherDeparted();
    for (Family *family : families)
        family->isBeingMade = false;
    return families;
}

Family &Families::make(std::shared_ptr<const JobRecord> record, bool isDeleted)
{
    const auto family =
        std::make_shared<Family>(Family{{.record = std::move(record), .isDeleted = isDeleted}});
    const JobRecord &job = family->job();
    family->top = family.get();
    m_byUid.insert(job.uid, family);
    if (const auto labelled = m_byLabel.find(job.framework); labelled != m_byLabel.end())
        labelled->insert({job.namespaceName, job.podLabelValue}, family.get());
    return *family;
}

QList<std::shared_ptr<Family>> Families::remove(const Uid &uid)
{
    QList<std::shared_ptr<Family>> families = m_byUid.values(uid);
    m_byUid.remove(uid);
    for (const std::shared_ptr<Family> &family : std::as_const(families)) {
        const JobRecord &job = family->job();
        if (const auto labelled = m_byLabel.find(job.framework); labelled != m_byLabel.end())
            labelled->remove({job.namespaceName, job.podLabelValue}, family.get());
    }
    return families;
}

void Families::link(const std::vector<Family *> &families) const
{
    for (Family *family : families) {
        const Uid &owner = family->job().owner.uid;
        if (owner.isEmpty())
            continue;
        // A LeaderWorkerSet's workers are a StatefulSet that the leader's pod owns.
        const auto pod = m_snapshot.pods.records().value(owner);
        family->parent = find(pod ? pod->lineage->owner.uid : owner);
        family->hasOwner = family->parent != nullptr;
        if (family->parent && !family->isDeleted)
            family->parent->children.push_back(family);
    }
    for (Family *family : families) {
        // A chain of owners that is longer than this is treated as a cycle.
        constexpr int mostSteps = 10;
        Family *outermost = family;
        Family *top = nullptr;
        for (int steps = 0; outermost->parent && steps < mostSteps; ++steps) {
            if (canBeTop(*outermost))
                top = outermost;
            outermost = outermost->parent;
        }
        family->inCycle = outermost->parent != nullptr;
        if (!top || canBeTop(*outermost))
            top = outermost;
        family->top = family->inCycle ? family : top;
    }
}

void Families::gatherPods(const JobObjects &objects, const RecentlyDeleted &deleted,
                          std::vector<Family *> &families)
{
    const bool readsDeployments = m_snapshot.source(u"deployments.apps").coverage != Coverage::None;
    const auto namesDeployment = [](const QString &label) { return label.startsWith(u"deployment="); };
    // Pods outlive their owner for a while, and are no jobs of their own meanwhile.
    const auto standsAlone = [&](const PodRecord &pod) {
        return pod.mayBeJob() && !pod.lineage->owner.framework &&
               (!readsDeployments || std::ranges::none_of(pod.lineage->jobLabels, namesDeployment));
    };
    std::vector<const PodRecord *> alone;
    std::vector<const PodRecord *> deletedAlone;
    std::vector<const PodRecord *> others;
    for (const PodRecord *pod : fetchingAhead(objects.pods, std::identity())) {
        if (Family *top = topByLineage(*pod))
            top->pods.push_back(pod);
        else
            (standsAlone(*pod) ? alone : others).push_back(pod);
    }
    for (const auto &pod : deleted.pods) {
        if (standsAlone(*pod) && !topByLineage(*pod))
            deletedAlone.push_back(pod.get());
    }
    for (const PodJob &job : podJobsOf(alone, deletedAlone, *m_snapshot.catalogue)) {
        families.push_back(&make(job.record, job.pods.empty()));
        families.back()->pods = job.pods;
        const std::shared_ptr<Family> family = m_byUid.value(job.record->uid);
        for (const std::vector<const PodRecord *> *pods : {&job.pods, &job.deletedPods}) {
            for (const PodRecord *pod : *pods)
                m_byUid.replace(pod->uid, family);
        }
    }
    // A pod that is a job may own other pods, as a Spark driver owns its executors.
    for (const PodRecord *pod :
         alone.empty() && deletedAlone.empty() ? std::span<const PodRecord *const>() : others) {
        if (Family *top = topByLineage(*pod))
            top->pods.push_back(pod);
    }
}

Family *Families::find(const Uid &uid) const
{
    const auto found = m_byUid.constFind(uid);
    return found == m_byUid.cend() ? nullptr : found->get();
}

Family *Families::topOf(const Uid &uid) const
{
    if (const Family *family = find(uid))
        return family->top;
    const auto pod = m_snapshot.pods.records().value(uid);
    return pod ? topByLineage(*pod) : nullptr;
}

Family *Families::topOf(const PodRecord &pod) const
{
    const Family *own = pod.mayBeJob() ? find(pod.uid) : nullptr;
    return own ? own->top : topByLineage(pod);
}

const Families::ByLabel &Families::byLabel(const Framework &kind) const
{
    if (const auto known = m_byLabel.constFind(&kind); known != m_byLabel.cend())
        return *known;
    ByLabel &labelled = m_byLabel[&kind];
    for (const std::shared_ptr<Family> &family : m_byUid) {
        if (const JobRecord &job = family->job(); job.framework == &kind)
            labelled.insert({job.namespaceName, job.podLabelValue}, family.get());
    }
    return labelled;
}

/// Finds the pod's top-level job through its owner, or else through a job label.
Family *Families::topByLineage(const PodRecord &pod) const
{
    const PodLineage &lineage = *pod.lineage;
    if (const Family *owner = find(lineage.owner.uid))
        return owner->top;

    for (const QString &label : lineage.jobLabels) {
        const qsizetype keyEnd = label.indexOf(u'=');
        if (keyEnd + 1 == label.size())
            continue;
        QList<Family *> named;
        for (const Framework &kind : m_snapshot.catalogue->frameworks()) {
            // A pod whose owner of this very kind is gone belongs to an earlier job of the same name.
            if (&kind != lineage.owner.framework &&
                QStringView(label).first(keyEnd) == QLatin1String(kind.podLabel.c_str()))
                named += byLabel(kind).values({pod.namespaceName, label.sliced(keyEnd + 1)});
        }
        // Prefer the job that exists, and then the newest, since a new job may reuse a deleted job's name.
        const auto best = std::ranges::max_element(named, {}, [](const Family *one) {
            return std::tuple(!one->isDeleted, one->job().created, QByteArrayView(one->job().uid));
        });
        if (best != named.end())
            return (*best)->top;
    }
    return nullptr;
}

void Families::gatherEntries(const JobObjects &objects) const
{
    for (const SchedulerState &scheduler : m_snapshot.schedulers) {
        if (scheduler.gangRules) {
            // If the scheduler is not installed, its label means nothing.
            if (m_snapshot.source(scheduler.info.entrySource).state != SourceState::Absent)
                gatherGangs(objects, scheduler);
            continue;
        }
        if (scheduler.entries.records().isEmpty())
            continue;
        for (const QueueEntry *entry : fetchingAhead(objects.entries, std::identity())) {
            for (const Uid &owner : entry->scheduler == scheduler.info.id ? entry->owners : QList<Uid>()) {
                if (Family *top = topOf(owner))
                    noteEntry(*top, *entry);
            }
        }
    }
}

void Families::noteGang(Family &family, SettledGang gang, const SchedulerState &scheduler) const
{
    auto &[entry, members] = family.gangs.emplace_front(std::move(gang));
    entry.owners = {family.job().uid};
    entry.gang.members = &members;
    scheduler.gangRules->settle(entry, scheduler, m_snapshot);
    noteEntry(family, entry);
}

void Families::gatherGangs(const JobObjects &objects, const SchedulerState &scheduler) const
{
    const QHash<NamespacedName, GangPods> gangs =
        m_snapshot.pods.totals().gangs.value(scheduler.info.id.name);
    // Each gang of each job, with the first of its pods by name.
    QHash<std::pair<Family *, NamespacedName>, const PodRecord *> firstPods;
    for (const PodRecord *pod : gangs.isEmpty() ? std::span<const PodRecord *const>() : objects.pods) {
        Family *top =
            pod->rare->gang && pod->rare->gang->scheduler == scheduler.info.id ? topOf(*pod) : nullptr;
        if (!top)
            continue;
        top->hasLabelledPod |= !pod->rare->gang->queue.isEmpty();
        const PodRecord *&first = firstPods[{top, gangKeyOf(*pod)}];
        first = first && first->name < pod->name ? first : pod;
    }
    for (const auto &[owned, pod] : firstPods.asKeyValueRange()) {
        const auto &[top, key] = owned;
        const QueueEntry *record = scheduler.gangs.totals().find(key.second, key.first);
        QueueEntry entry = record ? *record
                                  : QueueEntry{{.namespaceName = key.first, .name = pod->rare->gang->name},
                                               scheduler.info.id};
        entry.gang.isUnseen = !record;
        if (!record && scheduler.info.id.hasQueues)
            entry.queueName = top->job().hasGangQueueLabel ? top->job().ownQueue : pod->rare->gang->queue;
        noteGang(*top, {std::move(entry), gangs.value(key)}, scheduler);
    }
    // A job whose pods are gone still has the queue of the gang that it owns.
    for (const QueueEntry *record :
         scheduler.gangs.records().isEmpty() ? std::span<const QueueEntry *const>() : objects.entries) {
        const bool lacksPods =
            record->scheduler == scheduler.info.id && !gangs.contains({record->namespaceName, record->name});
        if (Family *top = lacksPods ? topOf(record->owners.value(0)) : nullptr)
            noteGang(*top, {*record}, scheduler);
    }
}

void Families::gatherDeparted() const
{
    for (const auto &pod : m_snapshot.pods.totals().departed) {
        // A pod that is tied to its job only by a label may be that of an earlier job of the same name.
        if (Family *top = topOf(*pod); top && top->isBeingMade && pod->created >= top->job().created &&
                                       !m_snapshot.pods.records().contains(pod->uid))
            top->troubledPods.push_back(pod.get());
    }
}

} // namespace batchscope
