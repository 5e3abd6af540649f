#pragma once

#include "models/history/pastjob.h"
#include "models/history/sqlite.h"

/// Single jobs in the table of runs, with their stories. These functions report errors through
/// `Sqlite::takeFailure`.
namespace batchscope {

/// Adds each update to its job's story. An update is ignored if its job has no row in the table of runs.
void writeStories(Sqlite &sql, const std::vector<StoryUpdate> &updates);

/// Returns the matching jobs, the youngest first. Their failures and their use are not filled in.
std::vector<PastJob> readJobs(Sqlite &sql, const PastJobQuery &query);

/// Calls `take` with each job that has ended or is no longer seen, the latest first, until `take` returns
/// false. The jobs lack their use and their earlier attempts. Unless `inName` is empty, only jobs whose name
/// contains it are read, which is many times quicker.
void readEndedJobs(Sqlite &sql, const QString &inName, const std::function<bool(PastJob)> &take);

} // namespace batchscope
