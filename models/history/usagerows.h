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
    QString labels; ///< In the form of `JobRecord::labels`.
    MultiKueueRole role = MultiKueueRole::None;
    std::optional<Timestamp> created;
    std::optional<Timestamp> started;
    std::optional<Timestamp> ended;
    bool failed = false;
    bool isOver = false; ///< The job has finished or was deleted, even if `ended` is empty.
    QString scheduler;   ///< The scheduler of `queue`. Empty where it is unknown.
    /// The start by the job's operator. It is stored as the job's start only if no pod has shown one.
    std::optional<Timestamp> stampedStart;
    /// An empty string if the job names no owner. Unset if history did not record owners at that time.
    std::optional<QString> owner;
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
    /// The owner that the pod itself names. An empty string if it names none. Unset if history did not record
    /// owners at that time.
    std::optional<QString> owner;
};

/// The GPUs that a pod held for a part of its life. Writing it updates `gpus` of the pod's hold to the mean
/// over the pod's life so far.
struct GpuAccrual {
    Uid pod;
    double gpus = 0;
    std::optional<Timestamp> from; ///< Empty to begin where the stored hold ends.
    Timestamp to;
};

/// The parts of a Failure that are needed to count the hours that it lost.
struct FailedAttempt {
    Uid job;
    FailureCause cause = FailureCause::Unknown;
    Blame blame = Blame::Unknown;
    TimeRange span;
    double gpuHours = 0; ///< The GPU-hours of the pods that failed.
    bool stoppedAllPods = false;
    QString node;
    QString namespaceName;
};

/// Amounts in whole GPUs, or in GPU-hours. `held`, `free` and `unavailable` add up to all the GPUs.
struct GpuSplit {
    double held = 0;
    double free = 0;
    double unavailable = 0; ///< Not held, and on a node that takes no pods.
    double waiting = 0;     ///< Asked for by the jobs that wait for room or quota.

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
    /// The model given to waiting jobs that are not tied to one model. A span of this model has only
    /// `waiting`.
    static constexpr auto severalModels = "*"_L1;

    QString model; ///< Empty for nodes that name none.
    TimeRange span;
    GpuSplit gpus;
};

/// A stretch in which a pod left its GPUs idle, with the threshold of utilization by which that was found.
struct IdleRun {
    Uid pod;
    IdleStretch stretch;
    double belowPercent = 0;
};

/// A time in which something was recorded, and had one value.
struct RecordedSpan {
    /// The cluster's objects were recorded. The value is 1, or 0 if some namespaces or kinds were not
    /// visible.
    static constexpr auto objects = "objects"_L1;
    /// The GPUs' utilization was recorded. The value is 1, or 0 if some held GPUs were not read.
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

/// The rows that one record writes, or that are read for a period.
struct UsageRows {
    std::vector<JobRun> jobs;
    std::vector<GpuHold> holds;
    std::vector<IdleRun> idle;
    std::vector<RecordedSpan> spans;
    std::vector<ScoredForecast> forecasts;
    std::vector<CapacitySpan> capacity;
    std::vector<FailedAttempt> attempts; ///< Only for reading.
    QString clusterId;

    // The members below are only for writing.
    /// `jobs` and `holds` list all that exist. Any other open row in the file is ended at the time when it
    /// was last seen.
    bool isFullListing = false;
    Timestamp seenAt = Timestamp::max(); ///< Nothing started or ended later, whatever a node's clock says.
    Timestamp undated; ///< The end given to a job or hold that is over, but does not say since when.
    OutcomeRows outcomes;
    std::vector<GpuAccrual> accruals;
};

} // namespace batchscope
