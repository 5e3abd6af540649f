#pragma once

#include "models/jobs/job.h"
#include "models/nodes/nodespace.h"

namespace batchscope {

/// Follows how the pods without a node would fit. Thousands of jobs may wait with equal pods, and most
/// changes of room leave the answer for those as it was.
class FitWatch
{
public:
    /// Whether all that the room on nodes can tell of the job is how each of its pods fits by itself.
    static bool suffices(const Job &job);

    void add(const Job &job, const NodeSpace &space);
    void remove(const Job &job);
    /// The jobs with a pod that no longer fits as it did when this was last asked.
    QSet<const Job *> takeRefitted(const NodeSpace &space);

private:
    using Shape = std::pair<ResourceList, const Placement *>;
    struct Alike {
        PodSet pod;
        Fit fit;
        QSet<const Job *> jobs;
    };

    QHash<Shape, Alike> m_byShape;
};

} // namespace batchscope
