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
    SchedulerId scheduler; ///< Of a queue.
    QString role;          ///< What it has to do with the wait, as a phrase.

    Drilldown link() const;
};

/// The word in reports.
QString keyOf(Obstacle::Kind kind);

/// Queues come first, then nodes, and then the jobs that hold most of what is short.
std::vector<Obstacle> obstaclesOf(const ExaminedJob &examined, const Diagnosis &diagnosis,
                                  const JobIndex &jobs, const Snapshot &snapshot);

} // namespace batchscope
