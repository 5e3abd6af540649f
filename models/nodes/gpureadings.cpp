#include "models/nodes/gpureadings.h"

#include "models/devices/cardtenants.h"
#include "models/devices/holdings.h"

#include <algorithm>

namespace batchscope {

namespace {

/// Adds each card's tenants to the `pods` of its device. An exporter does not name the pods of claims or of
/// shares, and takes KAI's reservation pod for a card's user.
void tieToTenants(std::vector<GpuDevice> &devices, const std::vector<TenantedCard> &cards)
{
    for (GpuDevice &device : devices) {
        const auto card =
            std::ranges::find_if(cards, [&](const TenantedCard &one) { return one.isReadAs(device); });
        // No object says which of a card's MIG instances is whose.
        if (card == cards.end() || device.migSlices > 0)
            continue;
        for (const TenantedCard::Tenant &tenant : card->tenants) {
            if (tenant.pod && !device.pods.contains(tenant.pod->qualifiedName()))
                device.pods.append(tenant.pod->qualifiedName());
        }
    }
}

/// Removes from each device's `pods` the pods that hold no devices on this node.
void tieToPods(std::vector<GpuDevice> &devices, const QList<const PodRecord *> &holders,
               const Snapshot &snapshot)
{
    bool anyTied = false;
    for (GpuDevice &device : devices) {
        device.pods.removeIf([&](const QString &name) {
            return std::ranges::count(holders, name, &PodRecord::qualifiedName) == 0;
        });
        anyTied |= !device.pods.isEmpty();
    }
    // An exporter need not name pods. If a single pod holds all of the node's devices, they must be that
    // pod's.
    if (!anyTied && holders.size() == 1 &&
        (holders.first()->shares()
             ? cardsOf(*holders.first(), snapshot)
             : holders.first()->requests.devices().roundedToUnits()) == std::ssize(devices) &&
        !devices.front().isWholeNode) {
        for (GpuDevice &device : devices)
            device.pods = QStringList{holders.first()->qualifiedName()};
    }
}

/// Dates the faults that are new since the previous reading, and keeps the dates of the others.
void dateFaults(NodeGpus &gpus, const NodeGpus &before)
{
    const bool followsOn = gpus.takenAt - before.takenAt <= oldestUsableSample;
    for (GpuFault &fault : gpus.faults) {
        const auto earlier = std::ranges::find_if(before.faults, [&](const GpuFault &one) {
            // A program's own XID replaces a severe one in the gauge, although the GPU is still faulty.
            const bool isHidden =
                one.kind == GpuFault::Kind::Xid && isApplicationXid(fault.value) && one.isSevere();
            return one.card == fault.card && one.kind == fault.kind && (one.value == fault.value || isHidden);
        });
        const auto isOfCard = [&](const GpuDevice &device) { return device.card() == fault.card; };
        if (earlier != before.faults.end())
            fault = *earlier;
        else if (followsOn && std::ranges::any_of(before.devices, isOfCard))
            fault.since = gpus.takenAt;
    }
}

void nameJobOnDevices(NodeGpus &gpus, const PodRecord &pod, const JobRecord &job)
{
    for (GpuDevice &device : gpus.devices) {
        if (device.pods.contains(pod.qualifiedName()) && !device.jobs.contains(job.qualifiedName()))
            device.jobs.append(job.qualifiedName());
    }
}

/// The number of the pod's devices, if all of them were read and are idle. Otherwise 0.
qint64 idleDevicesOf(const PodRecord &pod, const NodeGpus &gpus, double held, double idlePercent)
{
    qint64 count = 0;
    bool coversAll = false;
    for (const GpuDevice &device : gpus.devices) {
        if (!device.pods.contains(pod.qualifiedName()))
            continue;
        if (!device.utilization || *device.utilization >= idlePercent)
            return 0;
        ++count;
        coversAll |= device.name == pod.qualifiedName();
    }
    return coversAll || double(count) >= held ? count : 0;
}

} // namespace

void takeGpuReadings(Snapshot &snapshot, const JobIndex &jobs, QHash<QString, NodeGpus> readings)
{
    QHash<Uid, IdleStretch> &idle = snapshot.trends.idlePods;
    for (auto &&[name, gpus] : readings.asKeyValueRange()) {
        QList<const PodRecord *> holders = snapshot.pods.totals().on(name).residents;
        holders.removeIf([&](const PodRecord *pod) {
            return !pod->devices || (pod->shares() && cardsOf(*pod, snapshot) == 0);
        });
        if (snapshot.pods.totals().on(name).sharers > 0)
            tieToTenants(gpus.devices, tenantedCardsOn(name, snapshot));
        if (!gpus.devices.empty())
            tieToPods(gpus.devices, holders, snapshot);
        if (const std::shared_ptr<const NodeGpus> before = snapshot.gpuReadings.value(name))
            dateFaults(gpus, *before);

        const bool isFirstLook =
            gpus.takenAt - std::exchange(snapshot.trends.gpusJudgedAt[name], gpus.takenAt) >
            oldestUsableSample;

        for (const PodRecord *pod : std::as_const(holders)) {
            if (const JobRecord *job = jobs.outermostOf(pod->uid))
                nameJobOnDevices(gpus, *pod, *job);
            const double held = cardsOf(*pod, snapshot).value_or(0);
            const qint64 count = idleDevicesOf(*pod, gpus, held, snapshot.idlePercent);
            const IdleStretch last = idle.take(pod->uid);
            const bool goesOn =
                gpus.takenAt - last.span.to <= oldestUsableSample && last.span.from < gpus.takenAt;

            if (count > 0)
                idle.insert(pod->uid, {{goesOn ? last.span.from : gpus.takenAt, gpus.takenAt},
                                       held > 0 ? held : double(count),
                                       goesOn ? last.mayBeOlder : isFirstLook});
        }
        snapshot.gpuReadings.insert(name, std::make_shared<const NodeGpus>(std::move(gpus)));
    }
    snapshot.trends.gpusJudgedAt.removeIf([&](QHash<QString, Timestamp>::iterator entry) {
        return !snapshot.gpuReadings.contains(entry.key());
    });
    idle.removeIf([&](QHash<Uid, IdleStretch>::iterator entry) {
        return !snapshot.pods.records().contains(entry.key());
    });
}

void setIdleThreshold(Snapshot &snapshot, double percent)
{
    if (percent < snapshot.idlePercent) {
        snapshot.trends.idlePods.clear();
        snapshot.trends.gpusJudgedAt.clear();
    }
    snapshot.idlePercent = percent;
}

} // namespace batchscope
