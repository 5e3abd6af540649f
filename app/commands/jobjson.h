#pragma once

#include "models/analysis/jobdetail.h"
#include "models/analysis/jobrows.h"
#include "models/history/pastjob.h"

#include <QJsonObject>

/// A job in the public JSON of `report` and `explain`. Fields may be added, never renamed or removed.
namespace batchscope {

QJsonObject waitingAsJson(const Waiting &waiting);
QJsonObject jobAsJson(const JobRow &job);
/// The same entry, with all that is looked up about one job.
QJsonObject jobAsJson(const JobRow &job, const JobDetail &detail, const FailureLog &log);
/// The same, for a job that only history knows.
QJsonObject jobAsJson(const PastJob &job, const JobDetail &detail, const FailureLog &log);

} // namespace batchscope
