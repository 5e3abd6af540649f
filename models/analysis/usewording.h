#pragma once

#include "models/cluster/jobstate.h"
#include "models/cluster/jobuse.h"

#include <QStringList>

namespace batchscope {

/// One resource of a job's use, for a table or a chart.
struct UseLine {
    QString key; ///< In reports.
    QString name;
    const ResourceUse *use = nullptr;
    QString summary; ///< "22% of 512 GiB on average, and at most 31% in any pod".
};

/// Those that have a sample. They point into `use`.
std::vector<UseLine> linesOf(const JobUse &use);
/// Empty if no GPU has lagged.
QString describeLag(const JobUse &use, JobState state);
/// What to request next time. Only a job that succeeded, and was watched for most of its life, gets any.
QStringList adviceOnRequests(const JobUse &use, JobState state, std::optional<Timestamp> ended);

} // namespace batchscope
