#pragma once

#include "models/history/usageledger.h"

namespace batchscope {

/// The GPUs of one model over a period, or those of all models.
struct ModelCapacity {
    /// The times in which waiting jobs asked for more GPUs than were free.
    struct Shortage {
        double percentOfTime = 0; ///< Of the time that was recorded.
        double gpuHours = 0;      ///< Of waiting that the free GPUs could not have taken.
        double usualGpus = 0;     ///< So many more would have been enough for half of that time.
        double savedHours = 0;    ///< The part of `gpuHours` for which those would have had room.
    };

    std::optional<QString> model; ///< Nothing for all. Empty for nodes that name none.
    GpuSplit hours;
    std::optional<double> idleHours; ///< A part of those held.
    bool isIdlePartial = false;      ///< Some of the GPUs that were held were not read, or not all the time.
    Shortage shortage;
    std::vector<std::optional<GpuSplit>> means; ///< For each step of the grid that was recorded.

    QString label() const;
    /// Whole sentences on whether more GPUs would have helped.
    QString describeDemand() const;
};

/// How the whole GPUs of some clusters were used, over the time that was recorded.
struct Capacity {
    TimeGrid grid;
    double covered = 0;                ///< In percent of the period.
    std::vector<double> coveredShares; ///< For each step, from 0 to 1.
    ModelCapacity all;
    std::vector<ModelCapacity> models; ///< The largest first.

    /// A sentence on how the hours of all models are split.
    QString describe() const;

    static Capacity of(const std::vector<UsageLedger> &ledgers, TimeRange period);
};

} // namespace batchscope
