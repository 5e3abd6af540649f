#include "models/metrics/dcgm.h"

#include "models/support/limits.h"

#include <algorithm>
#include <ranges>

namespace batchscope {

namespace {

constexpr auto utilization = "DCGM_FI_DEV_GPU_UTIL"_L1;
constexpr auto engineActive = "DCGM_FI_PROF_GR_ENGINE_ACTIVE"_L1;
constexpr auto memoryUsed = "DCGM_FI_DEV_FB_USED"_L1;
constexpr auto memoryFree = "DCGM_FI_DEV_FB_FREE"_L1;
constexpr auto memoryReserved = "DCGM_FI_DEV_FB_RESERVED"_L1;

/// The exporter's releases 1.x, and later ones with their list of metrics, have other names.
const QMap<QString, QString> &namesOfFirstRelease()
{
    static const QMap<QString, QString> names{{u"dcgm_gpu_utilization"_s, utilization},
                                              {u"dcgm_fb_used"_s, memoryUsed},
                                              {u"dcgm_fb_free"_s, memoryFree}};
    return names;
}

bool isPossible(const QString &metric, double value)
{
    // In MiB. DCGM's codes for "blank" and "unsupported" start at 2,147,483,632.
    constexpr double mostMemory = 1e9;
    return value >= 0 && value <= (metric == utilization ? 100 : metric == engineActive ? 1 : mostMemory);
}

} // namespace

void DeviceReading::add(const Labels &labels, double value)
{
    // In a Prometheus, the device's own series has the exporter's name as its `pod`.
    const auto has = [&](const QString &label) { return !labels.value(label).isEmpty(); };
    const bool isOfHolder = has(u"vgpu"_s) || has(u"exported_pod"_s) || has(u"pod_name"_s);
    const std::pair ranked(isOfHolder ? 0 : has(u"pod"_s) ? 1 : 2, value);
    m_best = std::max(m_best.value_or(ranked), ranked);
}

std::optional<double> DeviceReading::value() const
{
    return m_best ? std::optional(m_best->second) : std::nullopt;
}

std::optional<double> NodeGpus::utilization() const
{
    constexpr double slicesPerCard = 7;
    double sum = 0;
    double valid = 0;
    for (const GpuDevice &device : devices) {
        if (device.isWholeNode && device.utilization)
            return device.utilization;
        const double weight = device.migSlices > 0 ? device.migSlices / slicesPerCard : 1;
        sum += weight * device.utilization.value_or(0);
        valid += device.utilization ? weight : 0;
    }
    return valid > 0 ? std::optional(sum / valid) : std::nullopt;
}

QString DcgmReadings::holderIn(const Labels &labels)
{
    // Prometheus renames the exporter's `pod` to make room for the exporter's own name.
    for (const auto &[pod, space] : {std::pair(u"exported_pod"_s, u"exported_namespace"_s),
                                     {u"pod_name"_s, u"pod_namespace"_s},
                                     {u"pod"_s, u"namespace"_s}}) {
        if (!labels.value(pod).isEmpty())
            return labels.value(space) + u'/' + labels.value(pod);
    }
    return {};
}

const QStringList &DcgmReadings::metricNames()
{
    static const QStringList names =
        QStringList{utilization, engineActive, memoryUsed, memoryFree, memoryReserved} +
        namesOfFirstRelease().keys();
    return names;
}

const QStringList &DcgmReadings::metricNamesOfCards()
{
    static const QStringList names = metricNames() + GpuFault::metricNames();
    return names;
}

const QStringList &DcgmReadings::labelNames()
{
    static const QStringList names =
        u"gpu vgpu UUID uuid modelName GPU_I_ID GPU_I_PROFILE pod namespace exported_pod exported_namespace pod_name pod_namespace"_s
            .split(u' ');
    return names;
}

void DcgmReadings::add(const QString &node, const QString &metric, const Labels &labels, double value,
                       Timestamp at)
{
    const QString holder = holderIn(labels);
    const QString uuid = labels.value(u"UUID"_s, labels.value(u"uuid"_s));
    const QString card = labels.value(u"gpu"_s, uuid);
    const QString instance = labels.value(u"GPU_I_ID"_s);
    const QString name = card.isEmpty() ? holder
                         : instance.isEmpty()
                             ? card
                             : u"%1/%2#%3"_s.arg(card, labels.value(u"GPU_I_PROFILE"_s), instance);

    Node &read = m_nodes[node];
    read.takenAt = at;
    read.namesCards |= !card.isEmpty();
    if (GpuFault::metricNames().contains(metric)) {
        const std::optional<GpuFault> fault = GpuFault::read(metric, card, value);
        const auto isSame = [&](const GpuFault &one) {
            return one.card == card && one.kind == fault->kind && one.value == fault->value;
        };
        // A card's series repeats for each of its pods and MIG instances.
        if (fault && std::ranges::none_of(read.faults, isSame))
            read.faults.push_back(*fault);
        return;
    }
    // A shared GPU repeats for each of its pods.
    Device &device = read.devices[uuid.isEmpty() ? name : uuid + u' ' + instance];
    if (device.values.isEmpty()) {
        device = {{name, uuid, labels.value(u"modelName"_s), name.isEmpty()}, !instance.isEmpty()};
        // A profile such as 3g.40gb begins with its slices.
        device.described.migSlices = labels.value(u"GPU_I_PROFILE"_s).left(1).toInt();
    }
    if (!holder.isEmpty() && !device.described.pods.contains(holder))
        device.described.pods.append(holder);
    const QString known = namesOfFirstRelease().value(metric, metric);
    DeviceReading &reading = device.values[known];
    if (isPossible(known, value))
        reading.add(labels, value);
}

void DcgmReadings::addPage(const QString &node, const Exposition &page, Timestamp at)
{
    m_nodes[node].takenAt = at;
    for (const Sample &sample : page.samples() | std::views::take(limits::chartedSamples)) {
        const QLatin1StringView name(sample.name.data(), qsizetype(sample.name.size()));
        if (metricNamesOfCards().contains(name))
            add(node, name, sample.labels(), sample.value, at);
    }
}

QHash<QString, NodeGpus> DcgmReadings::take()
{
    QHash<QString, NodeGpus> all;
    for (const auto &[name, node] : std::exchange(m_nodes, {})) {
        NodeGpus &gpus =
            all[name] = {.takenAt = node.takenAt, .faults = node.faults, .namesCards = node.namesCards};
        for (const Device &device : node.devices | std::views::values) {
            const auto read = [&](QLatin1StringView metric, double unit) {
                const std::optional<double> value = device.values.value(metric).value();
                return value ? std::optional(*value * unit) : std::nullopt;
            };
            GpuDevice &one = gpus.devices.emplace_back(device.described);
            // Under MIG the card's own utilization is missing or 0, whatever runs.
            one.utilization = device.isMig || !device.values.contains(utilization) ? read(engineActive, 100)
                                                                                   : read(utilization, 1);
            constexpr auto mebibyte = double(limits::mebibyte);
            one.memoryUsed = read(memoryUsed, mebibyte);
            if (const std::optional<double> free = read(memoryFree, mebibyte); free && one.memoryUsed)
                one.memoryTotal = *one.memoryUsed + *free + read(memoryReserved, mebibyte).value_or(0);
        }
        std::ranges::sort(gpus.devices, {},
                          [](const GpuDevice &one) { return std::pair(one.card().toInt(), one.name); });
    }
    return all;
}

} // namespace batchscope
