#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// The devices that DRA drivers publish for one node, and which of them are taken. To try something out,
/// change a copy. It is valid while the snapshot is unchanged.
class DeviceStock
{
public:
    struct Item {
        const Device *device = nullptr;
        const DeviceSliceRecord *slice = nullptr;
        /// The index of the first item on the same card, which may be this item. -1 for a partition whose
        /// card is not known.
        qsizetype card = -1;
        bool isTainted = false;
        int claims = 0;              ///< The number of claims that the device is allocated to.
        bool isTakenOnTrial = false; ///< `take` has taken the device, which counts as one of `claims`.
    };

    /// Counts of the devices that suit one request. An amount is empty if it cannot be told.
    struct Room {
        std::optional<qint64> most; ///< How many would be free if none were allocated or tainted.
        std::optional<qint64> free;
        qint64 tainted = 0;
    };

    DeviceStock() = default;
    DeviceStock(const Snapshot &snapshot, const QString &node);

    const QList<Item> &items() const { return m_items; }
    /// The claims that hold any of the node's devices.
    const QList<const ClaimRecord *> &claims() const { return m_claims; }
    /// The drivers that have yet to publish some of the node's slices.
    const QStringList &incompleteDrivers() const { return m_incompleteDrivers; }
    /// Whether the allocated device is one of the items, or would be if it were still published.
    bool covers(const AllocatedDevice &allocated) const;

    /// Whether the item is in use. A whole GPU is also in use once a partition of its card, or another device
    /// for the same card, is. Do not call it for a partition.
    bool isTaken(const Item &item) const;
    bool isFree(const Item &item) const { return !item.isTainted && !isTaken(item); }
    Room roomFor(const DeviceAsk &ask) const;

    /// Takes up to `count` free devices that suit the ask. A negative count gives back devices that this
    /// function took.
    void take(const DeviceAsk &ask, qint64 count);
    void release(const ClaimRecord &claim) { countClaim(claim, -1); }

private:
    void addSlice(const DeviceSliceRecord &slice, const QString &node, const Snapshot &snapshot);
    /// Adds `sign` to the count of each item that the claim holds. Returns whether the claim holds any.
    bool countClaim(const ClaimRecord &claim, int sign);

    const SliceIndex *m_slices = nullptr;
    QString m_node;
    QList<Item> m_items;
    QList<const ClaimRecord *> m_claims;
    QStringList m_incompleteDrivers;
    bool m_knowsClaims = true;
};

/// Whether every claim of the cluster is known, so that a device which is in no claim is surely free.
bool knowsAllClaims(const Snapshot &snapshot);

} // namespace batchscope
