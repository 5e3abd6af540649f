#pragma once

#include "models/cluster/snapshot.h"
#include "models/devices/claimresolver.h"
#include "models/devices/devicestock.h"

namespace batchscope {

/// How much of each resource every node has, and how much is free. Only NodeSpace uses this class.
class NodeColumns
{
public:
    /// The value in a column for an amount that cannot be read. It is large enough for any pod, since an
    /// unknown amount is no evidence against a pod.
    static constexpr qint64 unknownRoom = std::numeric_limits<qint64>::max();
    /// The room for pods on a node that does not say how many pods it takes.
    static constexpr qint64 ampleRoom = unknownRoom - 1;
    static constexpr qint64 thousandths = 1000;

    struct Host {
        const NodeRecord *node = nullptr;
        ResourceList held;
        qint64 pods = 0;
        bool isHeldKnown = true;
        bool takesPods = true;
    };
    /// One resource, or one choice of DRA devices, on every node, in millicores or in whole units as the
    /// scheduler counts.
    struct Column {
        ResourceName resource;
        qsizetype index = 0; ///< The column's position among the columns, which stays the same in a copy.
        /// The room on each node when empty, including unhealthy devices, which may come back.
        QList<qint64> most;
        QList<qint64> free;
        QList<qint64> unhealthy;
        std::optional<Quantity> total;
        Quantity unhealthyInTotal;
        Quantity held;
        bool isCounted = true;
        /// The column holds each node's largest part of one card, in thousandths.
        bool isOfFractions = false;
        /// The DRA devices that serve the resource on nodes which do not offer it themselves.
        std::optional<DeviceAsk> ask;

        bool isServedByClaimOn(const NodeRecord &node) const
        {
            return ask && (resource.isDeviceClass() || node.offered(resource) == Quantity());
        }
        qint64 inUnits(Quantity amount) const;
        Quantity quantityOf(qint64 units) const;
    };
    /// What one pod asks of one column.
    struct Ask {
        qsizetype column = 0;
        qint64 amount = 0;
    };
    using Asks = QVarLengthArray<Ask, 6>;

    explicit NodeColumns(const Snapshot &snapshot);

    /// Sorted by name.
    const QList<Host> &hosts() const { return m_hosts; }
    QList<const NodeRecord *> nodes() const;
    std::optional<qsizetype> indexOf(const QString &node) const;
    const ClaimResolver &claims() const { return m_claims; }
    bool knowsAllHeld() const { return m_knowsAllHeld; }
    /// Whether the devices that suit the ask can be counted for each node. They cannot if the selectors or
    /// slices are not fully known, or if some devices belong to no single node.
    bool canCount(const DeviceAsk &ask) const;

    // Any change of room makes these references invalid.
    const Column &at(qsizetype index) const { return *m_columns[size_t(index)]; }
    const Column &of(const ResourceName &resource) const;
    const Column &of(const DeviceAsk &ask) const;
    const Column &ofFractions() const;

    /// Takes the room for `pods` pods on the node. A negative count gives that room back.
    void take(qsizetype node, const ResourceList &requests, const Asks &asks, qint64 pods);
    /// Frees all that the pod holds, the devices of its own claims included.
    void release(qsizetype node, const PodRecord &pod);
    /// Reads again from the snapshot what is held on these nodes.
    void reread(const QSet<QString> &nodes);

private:
    const Column *find(const QString &key) const;
    const Column &keep(const QString &key, Column column) const;
    const Column &addColumn(const QString &key, Column column) const;
    qint64 largestFreePartOn(const Host &host) const;
    const DeviceStock &stockOf(qsizetype node) const;
    DeviceStock &changeStockOf(qsizetype node);
    qint64 freeOn(qsizetype node, const Column &column) const;
    /// Recomputes the node's free room in every column. `added` gives how much more of a resource the node
    /// holds than before.
    template <typename Added>
    void updateColumns(qsizetype node, const Added &added);

    const Snapshot *m_snapshot;
    ClaimResolver m_claims;
    QList<Host> m_hosts;
    bool m_knowsAllHeld = true;
    bool m_hasDynamicDevices = false;
    /// Copies of this object share a column until one of them changes it.
    mutable std::vector<std::shared_ptr<Column>> m_columns;
    mutable QHash<QString, qsizetype> m_indexByKey;
    mutable QList<DeviceStock> m_stocks; ///< One for each host. Empty until a stock is first needed.
};

} // namespace batchscope
