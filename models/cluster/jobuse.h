#pragma once

#include "models/support/series.h"

#include <QString>

#include <array>
#include <optional>

namespace batchscope {

/// How much of one resource a job has used over its life, in cores, bytes or busy GPUs.
struct ResourceUse {
    static constexpr size_t slotCount = 24;

    struct Sample {
        double used = 0;
        double requested = 0;
        double highestShare = 0; ///< The highest ratio of use to request in any one pod.
    };

    /// The mean in each slot of the job's life. NaN where there was no sample.
    std::array<float, slotCount> means = unsampled();
    float requested = 0;    ///< The most that the job's running pods asked for together.
    float highestShare = 0; ///< The highest `Sample::highestShare` of any sample.
    int samplesInLastSlot = 0;

    void add(size_t slot, const Sample &sample);
    /// Merges each pair of neighbouring slots into one, which frees the second half of `means`.
    void halve();
    std::optional<double> mean() const;
    /// The highest of `means`.
    double busiest() const;
    size_t sampledSlots() const;

    static std::array<float, slotCount> unsampled();
};

/// A GPU whose utilization stayed far below that of the job's other GPUs.
struct LaggingGpu {
    QString node;
    QString device;
    TimeRange span;
    float percent = 0; ///< The GPU's mean utilization during `span`.
    float peersPercent = 0;

    Duration length() const { return span.to - span.from; }
};

/// A job's use of the resources that it holds. The number of slots is fixed, so each slot covers more time as
/// the job gets older.
struct JobUse {
    struct Sample {
        std::optional<ResourceUse::Sample> gpus;
        std::optional<ResourceUse::Sample> cpu;
        std::optional<ResourceUse::Sample> memory;
        std::optional<double> gpuMemoryShare; ///< The share of memory in use on the job's fullest GPU.
        std::optional<LaggingGpu> lagging;
    };

    TimeRange life; ///< From the start of the job's first pod to the last sample.
    Duration step = 1min;
    Duration watched = 0s;
    ResourceUse gpus;
    ResourceUse cpu;
    ResourceUse memory;
    std::optional<float> gpuMemoryShare;  ///< The highest of any GPU in any sample.
    std::optional<LaggingGpu> lagging;    ///< The GPU that lagged in the last sample.
    std::optional<LaggingGpu> longestLag; ///< Empty unless a lag lasted at least five minutes.

    /// `interval` is the usual time between samples.
    void add(Timestamp at, const Sample &sample, Duration interval);
    /// The number of slots up to and including that of the last sample.
    size_t slotsInUse() const { return size_t((life.to - life.from) / step) + 1; }
};

} // namespace batchscope
