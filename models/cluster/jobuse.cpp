#include "models/cluster/jobuse.h"

#include <algorithm>
#include <cmath>

namespace batchscope {

namespace {

bool isSampled(float mean)
{
    return !std::isnan(mean);
}

LaggingGpu joined(const LaggingGpu &before, LaggingGpu latest)
{
    const auto weight =
        float(toSeconds(latest.span.to - before.span.to) / toSeconds(latest.span.to - before.span.from));
    latest.span.from = before.span.from;
    latest.percent = std::lerp(before.percent, latest.percent, weight);
    latest.peersPercent = std::lerp(before.peersPercent, latest.peersPercent, weight);
    return latest;
}

} // namespace

std::array<float, ResourceUse::slotCount> ResourceUse::unsampled()
{
    std::array<float, slotCount> none{};
    none.fill(NAN);
    return none;
}

void ResourceUse::add(size_t slot, const Sample &sample)
{
    float &mean = means.at(slot);
    samplesInLastSlot = isSampled(mean) ? samplesInLastSlot + 1 : 1;
    mean = samplesInLastSlot == 1 ? float(sample.used)
                                  : std::lerp(mean, float(sample.used), 1 / float(samplesInLastSlot));
    requested = std::max(requested, float(sample.requested));
    highestShare = std::max(highestShare, float(sample.highestShare));
}

void ResourceUse::halve()
{
    const std::array<float, slotCount> fine = std::exchange(means, unsampled());
    for (size_t slot = 0; slot < slotCount / 2; ++slot) {
        const float first = fine.at(2 * slot);
        const float second = fine.at(2 * slot + 1);
        means.at(slot) =
            isSampled(first) && isSampled(second) ? (first + second) / 2 : std::fmax(first, second);
    }
}

std::optional<double> ResourceUse::mean() const
{
    double sum = 0;
    for (const float one : means)
        sum += isSampled(one) ? one : 0;
    return sampledSlots() > 0 ? std::optional(sum / double(sampledSlots())) : std::nullopt;
}

double ResourceUse::busiest() const
{
    float highest = 0;
    for (const float one : means)
        highest = std::fmax(highest, one);
    return highest;
}

size_t ResourceUse::sampledSlots() const
{
    return size_t(std::ranges::count_if(means, isSampled));
}

void JobUse::add(Timestamp at, const Sample &sample, Duration interval)
{
    if (at <= life.to)
        return;
    const bool followsOn = at - life.to <= 3 * interval;
    watched += followsOn ? at - life.to : interval;
    life.to = at;
    // A slot that is shorter than the interval could go without a sample.
    while (slotsInUse() > ResourceUse::slotCount || step < interval) {
        step *= 2;
        for (ResourceUse *resource : {&gpus, &cpu, &memory})
            resource->halve();
    }

    for (const auto &[resource, read] :
         {std::pair(&gpus, sample.gpus), {&cpu, sample.cpu}, {&memory, sample.memory}}) {
        if (read)
            resource->add(slotsInUse() - 1, *read);
    }
    if (sample.gpuMemoryShare)
        gpuMemoryShare = std::max(gpuMemoryShare.value_or(0), float(*sample.gpuMemoryShare));

    const bool isSameGpu = followsOn && lagging && sample.lagging && lagging->node == sample.lagging->node &&
                           lagging->device == sample.lagging->device;
    lagging = isSameGpu ? joined(*lagging, *sample.lagging) : sample.lagging;
    if (lagging && lagging->length() >= (longestLag ? longestLag->length() : 5min))
        longestLag = lagging;
}

} // namespace batchscope
