#include "models/analysis/jobsums.h"

namespace batchscope {

std::vector<const Source *> JobSums::sources() const
{
    std::vector<const Source *> all{&from.workloadsSource(), &from.source(sources::pods)};
    for (const FrameworkRow &row : frameworks.rows)
        all.push_back(&from.source(row.framework->resourceName));
    return all;
}

bool JobSums::isAsGoodAs(const JobSums &other) const
{
    return frameworks.coverage == other.frameworks.coverage &&
           frameworks.rows.all() == other.frameworks.rows.all() && groups.all() == other.groups.all() &&
           from.knowsAsMuchAs(other.from);
}

} // namespace batchscope
