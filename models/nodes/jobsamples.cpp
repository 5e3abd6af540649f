#include "models/nodes/jobsamples.h"

#include "models/devices/holdings.h"

namespace batchscope {

namespace {

/// Adds up one resource over a job's pods, of which some may have no reading.
class ShareSum
{
public:
    void add(double requested, std::optional<double> used)
    {
        m_sample.requested += requested;
        if (!used)
            return;
        m_readRequests += requested;
        m_sample.used += *used;
        m_isRead = true;
        if (requested > 0)
            m_sample.highestShare = std::max(m_sample.highestShare, *used / requested);
    }

    /// Scales the use up to all pods, assuming that those without a reading are like the others. Empty if too
    /// few pods have a reading.
    std::optional<ResourceUse::Sample> sample() const
    {
        constexpr double enough = 0.8;
        if (!m_isRead || m_readRequests < enough * m_sample.requested)
            return std::nullopt;
        ResourceUse::Sample whole = m_sample;
        whole.used *= m_readRequests > 0 ? m_sample.requested / m_readRequests : 1;
        return whole;
    }

private:
    ResourceUse::Sample m_sample;
    double m_readRequests = 0;
    bool m_isRead = false;
};

struct HeldGpu {
    const PodRecord *pod = nullptr;
    const GpuDevice *device = nullptr;
    double percent = 0;
};

std::optional<LaggingGpu> findLagging(std::vector<HeldGpu> gpus, Timestamp now)
{
    constexpr size_t fewestPeers = 3;
    constexpr double busyPercent = 50;
    constexpr double farBelow = 0.6;
    if (gpus.size() <= fewestPeers)
        return std::nullopt;
    std::ranges::sort(gpus, {}, &HeldGpu::percent);
    const HeldGpu &lowest = gpus.front();
    const double median = gpus[gpus.size() / 2].percent;
    // If the second lowest GPU is low too, a part of the job has other work, as in a pipeline or with an
    // evaluator.
    if (median < busyPercent || lowest.percent >= farBelow * gpus[1].percent ||
        gpus[1].percent < farBelow * median)
        return std::nullopt;
    return LaggingGpu{
        lowest.pod->node, lowest.device->name, {now, now}, float(lowest.percent), float(median)};
}

class JobSampler
{
public:
    void add(const PodRecord &pod, const PodUsage &usage, const Snapshot &snapshot, Timestamp now)
    {
        m_started = std::min(m_started, pod.started.value_or(now));
        const std::optional<LoadWindow::Load> load = usage.of(pod);
        m_cpu.add(pod.requests.cpu().approximately(), load ? std::optional(load->cores) : std::nullopt);
        m_memory.add(pod.requests.memory().approximately(), load ? std::optional(load->bytes) : std::nullopt);
        if (pod.devices)
            addGpus(pod, snapshot, now);
    }

    Timestamp started() const { return m_started; }

    std::optional<JobUse::Sample> sample(Timestamp now) const
    {
        const JobUse::Sample all{m_gpus.sample(), m_cpu.sample(), m_memory.sample(), m_gpuMemoryShare,
                                 findLagging(m_held, now)};
        return all.gpus || all.cpu || all.memory ? std::optional(all) : std::nullopt;
    }

private:
    void addGpus(const PodRecord &pod, const Snapshot &snapshot, Timestamp now)
    {
        static const NodeGpus unread;
        const std::shared_ptr<const NodeGpus> readings = snapshot.gpuReadings.value(pod.node);
        const QStringList holder{pod.qualifiedName()};
        NodeGpus own;
        for (const GpuDevice &device :
             (readings && now - readings->takenAt <= oldestUsableSample ? *readings : unread).devices) {
            // The reading of a shared GPU includes the work of other jobs.
            if (device.pods != holder || !device.utilization)
                continue;
            own.devices.push_back(device);
            if (!device.uuid.isEmpty())
                m_held.push_back({&pod, &device, *device.utilization});
            if (device.memoryUsed && device.memoryTotal > 0)
                m_gpuMemoryShare =
                    std::max(m_gpuMemoryShare.value_or(0), *device.memoryUsed / *device.memoryTotal);
        }
        const double held = cardsOf(pod, snapshot).value_or(0);
        const std::optional<double> percent = own.utilization();
        if (held > 0)
            m_gpus.add(held, percent ? std::optional(held * *percent / 100) : std::nullopt);
    }

    Timestamp m_started = Timestamp::max();
    ShareSum m_gpus;
    ShareSum m_cpu;
    ShareSum m_memory;
    std::optional<double> m_gpuMemoryShare;
    std::vector<HeldGpu> m_held;
};

} // namespace

void sampleJobs(Snapshot &snapshot, const JobIndex &jobs, const PodUsage &usage, Timestamp now,
                Duration interval)
{
    QHash<Uid, std::shared_ptr<const JobUse>> &uses = snapshot.memory.uses;
    if (uses.isEmpty() && usage.pods.isEmpty() && snapshot.gpuReadings.isEmpty())
        return;

    for (const Job *job : jobs.jobs()) {
        if (job->activePods == 0)
            continue;
        JobSampler sampler;
        for (const PodRecord *pod : job->pods) {
            if (pod->phase == PodPhase::Running && !pod->isTerminating)
                sampler.add(*pod, usage, snapshot, now);
        }
        const std::optional<JobUse::Sample> sample = sampler.sample(now);
        if (!sample)
            continue;
        std::shared_ptr<const JobUse> &known = uses[job->record->uid];
        const Timestamp start = std::min(sampler.started(), now - 1s);
        JobUse use = known ? *known : JobUse{.life = {start, start}};
        use.add(now, *sample, interval);
        known = std::make_shared<const JobUse>(std::move(use));
    }

    uses.removeIf([&](const auto &entry) {
        return now - entry.value()->life.to > 3 * interval + 5min && !jobs.ownerOf(entry.key());
    });
}

} // namespace batchscope
