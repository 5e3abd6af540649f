#pragma once

#include "models/history/pastjob.h"
#include "models/history/sqlite.h"

/// Single jobs in the table of runs, with their stories. Each function leaves its failure in the connection.
namespace batchscope {

/// A job that has no run is left out.
void writeStories(Sqlite &sql, const std::vector<StoryUpdate> &updates);

/// Without their failures and use. The youngest first.
std::vector<PastJob> readJobs(Sqlite &sql, const PastJobQuery &query);

/// Shows `take` the jobs that ended or were last seen, the latest first, until it returns false. They lack
/// their use and their earlier attempts. `inName` may be empty, and otherwise makes it many times quicker.
void readEndedJobs(Sqlite &sql, const QString &inName, const std::function<bool(PastJob)> &take);

} // namespace batchscope
