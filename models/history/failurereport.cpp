#include "models/history/failurereport.h"

#include "models/history/timeset.h"
#include "models/history/usageledger.h"
#include "models/support/format.h"

#include <map>

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

struct JobPast {
    std::vector<FailurePtr> attempts;
    std::vector<const GpuHold *> holds;

    /// Adds a failure that the present objects show. It replaces history's record of the same attempt, unless
    /// only that record names a pod.
    void addPresent(const FailurePtr &failure)
    {
        const auto same = std::ranges::find_if(attempts | std::views::reverse, [&](const FailurePtr &one) {
            return one->isSameAttemptAs(*failure);
        });
        if (same == attempts.rend())
            attempts.push_back(failure);
        else if (failure->supersedes(**same))
            *same = failure;
    }

    std::optional<double> heldWithin(TimeRange span) const
    {
        double hours = 0;
        for (const GpuHold *hold : holds)
            hours += hold->gpus * hoursIn({hold->start, hold->end.value_or(span.to)}, span);
        return holds.empty() ? std::nullopt : std::optional(hours);
    }
};

void addRowsOf(JobPast &job, Timestamp from, std::vector<FailedJob> &rows)
{
    std::ranges::sort(job.attempts, {}, &Failure::time);
    QHash<QByteArray, size_t> rowByKey;
    Timestamp countedUntil;
    double countedSince = 0;
    for (const FailurePtr &failure : job.attempts) {
        // An attempt that stopped the whole job also lost the work of the pods that did not fail themselves.
        std::optional<double> lost = failure->gpuHours;
        if (const std::optional<double> held =
                failure->stoppedAllPods ? job.heldWithin({countedUntil, failure->attempt.to}) : std::nullopt)
            lost = std::max(lost.value_or(0), *held - countedSince);
        countedSince = failure->stoppedAllPods ? 0 : countedSince + lost.value_or(0);
        countedUntil = failure->stoppedAllPods ? failure->attempt.to : countedUntil;

        if (failure->time() < from)
            continue;

        const QByteArray key = FailedJob{failure}.key();
        if (!rowByKey.contains(key)) {
            rowByKey.insert(key, rows.size());
            rows.emplace_back();
        }
        FailedJob &row = rows[rowByKey[key]];
        row.failure = failure;
        ++row.attempts;
        if (lost)
            row.lostGpuHours = row.lostGpuHours.value_or(0) + *lost;
    }
}

std::vector<FailureGroup> groupsOf(const std::vector<FailedJob> &rows, FailureGrouping by)
{
    std::map<QString, std::pair<FailureGroup, QSet<Uid>>> byName;
    for (const FailedJob &row : rows) {
        const QString name = row.nameIn(by);
        if (name.isEmpty())
            continue;
        auto &[group, counted] = byName[name];
        const auto blame = size_t(row.failure->blame);
        if (counted.isEmpty())
            group = {name, row.filterWordIn(by)};
        group.jobs.at(blame) += counted.contains(row.failure->job) ? 0 : 1;
        group.lostGpuHours.at(blame) += row.lostGpuHours.value_or(0);
        group.lacksHours |= !row.lostGpuHours;
        counted.insert(row.failure->job);
    }
    std::vector<FailureGroup> groups;
    groups.reserve(byName.size());
    for (const auto &[name, entry] : byName)
        groups.push_back(entry.first);
    return groups;
}

QString describeTotalOf(const std::vector<FailedJob> &rows)
{
    if (rows.empty())
        return {};
    QSet<Uid> jobs;
    std::optional<double> hours;
    bool lacksHours = false;
    for (const FailedJob &row : rows) {
        jobs.insert(row.failure->job);
        lacksHours |= !row.lostGpuHours;
        if (row.lostGpuHours)
            hours = hours.value_or(0) + *row.lostGpuHours;
    }
    QString count = countOf(jobs.size(), "job had a failure", "jobs had a failure");
    if (!hours || (lacksHours && *hours == 0))
        return count;
    return (lacksHours ? tr("%1 · at least %2 GPU-hours lost") : tr("%1 · %2 GPU-hours lost"))
        .arg(count, formatHours(hours));
}

} // namespace

const QStringList &failureGroupingKeys()
{
    static const QStringList keys{u"cause"_s, u"blame"_s,     u"team"_s, u"framework"_s,
                                  u"node"_s,  u"preemptor"_s, u"owner"_s};
    return keys;
}

QByteArray FailedJob::key() const
{
    return failure->job +
           QStringList{{}, keyOf(failure->cause), keyOf(failure->blame), failure->node, failure->preemptor}
               .join(u' ')
               .toUtf8();
}

QString FailedJob::nameIn(FailureGrouping by) const
{
    switch (by) {
    case FailureGrouping::Cause:
        return labelOf(failure->cause);
    case FailureGrouping::Blame:
        return labelOf(failure->blame);
    case FailureGrouping::Team:
        return team.isEmpty() ? tr("No team") : team;
    case FailureGrouping::Owner:
        return owner.isEmpty() ? tr("No known owner") : owner;
    case FailureGrouping::Framework:
        return frameworkNameOf(failure->resource);
    case FailureGrouping::Node:
        return failure->node;
    case FailureGrouping::Preemptor:
        break;
    }
    if (failure->cause != FailureCause::Preempted)
        return {};
    return tr("%1 by %2")
        .arg(failure->namespaceName,
             failure->preemptor.isEmpty() ? tr("an unknown job") : failure->preemptor.section(u'/', 0, 0));
}

QString FailedJob::filterWordIn(FailureGrouping by) const
{
    const QString value = by == FailureGrouping::Cause   ? keyOf(failure->cause)
                          : by == FailureGrouping::Blame ? keyOf(failure->blame)
                                                         : nameIn(by);
    return failureGroupingKeys().at(int(by)) + u':' + asFilterValue(value);
}

FailureReport FailureReport::of(const Analysis &analysis, const Result<PastFailures> &past, TimeRange range,
                                const QString &teamLabel)
{
    static const PastFailures none;
    const PastFailures &recorded = past ? *past : none;
    const QStringList &namespaces = analysis.settings.namespaces;
    QHash<Uid, JobPast> jobs;
    const auto counts = [&](const Failure &failure) {
        return failure.time() <= range.to &&
               (namespaces.isEmpty() || namespaces.contains(failure.namespaceName));
    };
    for (const FailurePtr &failure : recorded.failures) {
        if (counts(*failure))
            jobs[failure->job].attempts.push_back(failure);
    }
    for (const FailurePtr &failure : analysis.failures) {
        if (counts(*failure))
            jobs[failure->job].addPresent(failure);
    }
    for (const GpuHold &hold : recorded.holds) {
        if (const auto job = jobs.find(hold.job); job != jobs.end())
            job->holds.push_back(&hold);
    }

    std::vector<FailedJob> rows;
    for (JobPast &job : jobs)
        addRowsOf(job, range.from, rows);
    QHash<Uid, QString> existing; // The owner of each existing job that has a failure.
    for (const JobRow &job : analysis.jobs.rows) {
        if (job.failure)
            existing.insert(job.record->uid, job.owner);
    }
    for (FailedJob &row : rows) {
        row.team = teamOf(row.failure->namespaceName, row.failure->labels, teamLabel);
        row.owner = existing.value(row.failure->job);
        if (row.owner.isEmpty())
            row.owner = recorded.owners.value(row.failure->job);
        row.exists = existing.contains(row.failure->job);
        row.isDeleted =
            !row.exists && analysis.source(row.failure->resource).knows(row.failure->namespaceName);
    }
    std::ranges::sort(rows, std::greater(),
                      [](const FailedJob &row) { return std::pair(row.failure->time(), row.failure->job); });

    const Duration covered = TimeSet(recorded.recorded).lengthWithin(range);
    FailureReport report{
        .scope = analysis.scope(),
        .range = range,
        .covered = covered > 0s ? 100 * toSeconds(covered) / toSeconds(range.to - range.from) : 0,
        .present = analysis.jobs.coverage,
        .problem = past ? QString() : tr("History cannot be read. %1").arg(past.error().message),
        .total = describeTotalOf(rows)};
    for (size_t by = 0; by < failureGroupings; ++by)
        report.groups.at(by) = groupsOf(rows, FailureGrouping(by));
    report.rows = std::move(rows);
    return report;
}

QString FailureReport::describeCoverage() const
{
    const QString recorded = covered > 0 ? tr("%1 of the period recorded").arg(formatShare(covered))
                             : problem.isEmpty()
                                 ? tr("not recorded, so only the last attempts of jobs that exist")
                                 : tr("history cannot be read, so only the last attempts of jobs that exist");
    const auto unread =
        std::ranges::count_if(rows, [](const FailedJob &row) { return row.failure->awaitsLogs; });
    return unread == 0 ? recorded
                       : tr("%1 · logs of %2 not read").arg(recorded, countOf(unread, "failure", "failures"));
}

} // namespace batchscope
