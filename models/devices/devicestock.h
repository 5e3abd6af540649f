#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// The devices that DRA drivers publish for one node, and which of them are taken. Copy it and change the
/// copy to try something out. It lasts as long as the snapshot is unchanged.
class DeviceStock
{
public:
    struct Item {
        const Device *device = nullptr;
        const DeviceSliceRecord *slice = nullptr;
        /// The first item that is on the same card, which may be this one. -1 for a part whose card is not
        /// known.
        qsizetype card = -1;
        bool isTainted = false;
        int claims = 0;              ///< That it is allocated to.
        bool isTakenOnTrial = false; ///< By `take`, which counts as one of those claims.
    };

    /// Of the devices that suit one request. Each amount is empty where it cannot be told.
    struct Room {
        std::optional<qint64> most; ///< If none were allocated or tainted.
        std::optional<qint64> free;
        qint64 tainted = 0;
    };

    DeviceStock() = default;
    DeviceStock(const Snapshot &snapshot, const QString &node);

    const QList<Item> &items() const { return m_items; }
    /// Those that hold any of the items.
    const QList<const ClaimRecord *> &claims() const { return m_claims; }
    /// The drivers that have yet to publish some of the node's slices.
    const QStringList &incompleteDrivers() const { return m_incompleteDrivers; }
    /// Whether the allocated device is one of the items, or would be if it were still published.
    bool covers(const AllocatedDevice &allocated) const;

    /// For an item that is a whole GPU or no GPU. A card is taken once any part or twin of it is.
    bool isTaken(const Item &item) const;
    bool isFree(const Item &item) const { return !item.isTainted && !isTaken(item); }
    Room roomFor(const DeviceAsk &ask) const;

    /// Takes as many of them as are free. With a negative count, it gives back some that were taken so.
    void take(const DeviceAsk &ask, qint64 count);
    void release(const ClaimRecord &claim) { countClaim(claim, -1); }

private:
    void addSlice(const DeviceSliceRecord &slice, const QString &node, const Snapshot &snapshot);
    /// Returns whether the claim has any of the items.
    bool countClaim(const ClaimRecord &claim, int sign);

    const SliceIndex *m_slices = nullptr;
    QString m_node;
    QList<Item> m_items;
    QList<const ClaimRecord *> m_claims;
    QStringList m_incompleteDrivers;
    bool m_knowsClaims = true;
};

/// Whether every claim of the cluster is known, so that a device which none of them has is free.
bool knowsAllClaims(const Snapshot &snapshot);

} // namespace batchscope
