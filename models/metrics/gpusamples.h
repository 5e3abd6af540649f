#pragma once

#include "models/metrics/exposition.h"
#include "models/metrics/gpufaults.h"
#include "models/support/clock.h"
#include "models/support/series.h"

#include <QHash>
#include <QSet>

#include <map>

namespace batchscope {

struct GpuExporter;
struct GpuMetric;

/// A GPU or MIG instance. Through the custom metrics API, all of a pod's or a node's GPUs together.
struct GpuDevice {
    QString name; ///< "3", "3/1g.10gb#7" or a PCI address. Beside another vendor's cards, "AMD 3".
    /// Unique to the card, and made up of its node and name where the exporter gives none. A card's MIG
    /// instances share it. Empty only for the sums of the custom metrics API.
    QString uuid;
    QString model;
    bool isWholeNode = false;
    int migSlices = 0;                 ///< The compute slices of a MIG instance. 0 for a whole card.
    std::optional<double> utilization; ///< In percent.
    std::optional<double> memoryUsed;  ///< In bytes.
    std::optional<double> memoryTotal; ///< In bytes.
    QStringList pods;                  ///< The pods that hold the device, as "namespace/name".
    QStringList jobs;                  ///< The jobs of `pods`, as "namespace/name".
    QString vendor;                    ///< As in resources/gpu-exporters.yaml.

    /// The name that all MIG instances of a card share.
    QString card() const { return name.section(u'/', 0, 0); }
};

struct NodeGpus {
    std::vector<GpuDevice> devices;
    Timestamp takenAt;
    /// Includes the XIDs that programs cause. A card reports only its latest XID, so such a code may hide an
    /// earlier fault.
    std::vector<GpuFault> faults;
    /// Whether DCGM exporter named single cards, so that their faults are known. The custom metrics API gives
    /// only sums, and other vendors' faults are not read.
    bool namesCards = false;

    /// The mean of the valid readings. A MIG instance counts by its share of a card.
    std::optional<double> utilization() const;
};

/// Picks the value of one metric for one device. A shared device has a series for each of its pods, which
/// repeat the device's reading. If the device also has a series of its own, the pods' series hold only their
/// shares, so its own series is preferred.
class DeviceReading
{
public:
    void add(const Labels &labels, double value);
    std::optional<double> value() const;

private:
    /// The best series so far: a rank of how likely it is to be the device's own, and its value.
    std::optional<std::pair<int, double>> m_best;
};

/// Gathers the samples of any GPU exporters into devices, whichever way they came.
class GpuSamples
{
public:
    /// Returns the exporter whose metric it is, or null if the sample tells nothing of a card.
    const GpuExporter *add(const QString &node, const QString &metric, const Labels &labels, double value,
                           Timestamp at);
    /// Adds a figure for all GPUs of the pod `holder` ("namespace/name"), or of the whole node if `holder` is
    /// empty.
    void addSum(const QString &node, const QString &metric, const QString &holder, double value,
                Timestamp at);
    /// Returns whether the page told of any card.
    bool addPage(const QString &node, const Exposition &page, Timestamp at);
    /// Counts the node as read, even if it has no devices.
    void addNode(const QString &node, Timestamp at) { m_nodes[node].takenAt = at; }

    /// Removes and returns the readings of every node except those in `unfinished`, which will get more
    /// samples.
    QHash<QString, NodeGpus> take(const QSet<QString> &unfinished = {});

private:
    /// One metric of a device, by tile or memory module. The empty name is the whole device.
    using Parts = std::map<QString, DeviceReading>;

    struct Device {
        const GpuExporter *exporter = nullptr;
        GpuDevice described;
        bool isMig = false;
        int partition = 0;
        bool hasPartitions = false;
        QString board;
        std::map<const GpuMetric *, Parts> values; ///< A part whose value is impossible has no reading.

        void add(const GpuMetric &metric, const Labels &labels, const QString &holder, double value);
        GpuDevice finished() const;
    };
    struct Node {
        std::map<QString, Device> devices;
        /// Two exporters of one vendor tell of the same cards, so only the first counts.
        QHash<QString, const GpuExporter *> exporterByVendor;
        Timestamp takenAt;
        std::vector<GpuFault> faults;
        bool namesCards = false;

        void addFault(const QString &metric, const QString &card, double value);
        void foldPartitions();
        NodeGpus finished(const QString &name) const;
    };

    std::map<QString, Node> m_nodes;
};

} // namespace batchscope
