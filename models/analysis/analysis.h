#pragma once

#include "models/admission/queuerows.h"
#include "models/analysis/attention.h"
#include "models/analysis/contextlabel.h"
#include "models/analysis/frameworkrows.h"
#include "models/analysis/jobrows.h"
#include "models/api/linkstatus.h"
#include "models/cluster/listing.h"
#include "models/cluster/source.h"
#include "models/metrics/scrapeledger.h"
#include "models/nodes/noderows.h"
#include "models/support/settings.h"

/// What the window, `report` and `export` show. An empty optional is unknown, never zero.
namespace batchscope {

struct Fleet;
struct Usage;

struct AnalysisSettings {
    QStringList namespaces; ///< Narrows jobs, never nodes. Empty for all.
    LoadRules load;
    QMap<QString, Timestamp> snoozed;
    QString nodeMetric;
};

struct Analysis {
    std::shared_ptr<const Catalogue> catalogue; ///< Keeps the rows' frameworks alive.
    ContextLabel context;
    LinkStatus link;
    Timestamp at;
    AnalysisSettings settings;
    std::vector<Source> sources;
    std::vector<SchedulerInfo> schedulers;

    Listing<JobRow> jobs;
    SharedRows<JobGroup> jobGroups;
    Listing<FrameworkRow> frameworks;
    Listing<IntegrationRow> integrations;
    Listing<NodeRow> nodes; ///< By name.
    Listing<QueueRow> queues;
    SharedRows<QueueMember> queueMembers;
    SharedRows<FlavorRow> flavors;
    Listing<Finding> findings;
    Listing<OperatorCounter> counters;
    MetricIndex metrics; ///< What is scraped.
    QList<SeriesQuery> pins;
    StateCounts jobTotals;
    NodeTotals nodeTotals;
    QStringList nodeLabels; ///< The keys that any node has, sorted.
    LoadThresholds thresholds;
    QString usageSource = sources::nodeMetrics; ///< Of CPU and memory in use.
    std::optional<qint64> idleGpus;             ///< Held by the jobs that have that finding.
    std::vector<AttentionItem> attention;
    QStringList namespaces; ///< Those with jobs, whatever the filter.
    QString clusterId;
    QString managerVersion; ///< Empty if it is not known.

    // An analysis that is about several contexts holds one of these, and nothing of the above.
    std::shared_ptr<const Fleet> fleet;
    std::shared_ptr<const Usage> usage;

    const Source &source(QAnyStringView name) const { return findSource(sources, name); }
    /// The source that tells which jobs are managed.
    const Source &workloadsSource() const;
    /// The source that tells which integrations are enabled.
    const Source &integrationsSource() const;
    /// The source of each scheduler's queues.
    std::vector<const Source *> queueSources() const;
    /// Whether no finding of that kind means that there is none.
    bool knowsAll(FindingKind kind) const;
    /// Whether every source has answered or failed.
    bool isSettled() const;
    /// Why nothing at all could be read.
    std::optional<QString> failure() const;
    /// The little that a page out of sight needs: nothing that has a row for each job.
    Analysis outline() const;
};

using AnalysisPtr = std::shared_ptr<const Analysis>;

} // namespace batchscope
