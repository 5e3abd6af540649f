#pragma once

#include "models/history/usageledger.h"

namespace batchscope {

/// The GPUs of one model over a period, or those of all models.
struct ModelCapacity {
    /// The times in which waiting jobs asked for more GPUs than were free.
    struct Shortage {
        double percentOfTime = 0; ///< Of the time that was recorded.
        double gpuHours = 0;      ///< The GPU-hours that waiting jobs asked for beyond the free GPUs.
        /// The median shortage. This many more GPUs would have been enough for half of the time with a
        /// shortage.
        double usualGpus = 0;
        double savedHours = 0; ///< The part of `gpuHours` that `usualGpus` more GPUs would have covered.
    };

    /// Unset for the sum of all models. An empty string for the nodes that name no model.
    std::optional<QString> model;
    GpuSplit hours;
    /// The part of the hours held in which the GPUs were idle. Empty if unknown.
    std::optional<double> idleHours;
    bool isIdlePartial = false; ///< Some of the GPUs that were held were not read, or not all the time.
    Shortage shortage;
    /// The mean number of GPUs in each step of the grid. Empty for a step that was not recorded.
    std::vector<std::optional<GpuSplit>> means;

    QString label() const;
    /// Whole sentences on whether more GPUs would have helped.
    QString describeDemand() const;
};

/// How the whole GPUs of some clusters were used, over the time that was recorded.
struct Capacity {
    TimeGrid grid;
    double covered = 0;                ///< In percent of the period.
    std::vector<double> coveredShares; ///< How much of each step of the grid was recorded, from 0 to 1.
    ModelCapacity all;
    std::vector<ModelCapacity> models; ///< The largest first.

    /// A sentence on how the hours of all models are split.
    QString describe() const;

    static Capacity of(const std::vector<UsageLedger> &ledgers, TimeRange period);
};

} // namespace batchscope
