#pragma once

#include "models/metrics/exposition.h"
#include "models/metrics/gpufaults.h"
#include "models/support/clock.h"
#include "models/support/series.h"

#include <QHash>

#include <map>

namespace batchscope {

/// A GPU or MIG instance. Through the custom metrics API, all of a pod's or a node's GPUs together.
struct GpuDevice {
    QString name; ///< "3", or "3/1g.10gb#7".
    QString uuid;
    QString model;
    bool isWholeNode = false;
    int migSlices = 0;                 ///< The compute slices of a MIG instance. 0 for a whole card.
    std::optional<double> utilization; ///< In percent.
    std::optional<double> memoryUsed;  ///< In bytes, as is the next.
    std::optional<double> memoryTotal;
    QStringList pods; ///< That hold it, as "namespace/name".
    QStringList jobs; ///< Of those pods, likewise.

    /// The label `gpu`, which all MIG instances of a card share.
    QString card() const { return name.section(u'/', 0, 0); }
};

struct NodeGpus {
    std::vector<GpuDevice> devices;
    Timestamp takenAt;
    /// With the XIDs that programs cause, since such a code hides an earlier one.
    std::vector<GpuFault> faults;
    /// Whether single cards were read. The custom metrics API gives only their sums, and no faults.
    bool namesCards = false;

    /// The mean of the valid readings. A MIG instance counts by its share of a card.
    std::optional<double> utilization() const;
};

/// One metric of one device. A shared device has a series for each of its pods. Those repeat its reading, or,
/// beside a series of its own, hold only each pod's share.
class DeviceReading
{
public:
    void add(const Labels &labels, double value);
    std::optional<double> value() const;

private:
    /// How likely the series is to be the device's own, and then its value.
    std::optional<std::pair<int, double>> m_best;
};

/// Gathers DCGM exporter's samples into devices, whichever way they came.
class DcgmReadings
{
public:
    /// Those that `add` reads, under the names of every release.
    static const QStringList &metricNames();
    /// The same, with those of faults, which have a meaning only for a single card.
    static const QStringList &metricNamesOfCards();
    /// The labels that `add` reads.
    static const QStringList &labelNames();
    /// The pod that holds the device, as "namespace/name". Empty for none.
    static QString holderIn(const Labels &labels);

    /// Without device labels, the sample is about all GPUs of its pod, or else of the node.
    void add(const QString &node, const QString &metric, const Labels &labels, double value, Timestamp at);
    void addPage(const QString &node, const Exposition &page, Timestamp at);

    size_t nodeCount() const { return m_nodes.size(); }
    QHash<QString, NodeGpus> take();

private:
    struct Device {
        GpuDevice described;
        bool isMig = false;
        QMap<QString, DeviceReading> values; ///< By metric. An impossible value is left out.
    };
    struct Node {
        std::map<QString, Device> devices;
        Timestamp takenAt;
        std::vector<GpuFault> faults;
        bool namesCards = false;
    };

    std::map<QString, Node> m_nodes;
};

} // namespace batchscope
