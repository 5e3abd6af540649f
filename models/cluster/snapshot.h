#pragma once

#include "models/cluster/podtotals.h"
#include "models/cluster/queuerecords.h"
#include "models/cluster/recordtable.h"
#include "models/cluster/schedulerconfig.h"
#include "models/cluster/source.h"
#include "models/cluster/trends.h"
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

class Scheduler;

/// What is known of one scheduler. Each has tables of its own, since a list replaces all that a table holds.
struct SchedulerState {
    SchedulerInfo info;
    const Scheduler *rules = nullptr;
    RecordTable<QueueEntry> entries;
    RecordTable<QueueRecord> queues;
    RecordTable<QueueRecord> localQueues;
    RecordTable<QueueRecord> cohorts;
    RecordTable<FlavorRecord> flavors;
    std::optional<Integrations> integrations;
    std::optional<LoadPlugins> loadPlugins;
    QString version; ///< Empty if it is not known.
};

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
    std::deque<SchedulerState> schedulers;
    RecordTable<OwnedRecord> services;
    RecordTable<OwnedRecord> provisioningRequests;
    QSet<QString> scalingUpFor; ///< Pods, as "namespace/name".
    QHash<QString, NodeSample> nodeSamples;
    QString usageSource; ///< Of `nodeSamples`. Empty while there are none.
    QHash<QString, std::shared_ptr<const NodeGpus>> gpuReadings;
    QHash<QString, double> nodeMetric; ///< The custom metric that the operator chose.
    Trends trends;
    double idlePercent = 0; ///< Every stretch in `trends.idlePods` stayed under it.
    QString clusterId;      ///< The UID of kube-system, where that can be read.
    std::vector<Source> sources;

    /// Replaces the samples, and adds them to the trends.
    void takeNodeSamples(const QHash<QString, NodeSample> &samples, const QString &from);
    /// If they came from that source.
    void dropNodeSamples(const QString &from);

    const Source &source(QAnyStringView name) const { return findSource(sources, name); }

    /// The scheduler that gates whole jobs. It is empty if there is none.
    const SchedulerState &manager() const;
    /// The source that tells which jobs are managed.
    const Source &managedJobsSource() const { return source(manager().info.entrySource); }
    std::optional<bool> isEnabled(const QString &integration) const;
    /// The first scheduler whose plugins for real load are known. It is empty if there is none.
    const SchedulerState &loadAwareScheduler() const;
};

} // namespace batchscope
