#include "models/analysis/jobs.h"

namespace batchscope {
namespace {

/// A job object, and what other objects say about it. Those facts gather at the top-level job.
struct Family {
    const std::shared_ptr<const JobRecord> *record = nullptr;
    Family *parent = nullptr;
    Family *top = nullptr;
    bool inCycle = false;
    const WorkloadRecord *workload = nullptr;
    const PodGroupRecord *podGroup = nullptr;
    bool hasRunningPod = false;
    bool hasUnreadablePod = false;
    Quantity gpusHeld;
    std::optional<qint64> gpusOfChildren;

    const JobRecord &job() const { return **record; }
};

class Families
{
public:
    explicit Families(const Snapshot &snapshot)
    {
        for (const JobTable &table : snapshot.jobs) {
            for (const std::shared_ptr<const JobRecord> &record : table.records())
                m_all.push_back({&record});
        }
        m_byUid.reserve(qsizetype(m_all.size()));
        for (Family &family : m_all)
            m_byUid.insert(family.job().uid, &family);
        for (Family &family : m_all)
            family.parent = family.job().owner.framework ? m_byUid.value(family.job().owner.uid) : nullptr;
        for (Family &family : m_all)
            climb(family);
    }

    std::vector<Family> &all() { return m_all; }

    Family *topOf(const Uid &uid) const
    {
        const Family *family = m_byUid.value(uid);
        return family ? family->top : nullptr;
    }

    /// By owner, else by label.
    Family *topOf(const PodLineage &lineage)
    {
        if (Family *top = topOf(lineage.owner.uid))
            return top;
        if (m_byLabel.isEmpty())
            indexLabels();
        for (const QString &label : lineage.jobLabels) {
            const Family *family = m_byLabel.value({lineage.namespaceName, label});
            // A pod whose owner of this very kind is gone belongs to an earlier job of the same name.
            if (family && family->job().framework != lineage.owner.framework)
                return family->top;
        }
        return nullptr;
    }

private:
    static void climb(Family &family)
    {
        // Kueue gives up at ten steps too.
        constexpr int mostSteps = 10;
        Family *top = &family;
        for (int steps = 0; top->parent && steps < mostSteps; ++steps)
            top = top->parent;
        family.inCycle = top->parent != nullptr;
        family.top = family.inCycle ? &family : top;
    }

    void indexLabels()
    {
        for (const Family &family : m_all) {
            const JobRecord &job = family.job();
            m_byLabel.insert(
                {job.namespaceName, fromUtf8(job.framework->podLabel) + u'=' + job.podLabelValue}, &family);
        }
    }

    std::vector<Family> m_all;
    QHash<Uid, Family *> m_byUid;
    QHash<std::pair<QString, QString>, const Family *> m_byLabel;
};

void gatherQueues(Families &families, const Snapshot &snapshot)
{
    for (const auto &workload : snapshot.workloads.records()) {
        for (const Uid &owner : workload->owners) {
            Family *top = families.topOf(owner);
            if (top && (!top->workload || workload->admission > top->workload->admission))
                top->workload = workload.get();
        }
    }
    for (const auto &group : snapshot.podGroups.records()) {
        Family *top = families.topOf(group->owner.uid);
        if (top && (!top->podGroup || group->waitsInQueue))
            top->podGroup = group.get();
    }
}

void gatherPodsAndChildren(Families &families, const Snapshot &snapshot)
{
    for (const auto &[lineage, sum] : snapshot.pods.totals().byLineage.asKeyValueRange()) {
        if (Family *top = families.topOf(lineage)) {
            top->hasRunningPod |= sum.running > 0;
            top->hasUnreadablePod |= sum.unreadable > 0;
            top->gpusHeld += sum.held.gpus;
        }
    }
    for (const Family &family : families.all()) {
        if (family.parent && family.job().gpus)
            family.parent->gpusOfChildren = family.parent->gpusOfChildren.value_or(0) + *family.job().gpus;
    }
}

JobState heldState(const Family &family, bool workloadsKnown)
{
    if (!family.workload)
        return workloadsKnown || family.job().kueueQueue.isEmpty() ? JobState::Suspended : JobState::Unknown;
    // An admitted job is about to be released.
    return family.workload->admission == Admission::Admitted ? JobState::Pending : JobState::Suspended;
}

JobState stateOf(const Family &family, bool workloadsKnown)
{
    const JobState own = family.job().ownState;
    if (family.inCycle)
        return JobState::Unknown;
    if (isFinished(own) || own == JobState::Unknown)
        return own;
    if (family.workload && family.workload->admission == Admission::Waiting)
        return JobState::Queued;
    if (own == JobState::Suspended) {
        const bool unreadable = family.workload && family.workload->admission == Admission::Unknown;
        return unreadable ? JobState::Unknown : heldState(family, workloadsKnown);
    }
    if (own != JobState::Pending)
        return own;
    if (family.hasRunningPod)
        return JobState::Running;
    return family.podGroup && family.podGroup->waitsInQueue ? JobState::Queued : JobState::Pending;
}

QString queueOf(const Family &family)
{
    if (!family.job().kueueQueue.isEmpty())
        return family.job().kueueQueue;
    if (family.workload)
        return family.workload->queue;
    return family.podGroup && family.job().ownQueue.isEmpty() ? family.podGroup->queue
                                                              : family.job().ownQueue;
}

std::optional<qint64> gpusAskedBy(const Family &family)
{
    if (!family.job().framework->pods.empty())
        return family.job().gpus;
    return family.workload && family.workload->gpus ? family.workload->gpus : family.gpusOfChildren;
}

} // namespace

std::vector<JobRow> topLevelJobs(const Snapshot &snapshot)
{
    Families families(snapshot);
    gatherQueues(families, snapshot);
    gatherPodsAndChildren(families, snapshot);

    const Source &workloads = snapshot.source(sources::workloads);
    const Source &pods = snapshot.source(sources::pods);
    std::vector<JobRow> rows;
    rows.reserve(families.all().size());
    for (const Family &family : families.all()) {
        const JobRecord &job = family.job();
        if (family.top != &family)
            continue;
        // Its owner is probably on its way, and counting it meanwhile would overstate the totals.
        if (job.owner.framework &&
            snapshot.source(job.owner.framework->resourceName()).state == SourceState::Loading)
            continue;

        const bool workloadsKnown = workloads.knows(job.namespaceName);
        const bool podsKnown =
            pods.knows(job.namespaceName) && !pods.lacksObjects && !family.hasUnreadablePod;
        rows.push_back({.record = *family.record,
                        .state = stateOf(family, workloadsKnown),
                        .queue = queueOf(family),
                        .managed = workloadsKnown ? std::optional(family.workload != nullptr) : std::nullopt,
                        .gpusAsked = gpusAskedBy(family),
                        .gpusHeld = podsKnown ? std::optional(family.gpusHeld.units()) : std::nullopt});
    }
    return rows;
}

std::map<JobKey, qint64> countJobs(const std::vector<JobRow> &jobs)
{
    std::map<std::tuple<const Framework *, QString, std::optional<bool>, JobState>, qint64> tallies;
    for (const JobRow &job : jobs)
        ++tallies[{job.record->framework, job.record->namespaceName, job.managed, job.state}];
    std::map<JobKey, qint64> counts;
    for (const auto &[key, count] : tallies) {
        const auto &[framework, namespaceName, managed, state] = key;
        counts.emplace(JobKey{framework->resourceName(), namespaceName, managedLabel(managed), keyOf(state)},
                       count);
    }
    return counts;
}

} // namespace batchscope
