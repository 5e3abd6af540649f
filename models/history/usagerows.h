#pragma once

#include "models/cluster/failure.h"
#include "models/cluster/records.h"
#include "models/cluster/trends.h"
#include "models/history/outcomerows.h"
#include "models/simulation/score.h"

namespace batchscope {

/// What history keeps of who ran what, and who held GPUs for how long.

/// A top-level job.
struct JobRun {
    Uid uid;
    QString resource;
    QString namespaceName;
    QString name;
    QString queue;  ///< The ClusterQueue or Volcano queue, where that is known.
    QString labels; ///< As JobRecord has them.
    MultiKueueRole role = MultiKueueRole::None;
    std::optional<Timestamp> created;
    std::optional<Timestamp> started;
    std::optional<Timestamp> ended;
    bool failed = false;
    bool isOver = false; ///< Even if `ended` does not say since when.
    QString scheduler;   ///< The scheduler of `queue`. Empty where it is unknown.
    /// Its operator's stamp, which is stored as its start only if no pod has told that.
    std::optional<Timestamp> stampedStart;
    std::optional<QString>
        owner; ///< Empty for a job that names none. Nothing where history did not record owners.
    bool succeeded = false;
};

/// One pod's time on its GPUs.
struct GpuHold {
    Uid pod;
    Uid job; ///< Empty for a pod of no job.
    QString namespaceName;
    QString labels;
    double gpus = 0;
    Timestamp start;
    std::optional<Timestamp> end;
    bool isOver = false;
    // Each of these is empty where it is unknown. History keeps the first value that it is given.
    QString node;
    QString gpuModel;
    QString flavor;
    std::optional<QString> owner; ///< The pod's own, as a run has it.
};

/// What a pod held for a part of its life. Its hold's `gpus` becomes the mean over all of its life so far.
struct GpuAccrual {
    Uid pod;
    double gpus = 0;
    std::optional<Timestamp> from; ///< Nothing for the end of what was recorded before.
    Timestamp to;
};

/// As much of a Failure as it takes to count the hours that it lost.
struct FailedAttempt {
    Uid job;
    FailureCause cause = FailureCause::Unknown;
    Blame blame = Blame::Unknown;
    TimeRange span;
    double gpuHours = 0; ///< Of the pods that failed.
    bool stoppedAllPods = false;
    QString node;
    QString namespaceName;
};

/// In whole GPUs, or in their hours. The first three add up to all that there are.
struct GpuSplit {
    double held = 0;
    double free = 0;
    double unavailable = 0; ///< Not held, and on a node that takes no pods.
    double waiting = 0;     ///< What the jobs ask for that wait for room or quota.

    double all() const { return held + free + unavailable; }
    GpuSplit times(double factor) const
    {
        return {held * factor, free * factor, unavailable * factor, waiting * factor};
    }
    GpuSplit &operator+=(const GpuSplit &more)
    {
        return *this = {held + more.held, free + more.free, unavailable + more.unavailable,
                        waiting + more.waiting};
    }
    bool operator==(const GpuSplit &) const = default;
};

/// The GPUs of one model, as their mean over some time.
struct CapacitySpan {
    /// Stands for the model of the waiting jobs that are not tied to one. It has no GPUs.
    static constexpr auto severalModels = "*"_L1;

    QString model; ///< Empty for nodes that name none.
    TimeRange span;
    GpuSplit gpus;
};

struct IdleRun {
    Uid pod;
    IdleStretch stretch;
    double belowPercent = 0;
};

/// A time in which something was recorded, and had one value.
struct RecordedSpan {
    /// The value is 1, or 0 where some namespaces or kinds were not visible.
    static constexpr auto objects = "objects"_L1;
    static constexpr auto gpuUse = "gpu-use"_L1;
    /// Followed by a queue's name, a space and its scheduler. Format version 2 has only the name. The value
    /// is the queue's nominal GPUs.
    static constexpr auto quota = "quota "_L1;
    /// Owners, GPU models and failed attempts were recorded too, which format version 2 did not do.
    static constexpr auto detail = "detail"_L1;
    /// Followed by a node's name, a space and the kind of its worst problem. The value is the node's GPUs.
    static constexpr auto faulty = "faulty "_L1;

    QString what;
    double value = 0;
    TimeRange span;
};

struct UsageRows {
    std::vector<JobRun> jobs;
    std::vector<GpuHold> holds;
    std::vector<IdleRun> idle;
    std::vector<RecordedSpan> spans;
    std::vector<ScoredForecast> forecasts;
    std::vector<CapacitySpan> capacity;
    std::vector<FailedAttempt> attempts; ///< Only for reading.
    QString clusterId;

    // For writing.
    /// These are all that exist. What was open before and is not among them ended when it was last seen.
    bool isFullListing = false;
    Timestamp seenAt = Timestamp::max(); ///< Nothing started or ended later, whatever a node's clock says.
    Timestamp undated;                   ///< For what is over and does not say since when.
    OutcomeRows outcomes;
    std::vector<GpuAccrual> accruals;
};

} // namespace batchscope
