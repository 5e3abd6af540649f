#pragma once

#include "models/cluster/autoscaling.h"
#include "models/cluster/drarecords.h"
#include "models/cluster/eventnotes.h"
#include "models/cluster/forecast.h"
#include "models/cluster/jobmemory.h"
#include "models/cluster/lognotes.h"
#include "models/cluster/podtotals.h"
#include "models/cluster/queuerecords.h"
#include "models/cluster/recordtable.h"
#include "models/cluster/schedulerconfig.h"
#include "models/cluster/source.h"
#include "models/cluster/trends.h"
#include "models/metrics/gpusamples.h"
#include "models/metrics/nodenames.h"

#include <deque>

namespace batchscope {

struct NodeIndex {
    QHash<QString, const NodeRecord *> byName;
    QMap<QString, int> labelKeys; ///< Every key of a node label, with the number of nodes that have it.

    void count(const NodeRecord &node, int sign);
};

struct StoreServices {
    QStringList addresses; ///< The addresses of the Services that seem to be metrics stores.

    void count(const ServiceRecord &service, int sign);
};

using JobTable = RecordTable<JobRecord>;
using PodTable = RecordTable<PodRecord, PodTotals>;

class Scheduler;
struct SchedulerState;
struct Snapshot;

/// Works out a gang's state from its pods. A scheduler whose pods name their gang needs this, because the
/// gang's own object does not give the state.
class GangRules
{
public:
    virtual ~GangRules() = default;

    /// Sets the state of an entry whose `gang.members` are set.
    virtual void settle(QueueEntry &entry, const SchedulerState &state, const Snapshot &snapshot) const = 0;
};

/// What is known of one scheduler. Each scheduler has its own tables, since a new list replaces all that a
/// table holds.
struct SchedulerState {
    SchedulerInfo info;
    const Scheduler *rules = nullptr;
    const GangRules *gangRules = nullptr; ///< Null unless the scheduler uses `gangs` instead of `entries`.
    RecordTable<QueueEntry, EntryTotals> entries;
    /// The gangs as their objects describe them. A JobIndex gives each job a copy whose state is settled from
    /// the pods.
    NamedTable<QueueEntry> gangs;
    RecordTable<QueueRecord, QueueIndex> queues;
    RecordTable<QueueRecord> localQueues;
    RecordTable<QueueRecord> cohorts;
    NamedTable<FlavorRecord> flavors;
    NamedTable<AdmissionCheckRecord> admissionChecks;
    /// The front of each queue for which the scheduler told its order, by the queue's name.
    QHash<QString, std::vector<ReportedPlace>> reportedLines;
    std::optional<QuotaRules> quotaRules;
    std::optional<Integrations> integrations;
    std::optional<LoadPlugins> loadPlugins;
    QString version; ///< Empty if the scheduler's version is not known.
};

/// All that is known of one cluster. A copy is cheap, and shares every record.
struct Snapshot {
    explicit Snapshot(const Catalogue &frameworks = Catalogue::builtIn())
        : catalogue(&frameworks), jobs(frameworks.size()), installed(frameworks.size())
    {
    }

    const Catalogue *catalogue;
    /// A job's state depends on the time, since a job that has restarted recently counts as restarting.
    Clock clock = systemNow;
    std::deque<JobTable> jobs;                  ///< By framework index.
    std::vector<std::optional<bool>> installed; ///< By framework index.
    PodTable pods;
    RecordTable<NodeRecord, NodeIndex> nodes;
    DraTables dra;
    std::deque<SchedulerState> schedulers;
    RecordTable<ServiceRecord, StoreServices> services;
    AutoscalerTables autoscalers;
    NamedTable<RuntimeRecord> runtimes;
    NamedTable<RuntimeRecord> clusterRuntimes;
    NamedTable<NamespaceRecord> namespaces;
    NamedTable<PriorityClassRecord> priorityClasses;
    EventNotes events;
    LogNotes logs;
    JobMemory memory;
    /// Made from an earlier copy of the snapshot. Null while there are none.
    std::shared_ptr<const Forecasts> forecasts;
    QHash<QString, NodeSample> nodeSamples;
    QString usageSource; ///< The source of `nodeSamples`. Empty while there are no samples.
    QHash<QString, std::shared_ptr<const NodeGpus>> gpuReadings;
    QHash<QString, double> nodeMetric; ///< The custom metric that the operator chose.
    Trends trends;
    double idlePercent = 0; ///< The GPU utilization that every stretch in `trends.idlePods` stayed under.
    QString clusterId;      ///< The UID of kube-system, where that can be read.
    std::vector<Source> sources;

    /// Replaces the samples, and adds them to the trends.
    void takeNodeSamples(const QHash<QString, NodeSample> &samples, const QString &from);
    /// Drops the samples if they came from the source `from`.
    void dropNodeSamples(const QString &from);

    const Source &source(QAnyStringView name) const { return findSource(sources, name); }

    /// The scheduler that gates whole jobs, or an empty state if there is none.
    const SchedulerState &manager() const;
    /// The source that tells which jobs are managed.
    const Source &managedJobsSource() const { return source(manager().info.entrySource); }
    /// Whether a scheduler is installed whose queue label makes a job of a Pod or a Deployment, as the job
    /// manager's does.
    bool hasGangQueuesForAnyKind() const;
    std::optional<bool> isEnabled(const QString &integration) const;
    /// Whether the selector matches the namespace. Empty if that depends on labels of the namespace that
    /// cannot be read.
    std::optional<bool> selectsNamespace(const LabelSelector &selector, const QString &name) const;
    /// Whether the job manager looks at the jobs of the namespace. Empty if that is not known.
    std::optional<bool> managesNamespace(const QString &name) const;
    /// The first scheduler whose load-aware plugins are known, or an empty state if there is none.
    const SchedulerState &loadAwareScheduler() const;
    /// Whether DRA's objects are still loading. Until they have loaded, it is unknown what a pod with claims
    /// holds.
    bool isLoadingDevices() const;
    /// Maps the names and addresses that metrics use for nodes to the nodes' names. If the role cannot list
    /// nodes, the nodes that visible pods run on are used.
    NodeNames nodeNames() const;
    /// The number of objects of the kinds that take most of the snapshot's memory.
    qsizetype objectCount() const;
};

} // namespace batchscope
