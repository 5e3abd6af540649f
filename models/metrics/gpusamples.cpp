#include "models/metrics/gpusamples.h"

#include "models/metrics/gpuexporters.h"
#include "models/support/limits.h"

#include <algorithm>
#include <ranges>

namespace batchscope {

namespace {

QString firstLabelOf(const Labels &labels, const QStringList &names)
{
    for (const QString &name : names) {
        if (const QString value = labels.value(name); !value.isEmpty())
            return value;
    }
    return {};
}

bool hasAllLabels(const Labels &labels, const Labels &wanted)
{
    return std::all_of(wanted.keyValueBegin(), wanted.keyValueEnd(),
                       [&](const auto &label) { return labels.value(label.first) == label.second; });
}

/// The device's own figure, or else that of its parts together. One unknown part makes it unknown.
std::optional<double> figureOfParts(const std::map<QString, DeviceReading> &parts, GpuMeasure measure)
{
    if (const auto whole = parts.find({}); whole != parts.end())
        return whole->second.value();
    double sum = 0;
    for (const DeviceReading &part : parts | std::views::values) {
        const std::optional<double> value = part.value();
        if (!value)
            return std::nullopt;
        sum += *value;
    }
    return isInPercent(measure) ? sum / double(parts.size()) : sum;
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

void GpuSamples::Device::add(const GpuMetric &metric, const Labels &labels, const QString &holder,
                             double value)
{
    // A shared GPU repeats for each of its pods.
    if (!holder.isEmpty() && !described.pods.contains(holder))
        described.pods.append(holder);
    if (described.model.isEmpty())
        described.model = firstLabelOf(labels, exporter->labels.model);
    QStringList part;
    for (const QString &label : metric.parts)
        part.append(labels.value(label));
    part.removeAll(QString());
    DeviceReading &reading = values[&metric][part.join(u'/')];
    if (const std::optional<double> amount = metric.scaled(value))
        reading.add(labels, *amount);
}

GpuDevice GpuSamples::Device::finished() const
{
    QMap<GpuMeasure, std::optional<double>> figures;
    for (const auto &[metric, parts] : values)
        figures.insert(metric->gives, figureOfParts(parts, metric->gives));

    GpuDevice device = described;
    device.vendor = exporter->vendor;
    // Under MIG the card's own utilization is missing or 0, whatever runs.
    const bool goesByInstance = isMig || !figures.contains(GpuMeasure::Utilization);
    device.utilization =
        figures.value(goesByInstance ? GpuMeasure::InstanceUtilization : GpuMeasure::Utilization);
    // Partitions may share their memory or divide it, so neither one figure nor their sum is surely the
    // card's.
    if (hasPartitions)
        return device;

    const std::optional<double> used = figures.value(GpuMeasure::MemoryUsed);
    const std::optional<double> free = figures.value(GpuMeasure::MemoryFree);
    const double percent = figures.value(GpuMeasure::MemoryPercent).value_or(0);
    // Below this, the rounding of the percentage would show in the total.
    constexpr double leastPercent = 1;
    device.memoryUsed = used;
    if (const std::optional<double> total = figures.value(GpuMeasure::MemoryTotal); total > 0)
        device.memoryTotal = total;
    else if (used && free)
        device.memoryTotal = *used + *free + figures.value(GpuMeasure::MemoryReserved).value_or(0);
    else if (used && percent >= leastPercent)
        device.memoryTotal = *used * 100 / percent;
    return device;
}

void GpuSamples::Node::addFault(const QString &metric, const QString &card, double value)
{
    const std::optional<GpuFault> fault = GpuFault::read(metric, card, value);
    const auto isSame = [&](const GpuFault &one) {
        return one.card == card && one.kind == fault->kind && one.value == fault->value;
    };
    // A card's series repeats for each of its pods and MIG instances.
    if (fault && std::ranges::none_of(faults, isSame))
        faults.push_back(*fault);
}

void GpuSamples::Node::foldPartitions()
{
    // Only partition 0 has the card's activity. The others lack it or give 0, and add only their pods.
    for (const Device &part : devices | std::views::values) {
        if (part.partition == 0)
            continue;
        // Cards may share a serial number or have none, so the nearest card before the partition is taken.
        const auto distanceTo = [&](const Device &card) {
            const qint64 distance = qint64(part.described.name.toInt()) - card.described.name.toInt();
            return distance > 0 ? distance : std::numeric_limits<qint64>::max();
        };
        Device *owner = nullptr;
        for (Device &card : devices | std::views::values) {
            if (card.partition == 0 && card.exporter == part.exporter && card.board == part.board &&
                (!owner || distanceTo(card) < distanceTo(*owner)))
                owner = &card;
        }
        if (!owner)
            continue;
        owner->hasPartitions = true;
        owner->described.pods += part.described.pods;
        owner->described.pods.removeDuplicates();
    }
    std::erase_if(devices, [](const auto &entry) { return entry.second.partition > 0; });
}

NodeGpus GpuSamples::Node::finished(const QString &name) const
{
    NodeGpus gpus{.takenAt = takenAt, .faults = faults, .namesCards = namesCards};
    gpus.devices.reserve(devices.size());
    for (const Device &device : devices | std::views::values)
        gpus.devices.push_back(device.finished());
    std::ranges::sort(gpus.devices, {}, [](const GpuDevice &one) {
        return std::tuple(one.vendor, one.card().toInt(), one.name);
    });
    QHash<QString, QString> cardByUuid;
    for (GpuDevice &device : gpus.devices) {
        const bool isSum = device.isWholeNode || device.pods.contains(device.name);
        const bool isTaken = cardByUuid.value(device.uuid, device.card()) != device.card();
        if (!isSum && (device.uuid.isEmpty() || isTaken))
            device.uuid = u"%1/%2/%3"_s.arg(name, device.vendor, device.card());
        cardByUuid.insert(device.uuid, device.card());
        // Each vendor counts from 0. NVIDIA's cards keep their names, since faults and charts go by those.
        if (exporterByVendor.size() > 1 && device.vendor != dcgmExporter().vendor && !isSum)
            device.name.prepend(device.vendor + u' ');
    }
    return gpus;
}

const GpuExporter *GpuSamples::add(const QString &node, const QString &metric, const Labels &labels,
                                   double value, Timestamp at)
{
    const GpuExporter *exporter = gpuExporterOfMetric(metric);
    if (!exporter)
        return nullptr;
    const GpuLabels &names = exporter->labels;
    const GpuMetric *known = exporter->metricNamed(metric);
    const QString holder = names.holderIn(labels);
    const QString uuid = firstLabelOf(labels, names.uuid);
    const QString card = labels.value(names.card, uuid);
    // A DCGM series without a card is taken as a sum made by a recording rule. That is not assumed for other
    // exporters, since other software uses their metric names too.
    if (card.isEmpty() && exporter->isDcgm && known) {
        addSum(node, metric, holder, value, at);
        return exporter;
    }
    if (card.isEmpty() || (known && !hasAllLabels(labels, known->where)))
        return nullptr;

    Node &read = m_nodes[node];
    read.takenAt = at;
    if (read.exporterByVendor.value(exporter->vendor, exporter) != exporter)
        return exporter;
    read.exporterByVendor.insert(exporter->vendor, exporter);
    read.namesCards |= exporter->isDcgm;
    if (!known) {
        read.addFault(metric, card, value);
        return exporter;
    }

    const QString instance = labels.value(names.instance);
    // Only DCGM gives every series the UUID of its card. The UUID keeps two cards apart when two exporters in
    // containers both call theirs card 0.
    const QString identity = exporter->isDcgm && !uuid.isEmpty() ? uuid : card;
    Device &device = read.devices[u"%1 %2 %3"_s.arg(exporter->name, identity, instance)];
    if (!device.exporter) {
        const QString profile = labels.value(names.profile);
        device = {
            .exporter = exporter,
            .described = {.name = instance.isEmpty() ? card : u"%1/%2#%3"_s.arg(card, profile, instance),
                          .uuid = uuid,
                          // A profile such as 3g.40gb begins with its slices.
                          .migSlices = profile.left(1).toInt()},
            .isMig = !instance.isEmpty(),
            .partition = labels.value(names.partition).toUShort(),
            .board = labels.value(names.board)};
    }
    device.add(*known, labels, holder, value);
    return exporter;
}

void GpuSamples::addSum(const QString &node, const QString &metric, const QString &holder, double value,
                        Timestamp at)
{
    const GpuExporter *exporter = gpuExporterOfMetric(metric);
    const GpuMetric *known = exporter ? exporter->metricNamed(metric) : nullptr;
    if (!known)
        return;
    addNode(node, at);
    Device &device = m_nodes[node].devices[exporter->name + u'/' + holder];
    if (!device.exporter)
        device = {.exporter = exporter, .described = {.name = holder, .isWholeNode = holder.isEmpty()}};
    device.add(*known, {}, holder, value);
}

bool GpuSamples::addPage(const QString &node, const Exposition &page, Timestamp at)
{
    bool anyCard = false;
    std::string_view lastName;
    QString name;
    for (const Sample &sample : page.samples() | std::views::take(limits::chartedSamples)) {
        if (std::exchange(lastName, sample.name) != sample.name)
            name = fromUtf8(sample.name);
        if (gpuExporterOfMetric(name) && add(node, name, sample.labels(), sample.value, at))
            anyCard = true;
    }
    return anyCard;
}

QHash<QString, NodeGpus> GpuSamples::take(const QSet<QString> &unfinished)
{
    QHash<QString, NodeGpus> all;
    for (auto &[name, node] : m_nodes) {
        if (unfinished.contains(name))
            continue;
        node.foldPartitions();
        all.insert(name, node.finished(name));
    }
    std::erase_if(m_nodes, [&](const auto &entry) { return all.contains(entry.first); });
    return all;
}

} // namespace batchscope
