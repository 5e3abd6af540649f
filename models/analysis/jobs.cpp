#include "models/analysis/jobs.h"

#include "models/support/prefetch.h"

namespace batchscope {

namespace {

SchedulerId schedulerOf(const Job &job, SchedulerId manager)
{
    if (!job.record->queueLabel.isEmpty())
        return manager;
    return job.entries.isEmpty() ? SchedulerId() : job.entries.front()->scheduler;
}

} // namespace

std::vector<JobRow> rowsOf(const JobIndex &index)
{
    const SchedulerId manager = index.manager();
    std::vector<JobRow> rows;
    rows.reserve(index.jobs().size());
    for (const Job *job : fetchingAhead(index.jobs(), [](const Job *one) { return one->record.get(); })) {
        rows.push_back({.record = job->record,
                        .state = job->state,
                        .queue = job->queue(),
                        .scheduler = schedulerOf(*job, manager),
                        .managed = job->managed,
                        .role = job->role(),
                        .gpusAsked = job->size->gpus,
                        .requests = job->size->requests,
                        .gpusHeld = job->gpusHeld,
                        .nodes = job->nodes,
                        .entryProblem = job->entries.isEmpty() ? QString() : job->entries.front()->problem});
    }
    return rows;
}

QString nameInFleet(const QString &resource, const QString &namespaceName, const QString &name)
{
    return resource + u' ' + namespaceName + u'/' + name;
}

JobCounts countJobs(const std::vector<JobRow> &jobs)
{
    std::map<std::tuple<const Framework *, QString, std::optional<bool>, JobState>, qint64> tallies;
    for (const JobRow &job : fetchingAhead(jobs, &JobRow::record))
        ++tallies[{job.record->framework, job.record->namespaceName, job.managed, job.state}];
    JobCounts counts;
    for (const auto &[key, count] : tallies) {
        const auto &[framework, namespaceName, managed, state] = key;
        counts.emplace(JobKey{framework->resourceName(), namespaceName, managedLabel(managed), keyOf(state)},
                       count);
    }
    return counts;
}

} // namespace batchscope
