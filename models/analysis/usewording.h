#pragma once

#include "models/cluster/jobstate.h"
#include "models/cluster/jobuse.h"

#include <QStringList>

namespace batchscope {

/// One resource of a job's use, for a table or a chart.
struct UseLine {
    QString key; ///< The stable name that reports use.
    QString name;
    const ResourceUse *use = nullptr;
    QString summary; ///< "22% of 512 GiB on average, and at most 31% in any pod".
};

/// A line for each resource that has a sample. The lines point into `use`.
std::vector<UseLine> linesOf(const JobUse &use);
/// Sentences on the GPU that lagged longest behind the job's others. Empty if no GPU has lagged.
QString describeLag(const JobUse &use, JobState state);
/// Advice on what to request next time. Empty unless the job succeeded, and was watched for most of its life.
QStringList adviceOnRequests(const JobUse &use, JobState state, std::optional<Timestamp> ended);

} // namespace batchscope
