#pragma once

#include "models/admission/diagnosis.h"
#include "models/analysis/drilldown.h"

namespace batchscope {

/// A queue, a node or another job that stands in a waiting job's way.
struct Obstacle {
    enum class Kind { Queue, Node, Job };

    Kind kind = Kind::Queue;
    QString name;          ///< A job's is "namespace/name".
    Uid uid;               ///< Empty for a queue.
    SchedulerId scheduler; ///< The scheduler of a queue. Unset for the other kinds.
    QString role;          ///< What it has to do with the wait, as a phrase.

    Drilldown link() const;
};

/// The stable name that reports use.
QString keyOf(Obstacle::Kind kind);

/// What stands in the job's way: first queues, then nodes, and then the jobs that hold most of what it lacks.
/// Empty if the job does not wait.
std::vector<Obstacle> obstaclesOf(const ExaminedJob &examined, const Diagnosis &diagnosis);

} // namespace batchscope
