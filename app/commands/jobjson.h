#pragma once

#include "models/analysis/jobdetail.h"
#include "models/analysis/jobrows.h"
#include "models/history/pastjob.h"

#include <QJsonObject>

/// These functions make the public JSON of a job for `report` and `explain`. Fields may be added, but never
/// renamed or removed.
namespace batchscope {

QJsonObject waitingAsJson(const Waiting &waiting);
QJsonObject jobAsJson(const JobRow &job);
/// Returns the job's entry for `explain`: the fields that `report` has, plus the job's detail and its
/// failure's log.
QJsonObject jobAsJson(const JobRow &job, const JobDetail &detail, const FailureLog &log);
/// Returns the entry for `explain` of a job that only history knows.
QJsonObject jobAsJson(const PastJob &job, const JobDetail &detail, const FailureLog &log);

} // namespace batchscope
