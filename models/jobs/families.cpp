#include "models/jobs/families.h"

#include "models/jobs/podjobs.h"
#include "models/support/prefetch.h"

#include <QLatin1String>

namespace batchscope {
namespace {

void noteWaiting(Family &family, const PodRecord *pod)
{
    const auto rank = [](const PodRecord *one) {
        return std::tuple(!one->node.isEmpty(), one->waiting->reason.isEmpty(), QStringView(one->name));
    };
    if (pod->waiting && (!family.slowestPod || rank(pod) < rank(family.slowestPod)))
        family.slowestPod = pod;
}

} // namespace

Families::Families(const Snapshot &snapshot) : m_snapshot(snapshot)
{
    for (const JobTable &table : snapshot.jobs) {
        for (const std::shared_ptr<const JobRecord> &record : table.records())
            m_all.push_back({record});
        if (!table.records().isEmpty())
            m_kinds.push_back(m_all.back().job().framework);
    }
    index();
    link();
    gatherPodsAndChildren();
    for (const PodJob &job : podJobsOf(snapshot, [this](const PodRecord &pod) {
             return pod.lineage.owner.framework || topOf(pod.lineage);
         })) {
        Family &family = m_all.emplace_back(Family{m_podJobs.emplace_back(job.record)});
        family.top = &family;
        for (const PodRecord *pod : job.pods) {
            m_byUid.insert(pod->uid, &family);
            family.gpusHeld +=
                pod->phase == PodPhase::Ended || pod->node.isEmpty() ? Quantity() : pod->requests.gpus;
            family.holders += pod->devices && pod->phase != PodPhase::Ended && !pod->node.isEmpty() ? 1 : 0;
            family.hasUnreadablePod |= !pod->problem.isEmpty();
            noteWaiting(family, pod);
        }
    }
    gatherQueues();
    for (auto idle = snapshot.trends.idlePods.keyBegin(); idle != snapshot.trends.idlePods.keyEnd(); ++idle) {
        const auto pod = snapshot.pods.records().value(*idle);
        if (Family *top = pod && pod->phase != PodPhase::Ended ? topOf(*idle) : nullptr)
            top->idlePods.push_back(*idle);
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
    }
    for (Family &family : m_all) {
        // Kueue gives up at ten steps too.
        constexpr int mostSteps = 10;
        Family *top = &family;
        for (int steps = 0; top->parent && steps < mostSteps; ++steps)
            top = top->parent;
        family.inCycle = top->parent != nullptr;
        family.top = family.inCycle ? &family : top;
    }
}

Family *Families::topOf(const Uid &uid)
{
    if (const Family *family = m_byUid.value(uid))
        return family->top;
    const auto pod = m_snapshot.pods.records().value(uid);
    return pod ? topOf(pod->lineage) : nullptr;
}

Family *Families::topOf(const PodRecord &pod)
{
    const Family *own = m_podJobs.empty() ? nullptr : m_byUid.value(pod.uid);
    return own ? own->top : topOf(pod.lineage);
}

void Families::indexLabel(const Framework &kind, const QString &key)
{
    if (m_indexedKinds.contains(&kind))
        return;
    m_indexedKinds.insert(&kind);
    for (const Family &family : m_all) {
        const JobRecord &job = family.job();
        if (job.framework == &kind)
            m_byLabel.insert({job.namespaceName, key + u'=' + job.podLabelValue}, &family);
    }
}

/// By owner, else by label.
Family *Families::topOf(const PodLineage &lineage)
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

void Families::gatherQueues()
{
    for (const auto &workload : m_snapshot.workloads.records()) {
        for (const Uid &owner : workload->owners) {
            Family *top = topOf(owner);
            if (top && (!top->workload || std::tie(workload->admission, workload->name) >
                                              std::tie(top->workload->admission, top->workload->name)))
                top->workload = workload;
        }
    }
    for (const auto &group : m_snapshot.podGroups.records()) {
        Family *top = topOf(group->owner.uid);
        if (top && (!top->podGroup || group->waitsInQueue))
            top->podGroup = group;
    }
}

void Families::gatherPodsAndChildren()
{
    const QHash<PodLineage, PodSum> &sums = m_snapshot.pods.totals().byLineage;
    auto ahead = std::next(sums.cbegin(), std::min(sums.size(), qsizetype(8)));
    for (const auto &[lineage, sum] : sums.asKeyValueRange()) {
        if (ahead != sums.cend())
            prefetch((ahead++).key().owner.uid.constData());
        if (Family *top = topOf(lineage)) {
            top->hasRunningPod |= sum.running > 0;
            top->hasUnreadablePod |= sum.unreadable > 0;
            top->gpusHeld += sum.held.gpus;
            top->holders += sum.holders;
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
            noteWaiting(*top, pod);
    }
    for (const Family *family : m_owned) {
        if (family->parent && family->job().gpus)
            family->parent->gpusOfChildren = family->parent->gpusOfChildren.value_or(0) + *family->job().gpus;
    }
}

} // namespace batchscope
