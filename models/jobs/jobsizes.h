#pragma once

#include "models/jobs/families.h"

namespace batchscope {

/// Finds what each job asks for, where that takes other objects than its own. The sizes that it gives last as
/// long as it does, and as the snapshot is unchanged.
class JobSizes
{
public:
    explicit JobSizes(const Snapshot &snapshot) : m_snapshot(snapshot) {}

    const JobSize &of(const Family &family);

private:
    const JobSize *ofChildren(const Family &family);
    const JobSize *ofRuntime(const JobRecord &job);
    const JobSize *ofTrainerAlone(const JobRecord &job);

    const Snapshot &m_snapshot;
    std::deque<JobSize> m_made;
};

} // namespace batchscope
