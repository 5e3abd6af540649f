#pragma once

#include "models/jobs/job.h"
#include "models/nodes/nodespace.h"

namespace batchscope {

/// Tracks how the pods without a node would fit, to tell which jobs a change of room concerns. Equal pods are
/// checked once, since thousands of jobs may wait with equal pods, and most changes make no difference to
/// them.
class FitWatch
{
public:
    /// Whether the job's row depends on the room on nodes only through how each pod fits by itself. That is
    /// not so for a gang, or for pods that ask for claims or parts of a GPU.
    static bool suffices(const Job &job);

    void add(const Job &job, const NodeSpace &space);
    void remove(const Job &job);
    /// Checks all pods again. Returns the jobs with a pod whose Fit differs from the last check.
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
