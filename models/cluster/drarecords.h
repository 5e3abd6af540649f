#pragma once

#include "models/cluster/gpudrivers.h"
#include "models/cluster/recordtable.h"

namespace batchscope {

/// The objects of Dynamic Resource Allocation. A pool goes by "driver/name", since each driver names its own.

/// What many devices have in common.
struct DeviceTraits {
    const GpuDriver *gpuDriver = nullptr; ///< Null for a driver of other devices.
    QString driver;
    QMap<QString, QString> attributes; ///< As a DeviceSelection has them, without the UUIDs.
    DeviceType type = DeviceType::Other;
    QString profile;
    QString model;
    QString address;             ///< Of its card, where an attribute tells it.
    std::optional<double> share; ///< Of a card.
    std::optional<Quantity> memory;
    bool overlapsOthers = false; ///< It draws on counters that other devices draw on too.
    bool allowsSeveralClaims = false;
};

struct Device {
    QString name;
    QString node; ///< Empty for a device that belongs to no one node.
    QString uuid;
    QString parentUuid;
    std::shared_ptr<const DeviceTraits> traits;
    bool isTainted = false;

    /// Equal for the devices of one pool that are on one card. Empty for a part whose card is not known.
    const QString &card() const;
    const QString &cardUuid() const { return parentUuid.isEmpty() ? uuid : parentUuid; }
    /// By the terms that could be read.
    bool matches(const DeviceSelection &selection) const;
};

/// A ResourceSlice.
struct DeviceSliceRecord : Identity {
    QString driver;
    QString pool;
    QString node;
    qint64 generation = 0;
    qint64 slicesInPool = 0;
    std::vector<Device> devices;
};

struct SliceIndex {
    using Slices = QList<const DeviceSliceRecord *>;

    QHash<QString, Slices> byPool;
    QHash<QString, Slices> byNode;
    // Each of these counts devices by their driver.
    QHash<QString, qint64> partitions;
    QHash<QString, qint64> withoutNode;

    /// Only the slices of a pool's highest generation count.
    bool isCurrent(const DeviceSliceRecord &slice) const;
    /// False while a driver has yet to publish some slices of that generation.
    bool isPoolComplete(const DeviceSliceRecord &slice) const;
    /// Null for a device that is not published now.
    const Device *find(const QString &pool, const QString &name) const;
    void count(const DeviceSliceRecord &slice, int sign);
};

struct DeviceClassRecord : Identity {
    DeviceSelection selection;
    QString extendedResource; ///< Requests for it are served from this class, on nodes that do not offer it.
};

/// A request of a claim, or one of its alternatives.
struct DeviceRequest {
    QString name; ///< As an allocation's results give it.
    QString deviceClass;
    DeviceSelection selection;
    std::optional<qint64> count; ///< Nothing for all of a node's devices.
    bool toleratesTaints = false;
    bool asksForCapacity = false; ///< It may then get only a part of each device.
};

/// The requests of a claim, each with its alternatives. Those for admin access are left out, since they take
/// nothing.
using ClaimSpec = std::vector<std::vector<DeviceRequest>>;

struct AllocatedDevice {
    QString pool;
    QString name;
    const DeviceRequest *request = nullptr; ///< In its claim's spec. Null if that has no such request.
    std::optional<double> consumedMemory;

    QStringView driver() const { return QStringView(pool).left(pool.indexOf(u'/')); }
};

/// A ResourceClaim or a ResourceClaimTemplate.
struct ClaimRecord : Identity {
    std::shared_ptr<const ClaimSpec> spec; ///< Never null. Equal claims share it.
    bool isAllocated = false;
    std::vector<AllocatedDevice> devices;
};

struct ClaimIndex : NameIndex<ClaimRecord> {
    QHash<QString, QList<const ClaimRecord *>> byPool;

    void count(const ClaimRecord &claim, int sign);
};

/// A DeviceTaintRule. An empty name selects any.
struct DeviceTaintRecord : Identity {
    bool repels = false;
    QString driver;
    QString pool;
    QString device;

    bool taints(const DeviceSliceRecord &slice, const Device &published) const;
};

/// All of those objects in one cluster.
struct DraTables {
    RecordTable<DeviceSliceRecord, SliceIndex> slices;
    NamedTable<DeviceClassRecord> classes;
    RecordTable<ClaimRecord, ClaimIndex> claims;
    NamedTable<ClaimRecord> templates;
    RecordTable<DeviceTaintRecord> taintRules;
};

} // namespace batchscope
