#pragma once

#include "models/cluster/kueueconfig.h"
#include "models/cluster/podtotals.h"
#include "models/cluster/recordtable.h"
#include "models/cluster/source.h"

namespace batchscope {

using JobTable = RecordTable<JobRecord>;
using PodTable = RecordTable<PodRecord, PodTotals>;

/// All that is known of one cluster. A copy is cheap, and shares every record.
struct Snapshot {
    explicit Snapshot(const Catalogue &frameworks = Catalogue::builtIn())
        : catalogue(&frameworks), jobs(frameworks.frameworks.size()), installed(frameworks.frameworks.size())
    {
    }

    const Catalogue *catalogue;
    std::deque<JobTable> jobs;                  ///< By framework index.
    std::vector<std::optional<bool>> installed; ///< By framework index.
    PodTable pods;
    RecordTable<NodeRecord> nodes;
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
    std::optional<KueueConfig> kueue;
    std::vector<Source> sources;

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
