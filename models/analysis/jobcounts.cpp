#include "models/analysis/jobcounts.h"

#include "models/support/prefetch.h"

namespace batchscope {

QString nameInFleet(const QString &resource, const QString &namespaceName, const QString &name)
{
    return resource + u' ' + namespaceName + u'/' + name;
}

JobCounts countJobs(const JobRows &jobs)
{
    std::map<std::tuple<const Framework *, QString, std::optional<bool>, JobState>, qint64> tallies;
    for (const JobRow &job : fetchingAhead(jobs, &JobRow::record))
        ++tallies[{job.record->framework, job.record->namespaceName, job.managed, job.state}];
    JobCounts counts;
    for (const auto &[key, count] : tallies) {
        const auto &[framework, namespaceName, managed, state] = key;
        counts.emplace(JobKey{framework->resourceName, namespaceName, managedLabel(managed), keyOf(state)},
                       count);
    }
    return counts;
}

} // namespace batchscope
