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
    std::vector<JobTable> jobs;                 ///< By framework index.
    std::vector<std::optional<bool>> installed; ///< By framework index.
    PodTable pods;
    RecordTable<NodeRecord> nodes;
    RecordTable<WorkloadRecord> workloads;
    RecordTable<PodGroupRecord> podGroups;
    RecordTable<ServiceRecord> services;
    QHash<QString, NodeSample> nodeSamples;
    std::optional<KueueConfig> kueue;
    std::vector<Source> sources;

    const Source &source(QAnyStringView name) const { return findSource(sources, name); }
};

} // namespace batchscope
