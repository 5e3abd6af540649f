#pragma once

#include "models/analysis/jobrows.h"
#include "models/cluster/listing.h"
#include "models/items/table.h"
#include "models/support/limits.h"

namespace batchscope {

/// Jobs that history has, and the cluster no longer does.
struct DeletedJobs {
    std::shared_ptr<const Catalogue> catalogue; ///< Keeps the rows' frameworks alive.
    JobRows rows;                               ///< The job that ended last comes first.
    bool hasMore = false;
    QString problem;
};

struct DeletedJobsQuery {
    RowFilter filter;
    Uid wanted; ///< This job is among the rows if it passes the filter, however many others do.
    size_t most = limits::deletedJobsListed;
    std::function<bool()> isCancelled; ///< Returns whether the search should stop. It may be null.
    /// Text that each job's name must contain. Giving it makes the search many times quicker.
    QString inName;
};

} // namespace batchscope
