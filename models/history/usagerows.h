#pragma once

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
};

/// What a pod held for a part of its life. Its hold's `gpus` becomes the mean over all of its life so far.
struct GpuAccrual {
    Uid pod;
    double gpus = 0;
    std::optional<Timestamp> from; ///< Nothing for the end of what was recorded before.
    Timestamp to;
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
