#include "models/analysis/jobsums.h"

namespace batchscope {

std::vector<const Source *> JobSums::sources() const
{
    std::vector<const Source *> all{&from.workloadsSource(), &from.source(sources::pods)};
    for (const FrameworkRow &row : frameworks.rows)
        all.push_back(&from.source(row.framework->resourceName));
    return all;
}

bool JobSums::equalsApartFromTime(const JobSums &other) const
{
    return frameworks == other.frameworks && groups == other.groups && from.equalsApartFromTime(other.from);
}

} // namespace batchscope
