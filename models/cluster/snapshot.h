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
    QMap<QString, int> labelKeys; ///< With how many nodes have each.

    void count(const NodeRecord &node, int sign);
};

struct StoreServices {
    QStringList addresses; ///< Of the Services that seem to be metrics stores.

    void count(const ServiceRecord &service, int sign);
};

using JobTable = RecordTable<JobRecord>;
using PodTable = RecordTable<PodRecord, PodTotals>;

class Scheduler;
struct SchedulerState;
struct Snapshot;

/// For a scheduler whose pods name their gang. The gang's object does not say how it stands.
class GangRules
{
public:
    virtual ~GangRules() = default;

    /// Sets the state of an entry whose `gang.members` are set.
    virtual void settle(QueueEntry &entry, const SchedulerState &state, const Snapshot &snapshot) const = 0;
};

/// What is known of one scheduler. Each has tables of its own, since a list replaces all that a table holds.
struct SchedulerState {
    SchedulerInfo info;
    const Scheduler *rules = nullptr;
    const GangRules *gangRules = nullptr; ///< Set where `gangs` takes the place of `entries`.
    RecordTable<QueueEntry, EntryTotals> entries;
    NamedTable<QueueEntry> gangs; ///< As their objects have them. A JobIndex gives each job a settled copy.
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
    QString version; ///< Empty if it is not known.
};

/// All that is known of one cluster. A copy is cheap, and shares every record.
struct Snapshot {
    explicit Snapshot(const Catalogue &frameworks = Catalogue::builtIn())
        : catalogue(&frameworks), jobs(frameworks.size()), installed(frameworks.size())
    {
    }

    const Catalogue *catalogue;
    /// A job that has restarted lately is restarting, so its state depends on the time.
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
    std::shared_ptr<const Forecasts> forecasts; ///< Made from an earlier copy. Null while there are none.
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
    /// Whether a scheduler is installed whose queue label makes a job of a Pod or a Deployment, as the job
    /// manager's does.
    bool hasGangQueuesForAnyKind() const;
    std::optional<bool> isEnabled(const QString &integration) const;
    /// Nothing if the answer depends on labels of the namespace that cannot be read.
    std::optional<bool> selectsNamespace(const LabelSelector &selector, const QString &name) const;
    /// Whether the job manager looks at the jobs of that namespace. Nothing if that is not known.
    std::optional<bool> managesNamespace(const QString &name) const;
    /// The first scheduler whose plugins for real load are known. It is empty if there is none.
    const SchedulerState &loadAwareScheduler() const;
    /// Until DRA's objects are there, it cannot be told what a pod with claims holds.
    bool isLoadingDevices() const;
    /// Under a role that cannot list nodes, those that its pods run on.
    NodeNames nodeNames() const;
    /// Of the kinds that take most of its memory.
    qsizetype objectCount() const;
};

} // namespace batchscope
