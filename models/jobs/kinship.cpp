#include "models/jobs/kinship.h"

#include "models/jobs/jobsizes.h"
#include "models/support/prefetch.h"

namespace batchscope {

namespace {

enum class Through { Label, PodGroup, Gang, Claim, SharedDevice };

size_t tieBy(Through through, const QString &namespaceName, QStringView name)
{
    return qHashMulti(size_t(through), namespaceName, name);
}

} // namespace

class Kinship::Search
{
public:
    explicit Search(const Kinship &kinship) : m_kinship(kinship), m_snapshot(*kinship.m_snapshot) {}

    JobObjects from(const std::vector<Object> &objects)
    {
        for (const Object &object : objects) {
            std::visit(
                [this](const auto *record) {
                    findByUid(record->uid);
                    followTiesOf(*record);
                },
                object);
        }
        while (!m_unvisited.empty()) {
            const Object object = m_unvisited.back();
            m_unvisited.pop_back();
            std::visit([this](const auto *record) { followTiesOf(*record); }, object);
        }
        return std::move(m_found);
    }

private:
    void keep(const JobRecord *job)
    {
        m_found.jobs.push_back(m_snapshot.jobs[job->framework->index].records().value(job->uid));
    }
    void keep(const PodRecord *pod)
    {
        // Leave out a departed pod. It still ties other objects together, but Families finds it by itself.
        if (!pod->trouble || m_snapshot.pods.records().value(pod->uid).get() == pod)
            m_found.pods.push_back(pod);
    }
    void keep(const QueueEntry *entry) { m_found.entries.push_back(entry); }
    static void keep(const ClaimRecord * /*claim*/) {}

    template <typename Record>
    void find(const Record *record)
    {
        if (m_seen.contains(record))
            return;
        m_seen.insert(record);
        keep(record);
        m_unvisited.emplace_back(record);
    }

    template <typename Table>
    void findIn(const Table &table, const Uid &uid)
    {
        if (const auto found = table.records().constFind(uid); found != table.records().cend())
            find(found->get());
    }

    void findByUid(const Uid &uid)
    {
        for (const JobTable &table : m_snapshot.jobs)
            findIn(table, uid);
        findIn(m_snapshot.pods, uid);
    }

    void follow(Tie tie)
    {
        const auto tied = m_kinship.m_byTie.constFind(tie);
        if (tied == m_kinship.m_byTie.cend() || m_followed.contains(tie))
            return;
        m_followed.insert(tie);
        for (const Object &object : *tied)
            std::visit([this](const auto *record) { find(record); }, object);
    }

    template <typename Record>
    void followTiesOf(const Record &record)
    {
        const Ties ties = m_kinship.tiesOf(record);
        follow(qHash(record.uid));
        // Pods whose owner is no job, such as those of a DaemonSet, are not kin to each other.
        for (const Uid *owner : ties.owners)
            findByUid(*owner);
        for (const Tie tie : ties.shared)
            follow(tie);
    }

    const Kinship &m_kinship;
    const Snapshot &m_snapshot;
    QSet<const void *> m_seen;
    QSet<Tie> m_followed;
    std::vector<Object> m_unvisited;
    JobObjects m_found;
};

void Kinship::addClaimTies(Ties &ties, const Identity &object, const Demand &demand)
{
    for (const PodSet &set : demand) {
        for (const ClaimUse &use : set.wishes ? set.wishes->claims : std::span<const ClaimUse>()) {
            if (!use.claim.isEmpty())
                ties.shared.append(tieBy(Through::Claim, object.namespaceName, use.claim));
        }
    }
}

Kinship::Ties Kinship::tiesOf(const JobRecord &job) const
{
    Ties ties;
    if (!job.owner.uid.isEmpty())
        ties.owners.append(&job.owner.uid);
    if (!job.framework->podLabel.empty() && !job.podLabelValue.isEmpty())
        ties.shared.append(tieBy(Through::Label, job.namespaceName, job.podLabelValue));
    addClaimTies(ties, job, job.size->demand);
    if (job.runtimeUse)
        addClaimTies(ties, job, sizeByRuntime(job, *m_snapshot).value_or(JobSize()).demand);
    return ties;
}

Kinship::Ties Kinship::tiesOf(const PodRecord &pod)
{
    Ties ties;
    const auto add = [&](Through through, QStringView name) {
        if (!name.isEmpty())
            ties.shared.append(tieBy(through, pod.namespaceName, name));
    };
    if (!pod.lineage->owner.uid.isEmpty())
        ties.owners.append(&pod.lineage->owner.uid);
    for (const QString &label : pod.lineage->jobLabels)
        add(Through::Label, QStringView(label).sliced(label.indexOf(u'=') + 1));
    if (pod.rare->queueing)
        add(Through::PodGroup, pod.rare->queueing->group);
    if (pod.rare->gang)
        add(Through::Gang, gangKeyOf(pod).second);
    if (const PodShares *shares = pod.shares()) {
        add(Through::Claim, shares->extendedClaim);
        for (const ClaimUse &use : shares->claims)
            add(Through::Claim, use.claim);
    }
    return ties;
}

Kinship::Ties Kinship::tiesOf(const QueueEntry &entry)
{
    Ties ties;
    for (const Uid &owner : entry.owners)
        ties.owners.append(&owner);
    if (entry.scheduler.gate == Gate::Pods)
        ties.shared.append(tieBy(Through::Gang, entry.namespaceName, entry.name));
    addClaimTies(ties, entry, entry.size->demand);
    return ties;
}

Kinship::Ties Kinship::tiesOf(const ClaimRecord &claim) const
{
    Ties ties{.shared = {tieBy(Through::Claim, claim.namespaceName, claim.name)}};
    for (const AllocatedDevice &allocated : claim.devices) {
        const Device *device = m_snapshot->dra.slices.totals().find(allocated.pool, allocated.name);
        if (device && device->traits->allowsSeveralClaims)
            ties.shared.append(tieBy(Through::SharedDevice, allocated.pool, allocated.name));
    }
    return ties;
}

template <typename Record>
void Kinship::count(const Record *record, int sign)
{
    if (!record)
        return;
    auto [owners, ties] = tiesOf(*record);
    // Do not index a claim without shareable devices. Its only kin are the pods that name it.
    if (std::is_same_v<Record, ClaimRecord> && ties.size() == 1)
        return;
    for (const Uid *owner : owners)
        ties.append(qHash(*owner));
    for (const Tie tie : ties) {
        std::vector<Object> &tied = m_byTie[tie];
        if (sign > 0)
            tied.emplace_back(record);
        else if (std::erase(tied, Object(record)); tied.empty())
            m_byTie.remove(tie);
    }
}

Kinship::Kinship(const Snapshot &snapshot) : m_snapshot(&snapshot)
{
    const JobObjects objects = JobObjects::allIn(snapshot);
    for (const auto &pod : snapshot.pods.totals().departed)
        count(pod.get(), +1);
    for (const auto &claim : snapshot.dra.claims.records())
        count(claim.get(), +1);
    for (const auto &job : fetchingAhead(objects.jobs, std::identity()))
        count(job.get(), +1);
    for (const PodRecord *pod : fetchingAhead(objects.pods, std::identity()))
        count(pod, +1);
    for (const QueueEntry *entry : fetchingAhead(objects.entries, std::identity()))
        count(entry, +1);
}

void Kinship::note(const Touches &touches)
{
    const auto countSwaps = [this](const auto &swaps) {
        for (const auto &[before, after] : swaps) {
            count(before.get(), -1);
            count(after.get(), +1);
        }
    };
    countSwaps(touches.jobs);
    countSwaps(touches.pods);
    countSwaps(touches.entries);
    countSwaps(touches.claims);
}

void Kinship::noteDeparted(const PodRecord &pod, int sign)
{
    count(&pod, sign);
}

JobObjects Kinship::around(const std::vector<Object> &objects) const
{
    return Search(*this).from(objects);
}

} // namespace batchscope
