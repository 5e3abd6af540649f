#include "models/history/usagetracker.h"

#include "models/admission/gpuquotas.h"
#include "models/admission/queues.h"
#include "models/devices/holdings.h"
#include "models/history/gpusplit.h"

#include <algorithm>
#include <deque>

namespace batchscope {

namespace {

JobRun runOf(const JobRecord &job, bool gone)
{
    const bool finished = isFinished(job.ownState);
    return {job.uid,
            job.framework->resourceName,
            job.namespaceName,
            job.name,
            job.ownQueue,
            job.labels,
            job.role,
            job.created,
            std::nullopt,
            finished ? job.stateSince : std::nullopt,
            job.ownState == JobState::Failed,
            finished || gone};
}

/// Builds a row for each job that something happened to.
class RunBuilder
{
public:
    RunBuilder(const Snapshot &snapshot, const Changes &changes, bool isFullListing) : m_queues(snapshot)
    {
        if (isFullListing)
            m_runs.reserve(changes.index->jobs().size());
        for (const Change<JobRecord> &change : changes.jobs) {
            if (change.before)
                m_knownBefore.insert(change.after->uid);
        }
    }

    /// Adds or updates the job's run. Returns the job, or null for a job that history leaves out.
    const Job *note(const Job *job, std::optional<Timestamp> podStarted = {}, const QString &podOwner = {})
    {
        // A child can arrive before its parent, or be deleted after it, and must not count as a job of its
        // own meanwhile.
        if (!job || job->lacksOwner)
            return nullptr;
        const JobRecord &record = *job->record;
        // Leave the stored run of such a group alone. A finished group that has lost some of its pods no
        // longer shows how it ended.
        if (record.framework->isMadeOfPods() && !job->hasLivePod && !job->isDeleted &&
            !isFinished(record.ownState))
            return job;
        const auto known = m_runOf.constFind(job);
        JobRun *run = known == m_runOf.cend() ? nullptr : &m_runs[*known];
        if (!run) {
            m_runOf.insert(job, m_runs.size());
            run = &m_runs.emplace_back(runOf(record, job->isDeleted));
            run->role = job->role();
            run->owner = job->owner();
            run->succeeded = record.ownState == JobState::Succeeded;
            run->stampedStart = job->startWithoutPods(m_knownBefore.contains(record.uid));
            if (job->isInQueue()) {
                run->queue = m_queues.queueOf(*job->entries.front());
                if (!run->queue.isEmpty())
                    run->scheduler = job->entries.front()->scheduler.name;
            }
        }
        // Take the owner from the pod too, since the index no longer lists a pod that was just deleted under
        // its job.
        if (!podOwner.isEmpty() && run->owner == QString())
            run->owner = podOwner;
        if (podStarted)
            run->started = std::min(run->started.value_or(*podStarted), *podStarted);
        return job;
    }

    std::vector<JobRun> takeRuns() { return std::move(m_runs); }

private:
    Queues m_queues;
    QSet<Uid> m_knownBefore;
    std::vector<JobRun> m_runs;
    QHash<const Job *, size_t> m_runOf;
};

bool hasLabels(const NodeRecord &node, const QMap<QString, QString> &labels)
{
    return std::all_of(labels.keyValueBegin(), labels.keyValueEnd(), [&](const auto &label) {
        return node.labels.contains(label.first) && node.labels[label.first] == label.second;
    });
}

bool areAllHeldGpusRead(const Snapshot &snapshot)
{
    const QHash<QString, NodeSum> &nodes = snapshot.pods.totals().byNode;
    return std::all_of(nodes.keyValueBegin(), nodes.keyValueEnd(), [&](const auto &node) {
        // An exporter can answer, and have no valid reading.
        const std::shared_ptr<const NodeGpus> gpus = snapshot.gpuReadings.value(node.first);
        return node.second.holders == 0 || (gpus && gpus->utilization());
    });
}

/// The flavor whose quota pays for the pod's accelerators. Empty unless exactly one can be meant.
QString flavorOf(const PodRecord &pod, const NodeRecord *node, const QueueEntry &entry,
                 const SchedulerState &scheduler)
{
    QStringList flavors;
    for (const auto &[flavor, reserved] : entry.reserved.asKeyValueRange()) {
        const auto isPaidFor = [&reserved = reserved](const ResourceList::Entry &held) {
            return held.name.isDevice() && held.amount > Quantity() && reserved[held.name] > Quantity();
        };
        const auto isChargedForClaims = [&reserved = reserved](const QuotaRules::DeviceCharge &charge) {
            return reserved[ResourceName(charge.resource)] > Quantity();
        };
        const bool paysForClaims =
            pod.shares() && scheduler.quotaRules &&
            std::ranges::any_of(scheduler.quotaRules->deviceCharges, isChargedForClaims);
        if (paysForClaims || std::ranges::any_of(pod.requests, isPaidFor))
            flavors.append(flavor);
    }
    // Each of a job's pod sets may have a flavor of its own, and the node's labels tell them apart.
    for (const auto &flavor : scheduler.flavors.records()) {
        if (node && !hasLabels(*node, flavor->placement.selector))
            flavors.removeOne(flavor->name);
    }
    return flavors.size() == 1 ? flavors.first() : QString();
}

} // namespace

void UsageTracker::addHold(UsageRows &rows, const PodRecord &pod, const Job *job, bool gone) const
{
    if (!pod.devices || !pod.started || pod.node.isEmpty())
        return;
    const NodeRecord *node = m_snapshot.nodes.totals().byName.value(pod.node);
    // If the pod's claims cannot be read, count the GPUs that it holds outside them.
    const std::optional<double> cards = cardsOf(pod, m_snapshot);
    const double gpus = cards ? *cards : cardsOutsideClaims(pod, m_snapshot).value_or(0);
    // A pod that has ended may have lost its claim, and the hold that was begun for it must still end.
    const bool isOver = gone || pod.phase == PodPhase::Ended;
    if (gpus <= 0 && !isOver)
        return;
    GpuHold hold{.pod = pod.uid,
                 .job = job ? job->record->uid : Uid(),
                 .namespaceName = pod.namespaceName,
                 .labels = pod.devices->podLabels,
                 .gpus = gpus,
                 .start = *pod.started,
                 .end = pod.ended,
                 .isOver = isOver};

    hold.node = pod.node;
    hold.owner = pod.lineage->submitter;
    hold.gpuModel = gpuModelOf(pod, m_snapshot);
    if (const QueueEntry *entry = job ? job->entryAt(Gate::Job) : nullptr)
        hold.flavor = flavorOf(pod, node, *entry, m_snapshot.manager());
    rows.holds.push_back(std::move(hold));
}

void UsageTracker::addHoldsOfAdmitted(UsageRows &rows, const Changes &changes) const
{
    const JobIndex &index = *changes.index;
    QSet<const Job *> admitted;
    for (const auto &[before, entry, gone] : changes.entries) {
        const bool isNews = !gone && !entry->reserved.isEmpty() && (!before || before->reserved.isEmpty());
        const Job *job = isNews ? index.ownerOf(entry->owners.value(0)) : nullptr;
        if (job && !job->lacksOwner)
            admitted.insert(job);
    }
    for (const Job *job : std::as_const(admitted)) {
        for (const PodRecord *pod : job->pods)
            addHold(rows, *pod, job, false);
    }
}

void UsageTracker::addSpans(UsageRows &rows, const Analysis *analysis)
{
    const Timestamp now = rows.seenAt;
    const auto isWhole = [this](const QString &source) {
        return m_snapshot.source(source).coverageOf({}) == Coverage::All;
    };
    const auto isCounted = [this](const PodRecord *pod) { return cardsOf(*pod, m_snapshot).has_value(); };
    const bool seesAll =
        std::ranges::all_of(m_snapshot.catalogue->frameworks(), isWhole, &Framework::resourceName) &&
        std::ranges::all_of(m_snapshot.pods.totals().sharers, isCounted);
    std::map<QString, double> values{{RecordedSpan::objects, seesAll}, {RecordedSpan::detail, 1}};
    for (const NodeRow &node : analysis ? analysis->nodes.rows : SharedRows<NodeRow>()) {
        if (node.health.state == Health::Faulty)
            values.emplace(RecordedSpan::faulty + node.name + u' ' + keyOf(node.health.problems.front().kind),
                           node.cards.whole.value_or(0));
    }
    if (const Source &gpus = m_snapshot.source(sources::gpus); gpus.isCurrent())
        values.emplace(RecordedSpan::gpuUse, gpus.state == SourceState::Ok && areAllHeldGpusRead(m_snapshot));
    for (const SchedulerState &scheduler : m_snapshot.schedulers) {
        const GpuQuotas gpuQuotas(scheduler, m_snapshot);
        for (const auto &queue : scheduler.queues.records()) {
            const QString what = RecordedSpan::quota + queue->name + u' ' + scheduler.info.id.name;
            for (const Quota &quota : queue->quotas) {
                if (quota.nominal && gpuQuotas.counts(quota.resource))
                    values[what] += quota.nominal->roundedToMillis();
            }
        }
    }

    const std::map<QString, RecordedSpan> before = std::exchange(m_spans, {});
    for (const auto &[what, value] : values) {
        const auto last = before.find(what);
        const Timestamp from = last == before.end()          ? now
                               : last->second.value == value ? last->second.span.from
                                                             : last->second.span.to;
        rows.spans.push_back(m_spans[what] = {what, value, {from, now}});
    }
}

UsageRows UsageTracker::take(const Changes &changes, Timestamp now, const Analysis *analysis)
{
    // Record nothing unless the pods are current and the nodes have loaded. A pod's share of a GPU depends on
    // its node.
    if (!m_snapshot.source(sources::pods).isCurrent() ||
        m_snapshot.source(sources::nodes).state == SourceState::Loading) {
        interrupt();
        return {};
    }
    const Timestamp last = m_spans.empty() ? now : m_spans.at(RecordedSpan::objects).span.to;
    UsageRows rows{.clusterId = m_snapshot.clusterId,
                   .isFullListing = m_spans.empty(),
                   .seenAt = now,
                   .undated = last + (now - last) / 2};
    addSpans(rows, analysis);
    if (const auto splits = analysis ? splitGpus(m_snapshot, *analysis) : std::nullopt)
        rows.capacity = m_capacity.take(*splits, {last, now});
    for (const auto &[pod, stretch] : m_snapshot.trends.idlePods.asKeyValueRange()) {
        if (stretch.span.to > stretch.span.from)
            rows.idle.push_back({pod, stretch, m_snapshot.idlePercent});
    }
    addAccruals(rows);
    if (rows.isFullListing || !changes.isEmpty())
        addRunsAndHolds(rows, changes);

    return rows;
}

void UsageTracker::addAccruals(UsageRows &rows)
{
    // Write a part that has not changed every few minutes all the same, to limit what a crash could lose.
    constexpr Duration longestUnwritten = 5min;
    const Timestamp now = rows.seenAt;
    QHash<Uid, Rate> before = std::exchange(m_rates, {});
    if (rows.isFullListing)
        before.clear();
    for (const QList<const PodRecord *> &pods : m_snapshot.pods.totals().bySharedClaim) {
        for (const PodRecord *pod : pods) {
            const double gpus =
                pod->isResident() && !m_rates.contains(pod->uid) ? cardsOf(*pod, m_snapshot).value_or(0) : 0;
            if (gpus <= 0)
                continue;
            // Charge a time that was not recorded at the pod's present part of the claim.
            const Rate last = before.contains(pod->uid) ? before.take(pod->uid) : Rate{gpus};
            const bool isDue = !last.since || last.gpus != gpus || now - *last.since >= longestUnwritten;
            if (isDue)
                rows.accruals.push_back({pod->uid, last.gpus, last.since, now});
            m_rates.insert(pod->uid, isDue ? Rate{gpus, now} : last);
        }
    }
    for (const auto &[pod, last] : before.asKeyValueRange())
        rows.accruals.push_back({pod, last.gpus, last.since, rows.undated});
}

void UsageTracker::addRunsAndHolds(UsageRows &rows, const Changes &changes) const
{
    const JobIndex &index = *changes.index;
    RunBuilder builder(m_snapshot, changes, rows.isFullListing);
    if (!rows.isFullListing) {
        for (const Change<JobRecord> &change : changes.jobs)
            builder.note(index.ownerOf(change.after->uid));
        for (const Change<QueueEntry> &change : changes.entries)
            builder.note(index.ownerOf(change.after->owners.value(0)));
        addHoldsOfAdmitted(rows, changes);
    }
    for (const auto &[before, pod, gone] : changes.pods) {
        const bool isNews = gone || !before || before->started != pod->started || before->phase != pod->phase;
        if (!isNews || (rows.isFullListing && !gone))
            continue;
        const Job *job = index.ownerOf(*pod);
        addHold(rows, *pod, builder.note(job, pod->started, pod->lineage->submitter), gone);
    }
    if (rows.isFullListing) {
        for (const Job *job : index.jobs()) {
            const Job *noted = builder.note(job);
            for (const PodRecord *pod : job->pods) {
                builder.note(job, pod->started);
                addHold(rows, *pod, noted, false);
            }
        }
        for (const auto &pod : m_snapshot.pods.records()) {
            if (pod->devices && !index.ownerOf(*pod))
                addHold(rows, *pod, nullptr, false);
        }
    }
    rows.jobs = builder.takeRuns();
}

} // namespace batchscope
