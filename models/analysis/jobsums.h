#pragma once

#include "models/analysis/frameworkrows.h"
#include "models/analysis/jobrows.h"
#include "models/analysis/provenance.h"
#include "models/cluster/listing.h"

namespace batchscope {

/// A cluster's jobs added up, for the views that need no row for each job.
struct JobSums {
    Provenance from;
    Listing<FrameworkRow> frameworks; ///< Its coverage is that of the jobs.
    SharedRows<JobGroup> groups;
    StateCounts totals;

    /// The sources of the jobs and of their states. They point into `from`.
    std::vector<const Source *> sources() const;
    /// Whether the two are equal, apart from when they were read.
    bool equalsApartFromTime(const JobSums &other) const;
};

} // namespace batchscope
