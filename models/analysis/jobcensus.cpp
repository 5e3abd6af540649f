#include "models/analysis/jobcensus.h"

namespace batchscope {

namespace {

JobRowPtr ifTroubled(const JobRowPtr &row)
{
    return row && (row->state == JobState::Failed || !row->findings.empty()) ? row : nullptr;
}

/// Both pointers are null if there is no job, or if it has no forecast.
ForecastWait waitOf(const JobRow *job)
{
    return job && job->waiting && job->waiting->forecast ? ForecastWait{job->record, job->waiting->forecast}
                                                         : ForecastWait();
}

qint64 bypassesOf(const JobRow &job)
{
    return std::ranges::count(job.findings, FindingKind::BypassesQueue, &Finding::kind);
}

/// Whether the two rows add the same to every sum. Most rows are replaced only for a new position in their
/// queue, which no sum depends on.
bool countAlike(const JobRow &one, const JobRow &other)
{
    const auto figuresOf = [](const JobRow &job) {
        return std::tuple_cat(std::tie(job.record, job.state, job.queue, job.admittingQueue, job.scheduler,
                                       job.owner, job.team, job.gpusAsked, job.gpusHeld, job.gpusOfOthers,
                                       job.managed),
                              std::tuple(job.reason(), bypassesOf(job)));
    };
    return figuresOf(one) == figuresOf(other);
}

} // namespace

void JobCensus::Sum::add(std::optional<qint64> amount, int sign)
{
    known += __int128_t(amount.value_or(0)) * sign;
    unknowns += amount ? 0 : sign;
}

std::optional<qint64> JobCensus::Sum::total() const
{
    return unknowns == 0 && known == qint64(known) ? std::optional(qint64(known)) : std::nullopt;
}

void JobCensus::replace(const JobRowPtr &old, const JobRowPtr &row)
{
    m_rows.replace(old.get(), row);
    m_troubled.replace(ifTroubled(old).get(), ifTroubled(row));
    replaceForecast(old.get(), row.get());
    if (old && row && countAlike(*old, *row))
        return;
    for (const auto &[job, sign] : {std::pair(old.get(), -1), {row.get(), +1}}) {
        if (job) {
            countInGroup(*job, sign);
            countByAge(*job, sign);
        }
    }
}

void JobCensus::countInGroup(const JobRow &job, int sign)
{
    const JobRecord &record = *job.record;
    const GroupKey key{record.framework, record.namespaceName, job.queue,    job.admittingQueue,
                       record.runtime,   job.scheduler.name,   job.reason(), job.owner,
                       job.team};
    auto &[sums, gpusHeld, managed] = m_groups[key];
    if (!sums.framework)
        sums = {.framework = record.framework,
                .namespaceName = record.namespaceName,
                .queue = job.shownQueue(),
                .runtime = record.runtime,
                .scheduler = job.scheduler,
                .reason = job.reason(),
                .owner = job.owner,
                .team = job.team};
    sums.jobs[job.state] += sign;
    if (!isFinished(job.state) && (job.state != JobState::Suspended || job.waiting)) {
        sums.gpusAsked[job.state] += sign * job.gpusAsked.value_or(0);
        sums.ofUnknownSize += job.gpusAsked ? 0 : sign;
    }
    gpusHeld.add(job.gpusHeld ? std::optional(*job.gpusHeld - job.gpusOfOthers) : std::nullopt, sign);
    managed.add(job.managed, sign);
    sums.bypassing += sign * bypassesOf(job);
    if (sums.jobs.total() == 0)
        m_groups.remove(key);
}

void JobCensus::countByAge(const JobRow &job, int sign)
{
    const std::optional<Timestamp> &created = job.record->created;
    if (!created || (job.state != JobState::Pending && job.state != JobState::Queued))
        return;
    ByAge &jobs = job.state == JobState::Pending ? m_pending : m_queued;
    const std::pair key(*created, job.record->uid);
    if (sign > 0)
        jobs.emplace(key, job.record);
    else
        jobs.erase(jobs.find(key));
}

void JobCensus::replaceForecast(const JobRow *old, const JobRow *row)
{
    const auto keyOf = [](const ForecastWait &wait) {
        const Forecast &forecast = *wait.forecast;
        return std::pair(forecast.likely.value_or(forecast.earliest.value_or(Timestamp())), wait.job->uid);
    };
    const ForecastWait before = waitOf(old);
    const ForecastWait after = waitOf(row);
    if (before.job == after.job && before.forecast == after.forecast)
        return;
    if (before.forecast)
        m_byExpectedStart.erase(keyOf(before));
    if (after.forecast)
        m_byExpectedStart.emplace(keyOf(after), after);
}

LongWaits JobCensus::longWaitsAmong(const ByAge &jobs, Timestamp now)
{
    const qint64 young = std::distance(jobs.lower_bound({now - LongWaits::atLeast + 1ms, {}}), jobs.end());
    const qint64 count = std::ssize(jobs) - young;
    return {count, count > 0 ? jobs.begin()->second : nullptr};
}

QMap<QString, qint64> JobCensus::waitingJobs() const
{
    QMap<QString, qint64> waiting;
    for (const Group &group : m_groups)
        waiting[group.sums.namespaceName] += group.sums.reason ? group.sums.jobs.total() : 0;
    return waiting;
}

void JobCensus::fill(Analysis &analysis) const
{
    std::vector<JobGroup> groups;
    groups.reserve(size_t(m_groups.size()));
    for (const auto &[sums, gpusHeld, managed] : m_groups) {
        JobGroup &group = groups.emplace_back(sums);
        group.gpusHeld = gpusHeld.total();
        group.managed = managed.total();
        analysis.jobTotals += group.jobs;
    }
    analysis.jobGroups = std::move(groups);
    analysis.jobs.rows = m_rows.rows();
    analysis.troubledJobs = m_troubled.rows();
    analysis.longPending = longWaitsAmong(m_pending, analysis.at);
    analysis.longQueued = longWaitsAmong(m_queued, analysis.at);
    for (auto last = m_byExpectedStart.rbegin();
         last != m_byExpectedStart.rend() && analysis.longestWaits.size() < ForecastWait::listed; ++last)
        analysis.longestWaits.push_back(last->second);
    analysis.recentFailures =
        std::ranges::count_if(analysis.troubledJobs, [now = analysis.at](const JobRow &job) {
            return job.state == JobState::Failed && job.hasEndedSince(now - recentTime);
        });
}

JobRowPtr FilteredJobs::ifShown(const JobRowPtr &row) const
{
    return row && m_namespaces.contains(row->record->namespaceName) ? row : nullptr;
}

void FilteredJobs::setFilter(const QStringList &namespaces)
{
    if (std::exchange(m_namespaces, namespaces) == namespaces)
        return;
    m_shown = {};
    const JobRows all = namespaces.isEmpty() ? JobRows() : m_all.rows();
    for (size_t i = 0; i < all.size(); ++i)
        m_shown.replace(nullptr, ifShown(all.pointerAt(i)));
}

void FilteredJobs::replace(const JobRowPtr &old, const JobRowPtr &row)
{
    m_all.replace(old, row);
    if (!m_namespaces.isEmpty())
        m_shown.replace(ifShown(old), ifShown(row));
}

void FilteredJobs::fill(Analysis &analysis) const
{
    const bool isFiltered = !analysis.settings.namespaces.isEmpty();
    (isFiltered ? m_shown : m_all).fill(analysis);
    analysis.queueMembers.jobs = isFiltered ? m_all.rows() : analysis.jobs.rows;
    analysis.waitingJobs = m_all.waitingJobs();
    analysis.namespaces = analysis.waitingJobs.keys();
}

} // namespace batchscope
