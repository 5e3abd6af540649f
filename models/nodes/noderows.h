#pragma once

#include "models/cluster/schedulerconfig.h"
#include "models/cluster/trends.h"
#include "models/devices/nodecards.h"
#include "models/metrics/gpusamples.h"
#include "models/nodes/nodehealth.h"
#include "models/nodes/pluginverdict.h"

namespace batchscope {

/// The parts of an Analysis that concern nodes.

/// In cores, bytes or devices.
struct Gauge {
    std::optional<double> allocatable;
    std::optional<double> requested;
    std::optional<double> used;

    std::optional<double> usedPercent() const { return percentOf(used); }
    std::optional<double> requestedPercent() const { return percentOf(requested); }
    std::optional<double> percentOf(std::optional<double> amount) const;
};

enum class NodeLoad { Cold, Normal, Hot };
QString keyOf(NodeLoad load);

struct LoadThresholds {
    CpuAndMemory hotAbove;
    CpuAndMemory coldBelow;
    /// The scheduler whose configuration sets them. It judges by a source of its own, so our verdicts are
    /// then estimates. Empty for the operator's own thresholds.
    QString scheduler;
    std::vector<PluginVerdict> plugins; ///< That scheduler's, inert ones included.

    bool operator==(const LoadThresholds &) const = default;
};

struct NodeRow {
    Uid uid;
    QString name;
    QString pool;
    std::optional<bool> ready;
    bool cordoned = false;
    QMap<QString, QString> labels;
    QList<Taint> taints;
    QList<NodeCondition> conditions;
    bool takesPods = true; ///< As `NodeRecord::takesPods`.
    bool isVirtual = false;

    Gauge cpu;
    Gauge memory;
    /// What the scheduler counts as GPUs. `used` adds up the devices' utilization, a busy one being 1.
    Gauge gpu;
    std::optional<NodeLoad> load;
    std::optional<LoadWindow::Load> mean; ///< What `load` goes by, once there is one.
    NodeCards cards;
    std::shared_ptr<const NodeGpus> readings;
    std::optional<double> gpuUtilization;
    std::optional<double> metric; ///< The custom metric that the operator chose.
    /// The scheduler's plugins that would refuse it new pods. Unknown where that depends on an unknown load.
    std::optional<QStringList> closedBy = QStringList();
    NodeHealth health;
    /// Set where `mean` is from history, which keeps means over this time.
    Duration recordedMeanOver{0};

    /// "Ready", "Not ready", "Ready, cordoned".
    QString condition() const;
    bool isTainted() const;
    /// As usage names it. Empty if nothing tells it.
    QString gpuModel() const;
    bool isClosed() const { return closedBy && !closedBy->isEmpty(); }
    bool hasDevices() const { return !cards.resources.empty() || cards.isPartial || readings; }
    /// Without replicas and slices.
    Gauge wholeGpus() const { return {cards.whole, cards.taken, gpu.used}; }
    /// In cores and bytes: the mean, else the latest sample.
    std::optional<double> judgedCpu() const { return mean ? mean->cores : cpu.used; }
    std::optional<double> judgedMemory() const { return mean ? mean->bytes : memory.used; }
    /// "10-minute mean" or "latest sample".
    QString loadBasis() const;
};

/// Sentences on its thresholds, its source, the verdict, and the nodes that it closes.
QStringList describePlugin(const PluginVerdict &verdict, const std::vector<NodeRow> &nodes);

/// Sums over the real nodes whose figures are known.
struct NodeTotals {
    Gauge cpu; ///< `allocatable` covers only the nodes that have a sample, as it does for memory.
    Gauge memory;
    Gauge gpu; ///< Whole ones.
    qsizetype sampled = 0;
    std::vector<DeviceCount> devices;
    Gauge cards; ///< The physical ones, and how many are held, over the nodes for which both are known.
    qsizetype nodesOfUnknownCards = 0;
    bool sharesCards = false;
    bool lacksDevices = false; ///< Some DRA devices are missing from the figures of GPUs.
    /// Whole GPUs that no pod holds, on nodes that take pods.
    std::optional<double> freeGpus;
    /// Whole GPUs that no pod holds, and that are tainted or on the other nodes. With the held and the free
    /// ones, they are all.
    std::optional<double> unavailableGpus;
    /// Over the nodes that have a reading: the whole GPUs that are held, and their utilization added up.
    Gauge readGpus;
    qsizetype unreadGpuNodes = 0; ///< Pods hold GPUs there, and there is no reading.

    /// A sentence on the physical cards. Empty where all are handed out whole.
    QString describeCards() const;
};

} // namespace batchscope
