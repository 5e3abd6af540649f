#include "models/nodes/gpuproblems.h"

#include "models/support/format.h"

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

QString meaningOfXid(qint64 code)
{
    static const QHash<qint64, const char *> meanings{
        {46, QT_TR_NOOP("it stopped processing")},
        {48, QT_TR_NOOP("its memory had a double-bit error")},
        {54, QT_TR_NOOP("its auxiliary power is not connected")},
        {62, QT_TR_NOOP("its internal controller halted")},
        {63, QT_TR_NOOP("a row of its memory is to be remapped")},
        {64, QT_TR_NOOP("a row of its memory could not be remapped")},
        {74, QT_TR_NOOP("an NVLink failed")},
        {79, QT_TR_NOOP("it fell off the bus")},
        {92, QT_TR_NOOP("its memory has many single-bit errors")},
        {94, QT_TR_NOOP("a memory error hit one program")},
        {95, QT_TR_NOOP("a memory error could not be contained")},
        {109, QT_TR_NOOP("a context switch timed out")},
        {119, QT_TR_NOOP("its system processor did not answer")},
        {120, QT_TR_NOOP("its system processor failed")},
        {140, QT_TR_NOOP("a memory error could not be recovered from")},
        {143, QT_TR_NOOP("it could not be initialized")}};
    return meanings.contains(code) ? tr(meanings[code]) : QString();
}

NodeProblem problemOfXid(const GpuFault &fault, const NodeGpus &gpus, const QString &gpu)
{
    const QString meaning = meaningOfXid(fault.value);
    const QString code = QString::number(fault.value);
    NodeProblem problem{NodeProblem::Kind::Xid, fault.isSevere() ? Health::Faulty : Health::Suspect,
                        meaning.isEmpty()
                            ? tr("%1 reports XID %2.").arg(gpu, code)
                            : tr("%1 reports XID %2, which means that %3.").arg(gpu, code, meaning)};
    const auto isAtWork = [&](const GpuDevice &device) {
        return device.utilization > 0 && device.card() == fault.card;
    };
    if (fault.isSevere() && std::ranges::any_of(gpus.devices, isAtWork)) {
        problem.severity = Health::Suspect;
        problem.message += tr(" The GPU is busy, so this XID may date from before a reset.");
    }
    return problem;
}

NodeProblem problemOfFault(const GpuFault &fault, const NodeGpus &gpus)
{
    using Kind = NodeProblem::Kind;
    constexpr qint64 heat = 0x20 | 0x40;
    constexpr qint64 powerBrake = 0x80;
    const QString gpu = fault.card.isEmpty() ? tr("A GPU") : tr("GPU %1").arg(plainLine(fault.card, 60));
    switch (fault.kind) {
    case GpuFault::Kind::Xid:
        return problemOfXid(fault, gpus, gpu);
    case GpuFault::Kind::DoubleBitErrors:
        return {
            Kind::Ecc, Health::Faulty,
            tr("%1 has had %2 since its last reset.")
                .arg(gpu, countOf(fault.value, "uncorrectable memory error", "uncorrectable memory errors"))};
    case GpuFault::Kind::RemapFailed:
        return {Kind::RowRemap, Health::Faulty, tr("%1 could not remap a bad row of its memory.").arg(gpu)};
    case GpuFault::Kind::RemapPending:
        return {Kind::RowRemap, Health::Suspect,
                tr("%1 needs a reset to remap a bad row of its memory.").arg(gpu)};
    case GpuFault::Kind::Throttled:
        break;
    }
    const QString text = (fault.value & heat) != 0 ? tr("%1 is slowed down because it is too hot.")
                         : (fault.value & powerBrake) != 0
                             ? tr("%1 is slowed down by the power supply's brake.")
                             : tr("%1 is slowed down by its hardware, for heat or power.");
    return {Kind::Throttling, Health::Suspect, text.arg(gpu)};
}

bool hasCapacityOf(const NodeRecord &node, QStringView prefix)
{
    const auto isOne = [&](const ResourceList::Entry &one) {
        return one.amount > Quantity() && one.name.text().startsWith(prefix);
    };
    return std::ranges::any_of(node.allocatable, isOne) || std::ranges::any_of(node.unhealthy, isOne);
}

bool publishesNvidiaGpus(const NodeRecord &node, const Snapshot &snapshot)
{
    return std::ranges::count(snapshot.dra.slices.totals().byNode.value(node.name), u"gpu.nvidia.com"_s,
                              &DeviceSliceRecord::driver) > 0;
}

bool usesDeviceClaims(const NodeRecord &node, const Snapshot &snapshot)
{
    const auto hasClaims = [](const PodRecord *pod) {
        return pod->shares() && !pod->shares()->claims.empty();
    };
    return publishesNvidiaGpus(node, snapshot) ||
           std::ranges::any_of(snapshot.pods.totals().on(node.name).residents, hasClaims);
}

void addDeviceCounts(NodeHealth &health, const NodeRecord &node, const Snapshot &snapshot)
{
    for (const auto &[name, lacking] : node.unhealthy) {
        // Resources in Kubernetes' own domain are amounts that an agent works out, and not devices.
        if (name.text().contains(u"kubernetes.io/"))
            continue;
        const qint64 offered = node.allocatable[name].units();
        const QString all = formatCount(offered + lacking.units());
        const QString resource = plainLine(name.text());
        health.add({NodeProblem::Kind::UnhealthyDevices, offered > 0 ? Health::Faulty : Health::Suspect,
                    offered > 0
                        ? tr("The kubelet offers only %1 of its %2 %3, and counts the rest as unhealthy.")
                              .arg(formatCount(offered), all, resource)
                        : tr("The kubelet offers 0 of %1 %2. The device plugin may be restarting.")
                              .arg(all, resource)});
    }

    const ResourceName &gpu = ResourceName::nvidiaGpu();
    const qint64 capacity = (node.allocatable[gpu] + node.unhealthy[gpu]).units();
    if (capacity == 0)
        return;
    const qint64 expected = qint64(node.labels.value(u"nvidia.com/gpu.count"_s).toInt()) *
                            std::max(node.labels.value(u"nvidia.com/gpu.replicas"_s).toInt(), 1);
    // GPUs that are partitioned, shared or handed out through DRA are offered under other names, so they are
    // not missing.
    if (capacity < expected && !hasCapacityOf(node, u"nvidia.com/mig-") &&
        !hasCapacityOf(node, u"nvidia.com/gpu.") && !usesDeviceClaims(node, snapshot))
        health.add({NodeProblem::Kind::MissingGpus, Health::Faulty,
                    tr("The kubelet finds %1 nvidia.com/gpu, and the node's labels say that it has %2.")
                        .arg(formatCount(capacity), formatCount(expected))});
}

} // namespace

void addGpuProblems(NodeHealth &health, const NodeRecord &node, const Snapshot &snapshot, Timestamp now)
{
    if (node.isVirtual)
        return;
    const std::shared_ptr<const NodeGpus> gpus = snapshot.gpuReadings.value(node.name);
    const bool isRead = gpus && gpus->namesCards && now - gpus->takenAt <= oldestUsableSample;
    const int labelled = node.labels.value(u"nvidia.com/gpu.count"_s).toInt();
    if (isRead ? std::ranges::count(gpus->devices, u"NVIDIA"_s, &GpuDevice::vendor) < labelled
               : labelled > 0 || node.isRegistered || hasCapacityOf(node, u"nvidia.com/") ||
                     publishesNvidiaGpus(node, snapshot)) {
        health.state = Health::Unknown;
        health.whyUnknown =
            tr("Batchscope has no recent reading from DCGM exporter for some or all of its GPUs.");
    }
    if (isRead) {
        for (const GpuFault &fault : gpus->faults) {
            if (fault.kind == GpuFault::Kind::Xid && isApplicationXid(fault.value))
                continue;
            NodeProblem problem = problemOfFault(fault, *gpus);
            problem.since = fault.since;
            problem.device = fault.card;
            problem.isAboutGpus = fault.kind != GpuFault::Kind::Throttled;
            health.add(std::move(problem));
        }
    }
    // Drivers and device plugins come up some minutes after the kubelet.
    if (node.ready == true && now - node.readinessSince().value_or(Timestamp()) >= 15min)
        addDeviceCounts(health, node, snapshot);
}

} // namespace batchscope
