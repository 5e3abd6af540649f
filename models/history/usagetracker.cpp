#include "models/history/usagetracker.h"

#include "models/admission/quotas.h"
#include "models/cluster/accelerators.h"
#include "models/cluster/requests.h"
#include "models/jobs/families.h"
#include "models/support/prefetch.h"

#include <algorithm>
#include <deque>

namespace batchscope {

namespace {

JobRun runOf(const JobRecord &job, bool gone)
{
    const bool finished = isFinished(job.ownState);
    return {job.uid,
            job.framework->resourceName(),
            job.namespaceName,
            job.name,
            job.ownQueue,
            job.labels,
            job.role,
            job.created,
            job.started,
            finished ? job.stateSince : std::nullopt,
            job.ownState == JobState::Failed,
            finished || gone};
}

/// Builds a row for each top-level job that something happened to.
class RunBuilder
{
public:
    explicit RunBuilder(const Snapshot &snapshot) : m_families(snapshot), m_quotas(snapshot) {}

    /// Returns the UID of the job that the object belongs to, if any.
    Uid note(const Uid &object, std::optional<Timestamp> podStarted = {})
    {
        return note(m_families.topOf(object), podStarted);
    }
    Uid note(const PodRecord &pod) { return note(m_families.topOf(pod), pod.started); }

    void noteEveryJob()
    {
        for (const Family &family :
             fetchingAhead(m_families.all(), [](const Family &one) { return one.record.get(); }))
            note(family.top, {});
    }

    void noteGone(const JobRecord &job) { m_gone.insert(job.uid, runOf(job, true)); }
    bool isGone(const Uid &job) const { return m_gone.contains(job); }

    /// A job that went and came back is written last as it is now.
    std::vector<JobRun> takeRuns()
    {
        std::vector<JobRun> runs;
        runs.reserve(size_t(m_gone.size()) + m_present.size());
        std::ranges::move(m_gone, std::back_inserter(runs));
        std::ranges::move(m_present, std::back_inserter(runs));
        return runs;
    }

private:
    Uid note(const Family *family, std::optional<Timestamp> podStarted)
    {
        if (!family || !family->isJob())
            return {};
        const JobRecord &job = family->job();
        JobRun *&run = m_runOf[family];
        if (!run) {
            run = &m_present.emplace_back(runOf(job, false));
            run->role = family->role();
            if (family->workload)
                run->queue = m_quotas.clusterQueueOf(*family->workload);
            else if (family->podGroup)
                run->queue = family->podGroup->queue;
        }
        if (podStarted && job.framework->started.isEmpty())
            run->started = std::min(run->started.value_or(*podStarted), *podStarted);
        return job.uid;
    }

    Families m_families;
    Quotas m_quotas;
    std::deque<JobRun> m_present;
    QHash<const Family *, JobRun *> m_runOf;
    QHash<Uid, JobRun> m_gone;
};

} // namespace

void UsageTracker::addHold(UsageRows &rows, const PodRecord &pod, const Uid &job, bool gone) const
{
    const double gpus =
        pod.devices && pod.started ? wholeGpusOf(pod, m_snapshot.nodes.totals().byName.value(pod.node)) : 0;
    if (gpus > 0 && !pod.node.isEmpty())
        rows.holds.push_back({pod.uid, job, pod.namespaceName, pod.devices->podLabels, gpus, *pod.started,
                              pod.ended, gone || pod.phase == PodPhase::Ended});
}

void UsageTracker::addSpans(UsageRows &rows, Timestamp now)
{
    const auto isWhole = [this](const QString &source) {
        return m_snapshot.source(source).coverageOf({}) == Coverage::All;
    };
    const bool seesAll =
        std::ranges::all_of(m_snapshot.catalogue->frameworks(), isWhole, &Framework::resourceName);
    std::map<QString, double> values{{RecordedSpan::objects, seesAll}};
    if (const Source &gpus = m_snapshot.source(sources::gpus); gpus.isCurrent())
        values.emplace(RecordedSpan::gpuUse, gpus.state == SourceState::Ok);
    for (const auto *queues : {&m_snapshot.clusterQueues, &m_snapshot.volcanoQueues}) {
        for (const auto &queue : queues->records()) {
            for (const Quota &quota : queue->quotas) {
                if (quota.nominal && isGpuResource(quota.resource.toStdString()))
                    values[RecordedSpan::quota + queue->name] += quota.nominal->roundedToUnits();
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

UsageRows UsageTracker::take(const Changes &changes, Timestamp now)
{
    // A pod's share of a GPU depends on its node.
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
    addSpans(rows, now);
    for (const auto &[pod, stretch] : m_snapshot.trends.idlePods.asKeyValueRange()) {
        if (stretch.span.to > stretch.span.from)
            rows.idle.push_back({pod, stretch, m_idlePercent});
    }
    if (rows.isFullListing || !changes.jobs.empty() || !changes.pods.empty() || !changes.workloads.empty())
        addRunsAndHolds(rows, changes);
    return rows;
}

void UsageTracker::addRunsAndHolds(UsageRows &rows, const Changes &changes) const
{
    RunBuilder builder(m_snapshot);
    for (const auto &[before, job, gone] : changes.jobs) {
        if (!gone && !rows.isFullListing)
            builder.note(job->uid);
        if (gone && !job->owner.framework && (!job->framework->onlyWhenManaged || !job->kueueQueue.isEmpty()))
            builder.noteGone(*job);
    }
    for (const auto &change : changes.workloads)
        builder.note(change.after->owners.value(0));
    for (const auto &[before, pod, gone] : changes.pods) {
        const bool isNews = gone || !before || before->started != pod->started || before->phase != pod->phase;
        if (!isNews || (rows.isFullListing && !gone))
            continue;
        const Uid &owner = pod->lineage.owner.uid;
        const Uid job = builder.note(gone ? owner : pod->uid, pod->started);
        addHold(rows, *pod, job.isEmpty() && builder.isGone(owner) ? owner : job, gone);
    }
    if (rows.isFullListing) {
        builder.noteEveryJob();
        std::vector<const PodRecord *> pods;
        pods.reserve(size_t(m_snapshot.pods.records().size()));
        for (const auto &pod : m_snapshot.pods.records())
            pods.push_back(pod.get());
        for (const PodRecord *pod : fetchingAhead(pods, std::identity()))
            addHold(rows, *pod, builder.note(*pod), false);
    }
    rows.jobs = builder.takeRuns();
}

} // namespace batchscope
