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
        double highestShare = 0; ///< Of its own request, in any one pod.
    };

    /// The mean in each slot of the job's life. NaN where there was no sample.
    std::array<float, slotCount> means = unsampled();
    float requested = 0;    ///< The most that its running pods asked for together.
    float highestShare = 0; ///< In any one sample.
    int samplesInLastSlot = 0;

    void add(size_t slot, const Sample &sample);
    /// Makes one slot of every two.
    void halve();
    std::optional<double> mean() const;
    /// The highest of `means`.
    double busiest() const;
    size_t sampledSlots() const;

    static std::array<float, slotCount> unsampled();
};

/// A GPU that stayed far below the job's other ones.
struct LaggingGpu {
    QString node;
    QString device;
    TimeRange span;
    float percent = 0; ///< Its mean utilization in that time.
    float peersPercent = 0;

    Duration length() const { return span.to - span.from; }
};

/// A job's use of what it holds. Its size is fixed: as the job gets older, its slots get wider.
struct JobUse {
    struct Sample {
        std::optional<ResourceUse::Sample> gpus;
        std::optional<ResourceUse::Sample> cpu;
        std::optional<ResourceUse::Sample> memory;
        std::optional<double> gpuMemoryShare; ///< Of the fullest GPU.
        std::optional<LaggingGpu> lagging;
    };

    TimeRange life; ///< From the start of its first pod to the last sample.
    Duration step = 1min;
    Duration watched = 0s;
    ResourceUse gpus;
    ResourceUse cpu;
    ResourceUse memory;
    std::optional<float> gpuMemoryShare;  ///< The highest of any GPU in any sample.
    std::optional<LaggingGpu> lagging;    ///< In the last sample.
    std::optional<LaggingGpu> longestLag; ///< Only one that lasted five minutes counts.

    /// `interval` is the usual time between samples.
    void add(Timestamp at, const Sample &sample, Duration interval);
    /// The slots up to the last sample.
    size_t slotsInUse() const { return size_t((life.to - life.from) / step) + 1; }
};

} // namespace batchscope
