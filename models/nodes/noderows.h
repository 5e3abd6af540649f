#pragma once

#include "models/cluster/schedulerconfig.h"
#include "models/cluster/trends.h"
#include "models/devices/nodecards.h"
#include "models/metrics/gpusamples.h"
#include "models/nodes/nodehealth.h"
#include "models/nodes/pluginverdict.h"

namespace batchscope {

/// The parts of an Analysis that concern nodes.

/// The amounts of one resource, in cores, bytes or devices.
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
    /// The scheduler whose configuration sets the thresholds. It measures load by its own source, so our
    /// verdicts are then estimates. Empty for the operator's own thresholds.
    QString scheduler;
    std::vector<PluginVerdict> plugins; ///< The load-aware scheduler's plugins, including inert ones.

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
    bool takesPods = true; ///< See `NodeRecord::takesPods`.
    bool isVirtual = false;

    Gauge cpu;
    Gauge memory;
    /// What the scheduler counts as GPUs. `used` adds up the devices' utilization, a busy one being 1.
    Gauge gpu;
    std::optional<NodeLoad> load;
    /// The mean load. Once it is known, `load` is judged by it instead of by the latest sample.
    std::optional<LoadWindow::Load> mean;
    NodeCards cards;
    std::shared_ptr<const NodeGpus> readings;
    std::optional<double> gpuUtilization;
    std::optional<double> metric; ///< The custom metric that the operator chose.
    /// The scheduler's plugins that would refuse the node new pods. The optional is empty if that depends on
    /// a load that is not known.
    std::optional<QStringList> closedBy = QStringList();
    NodeHealth health;
    /// The time that `mean` covers, if it comes from history. Otherwise zero.
    Duration recordedMeanOver{0};

    /// "Ready", "Not ready", "Ready, cordoned".
    QString condition() const;
    bool isTainted() const;
    /// The GPU model, spelled as in usage reports. Empty if it is not known.
    QString gpuModel() const;
    bool isClosed() const { return closedBy && !closedBy->isEmpty(); }
    bool hasDevices() const { return !cards.resources.empty() || cards.isPartial || readings; }
    /// The node's whole GPUs, without replicas and slices.
    Gauge wholeGpus() const { return {cards.whole, cards.taken, gpu.used}; }
    /// The use that the load is judged by, in cores or bytes: the mean, or else the latest sample.
    std::optional<double> judgedCpu() const { return mean ? mean->cores : cpu.used; }
    std::optional<double> judgedMemory() const { return mean ? mean->bytes : memory.used; }
    /// Says what the load is judged by, such as "10-minute mean" or "latest sample".
    QString loadBasis() const;
};

/// Sentences on the plugin's thresholds, its source, whether it works, and the nodes that it closes.
QStringList describePlugin(const PluginVerdict &verdict, const std::vector<NodeRow> &nodes);

/// Sums over the real nodes whose figures are known.
struct NodeTotals {
    Gauge cpu; ///< For both CPU and memory, `allocatable` covers only the nodes that have a sample.
    Gauge memory;
    Gauge gpu; ///< Whole GPUs only.
    qsizetype sampled = 0;
    std::vector<DeviceCount> devices;
    Gauge cards; ///< The physical cards, and how many are held, over the nodes for which both are known.
    qsizetype nodesOfUnknownCards = 0;
    bool sharesCards = false;
    bool lacksDevices = false; ///< Some DRA devices are missing from the figures of GPUs.
    /// Whole GPUs that no pod holds, on nodes that take pods.
    std::optional<double> freeGpus;
    /// Whole GPUs that no pod holds, but that are tainted or on nodes which take no pods. Held, free and
    /// unavailable GPUs add up to the total.
    std::optional<double> unavailableGpus;
    /// Over the nodes that have a reading: the whole GPUs that are held, and their utilization added up.
    Gauge readGpus;
    qsizetype unreadGpuNodes = 0; ///< Nodes on which pods hold GPUs, and that have no reading.

    /// A sentence on the physical cards. Empty where all are handed out whole.
    QString describeCards() const;
};

} // namespace batchscope
