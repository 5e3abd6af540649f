#pragma once

#include "models/cluster/gpudrivers.h"
#include "models/cluster/recordtable.h"

namespace batchscope {

/// Records of the objects of Dynamic Resource Allocation. A pool is called "driver/name" here, since each
/// driver names its own pools.

/// What many devices have in common.
struct DeviceTraits {
    const GpuDriver *gpuDriver = nullptr; ///< Null unless the driver is a known driver of GPUs.
    QString driver;
    QMap<QString, QString> attributes; ///< In the form of `DeviceSelection::attributes`, without the UUIDs.
    DeviceType type = DeviceType::Other;
    QString profile;
    QString model;
    QString address;             ///< Identifies the device's card, if an attribute does.
    std::optional<double> share; ///< The part of a card that the device is.
    std::optional<Quantity> memory;
    bool overlapsOthers = false; ///< The device draws on counters that other devices draw on too.
    bool allowsSeveralClaims = false;
};

struct Device {
    QString name;
    QString node; ///< Empty for a device that is not tied to a single node.
    QString uuid;
    QString parentUuid;
    std::shared_ptr<const DeviceTraits> traits;
    bool isTainted = false;

    /// A key for the physical card. Devices of one pool that are on the same card have equal keys. Empty for
    /// a partition whose card is not known.
    const QString &card() const;
    const QString &cardUuid() const { return parentUuid.isEmpty() ? uuid : parentUuid; }
    /// Whether the device satisfies the selection. Terms that were not understood are ignored.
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
    // By driver: how many devices are partitions of GPUs, and how many are not tied to a single node.
    QHash<QString, qint64> partitions;
    QHash<QString, qint64> withoutNode;

    /// Whether the slice is of its pool's highest generation. Older slices do not count.
    bool isCurrent(const DeviceSliceRecord &slice) const;
    /// False while the driver has yet to publish some slices of this slice's generation.
    bool isPoolComplete(const DeviceSliceRecord &slice) const;
    /// Null for a device that is not published now.
    const Device *find(const QString &pool, const QString &name) const;
    void count(const DeviceSliceRecord &slice, int sign);
};

struct DeviceClassRecord : Identity {
    DeviceSelection selection;
    /// The class serves requests for this resource on nodes that do not offer the resource themselves.
    QString extendedResource;
};

/// A request of a claim, or one of its alternatives.
struct DeviceRequest {
    QString name; ///< The name by which an allocation's results refer to the request.
    QString deviceClass;
    DeviceSelection selection;
    std::optional<qint64> count; ///< Empty if the request is for all of a node's devices.
    bool toleratesTaints = false;
    bool asksForCapacity = false; ///< If so, the request may get only a part of each device.
};

/// The requests of a claim, each with its alternatives. Requests for admin access are left out, since they
/// take no device away from others.
using ClaimSpec = std::vector<std::vector<DeviceRequest>>;

struct AllocatedDevice {
    QString pool;
    QString name;
    /// Points into the claim's spec. Null if the spec has no such request.
    const DeviceRequest *request = nullptr;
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

/// A DeviceTaintRule. An empty `driver`, `pool` or `device` matches any.
struct DeviceTaintRecord : Identity {
    bool repels = false;
    QString driver;
    QString pool;
    QString device;

    bool taints(const DeviceSliceRecord &slice, const Device &published) const;
};

/// All the DRA objects of one cluster.
struct DraTables {
    RecordTable<DeviceSliceRecord, SliceIndex> slices;
    NamedTable<DeviceClassRecord> classes;
    RecordTable<ClaimRecord, ClaimIndex> claims;
    NamedTable<ClaimRecord> templates;
    RecordTable<DeviceTaintRecord> taintRules;
};

} // namespace batchscope
