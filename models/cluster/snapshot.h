#pragma once

#include "models/cluster/kueueconfig.h"
#include "models/cluster/podtotals.h"
#include "models/cluster/recordtable.h"
#include "models/cluster/source.h"
#include "models/cluster/trends.h"
#include "models/cluster/volcanoconfig.h"
#include "models/metrics/dcgm.h"

#include <deque>

namespace batchscope {

struct NodeIndex {
    QHash<QString, const NodeRecord *> byName;
    QMap<QString, int> labelKeys; ///< With how many nodes have each.

    void count(const NodeRecord &node, int sign);
};

using JobTable = RecordTable<JobRecord>;
using PodTable = RecordTable<PodRecord, PodTotals>;

/// All that is known of one cluster. A copy is cheap, and shares every record.
struct Snapshot {
    explicit Snapshot(const Catalogue &frameworks = Catalogue::builtIn())
        : catalogue(&frameworks), jobs(frameworks.size()), installed(frameworks.size())
    {
    }

    const Catalogue *catalogue;
    std::deque<JobTable> jobs;                  ///< By framework index.
    std::vector<std::optional<bool>> installed; ///< By framework index.
    PodTable pods;
    RecordTable<NodeRecord, NodeIndex> nodes;
    RecordTable<DeviceSliceRecord> deviceSlices;
    RecordTable<WorkloadRecord> workloads;
    RecordTable<PodGroupRecord> podGroups;
    RecordTable<OwnedRecord> services;
    RecordTable<OwnedRecord> provisioningRequests;
    RecordTable<QueueRecord> localQueues;
    RecordTable<QueueRecord> clusterQueues;
    RecordTable<QueueRecord> cohorts;
    RecordTable<QueueRecord> volcanoQueues;
    RecordTable<FlavorRecord> flavors;
    QSet<QString> scalingUpFor; ///< Pods, as "namespace/name".
    QHash<QString, NodeSample> nodeSamples;
    QString usageSource; ///< Of `nodeSamples`. Empty while there are none.
    QHash<QString, std::shared_ptr<const NodeGpus>> gpuReadings;
    QHash<QString, double> nodeMetric; ///< The custom metric that the operator chose.
    Trends trends;
    std::optional<VolcanoConfig> volcano;
    QString clusterId; ///< The UID of kube-system, where that can be read.
    std::optional<KueueConfig> kueue;
    QString kueueVersion; ///< Empty if it is not known.
    std::vector<Source> sources;

    /// Replaces the samples, and adds them to the trends.
    void takeNodeSamples(const QHash<QString, NodeSample> &samples, const QString &from);
    /// If they came from that source.
    void dropNodeSamples(const QString &from);

    const Source &source(QAnyStringView name) const { return findSource(sources, name); }

    std::optional<bool> isEnabled(const QString &integration) const
    {
        if (kueue)
            return kueue->frameworks.contains(integration);
        return source(sources::kueueConfiguration).state == SourceState::Absent ? std::optional(false)
                                                                                : std::nullopt;
    }
};

} // namespace batchscope
