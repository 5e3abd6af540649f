#pragma once

#include "models/admission/queuerows.h"
#include "models/analysis/attention.h"
#include "models/analysis/frameworkrows.h"
#include "models/analysis/jobrows.h"
#include "models/analysis/jobsums.h"
#include "models/analysis/nodesurvey.h"
#include "models/analysis/provenance.h"
#include "models/analysis/queuemembers.h"
#include "models/cluster/listing.h"
#include "models/cluster/lognotes.h"
#include "models/metrics/scrapeledger.h"
#include "models/nodes/noderows.h"

/// What the window, `report` and `export` show. An empty optional is unknown, never zero.
namespace batchscope {

/// What "recent" means on the Overview.
constexpr Duration recentTime = 24h;

/// The jobs in one state that were created long ago.
struct LongWaits {
    static constexpr Duration atLeast = 30min;

    qint64 count = 0;
    std::shared_ptr<const JobRecord> oldest; ///< Null if there are none.
};

/// A waiting job, and when it is expected to start.
struct ForecastWait {
    /// How many of the longest an analysis lists.
    static constexpr size_t listed = 3;

    std::shared_ptr<const JobRecord> job;
    std::shared_ptr<const Forecast> forecast;
};

struct Analysis : Provenance {
    Listing<JobRow, JobRows> jobs;
    JobRows troubledJobs; ///< The rows of `jobs` that have failed, or have findings.
    LongWaits longPending;
    LongWaits longQueued;
    /// The jobs that are expected to start last, the very last first.
    std::vector<ForecastWait> longestWaits;
    SharedRows<JobGroup> jobGroups;
    Listing<FrameworkRow> frameworks;
    Listing<IntegrationRow> integrations;
    Listing<NodeRow> nodes; ///< By name.
    Listing<QueueRow> queues;
    SharedRows<CohortRow> cohorts;
    QueueMembers queueMembers;
    SharedRows<FlavorRow> flavors;
    Listing<Finding> findings;
    Listing<OperatorCounter> counters;
    MetricIndex metrics; ///< The metrics that are scraped or polled, and so can be charted.

    StateCounts jobTotals;
    NodeTotals nodeTotals;
    QStringList nodeLabels; ///< The label keys that any node has, sorted.
    LoadThresholds thresholds;
    /// How many GPUs the jobs and pods with an idle-gpus finding hold, whatever the filter.
    std::optional<qint64> idleGpus;
    std::vector<Uid> idleJobs; ///< The jobs with an idle-gpus finding, whatever the filter.
    bool hasForecasts = false; ///< Some job has a forecast of its start, whatever the filter.
    /// Some GPUs are unused, and have not been watched for long enough to count as idle.
    bool isIdlenessUndecided = false;
    /// How many jobs wait in each namespace that has jobs, whatever the filter.
    QMap<QString, qint64> waitingJobs;
    qint64 recentFailures = 0; ///< Jobs that still exist, and that failed within `recentTime`.
    /// The last failure of each job that exists, and of each deleted job that failed within `recentTime`.
    SharedRows<FailurePtr> failures;
    /// The logs that could improve the diagnosis of a failure in any namespace, the most urgent first.
    SharedRows<FailedRun> wantedLogs;
    std::vector<AttentionItem> attention;
    QStringList namespaces; ///< The namespaces that have jobs, whatever the filter.
    /// The namespaces whose events could explain a job's wait or failure.
    QSet<QString> namespacesNeedingEvents;
    qsizetype objectCount = 0;  ///< How many objects the snapshot has, whatever the filter.
    QStringList storeAddresses; ///< The addresses of the Services that seem to be metrics stores, sorted.
    QString clusterId;
    QString managerVersion; ///< Empty if it is not known.

    /// Whether every source of findings of that kind has answered, so that none can be missing.
    bool knowsAll(FindingKind kind) const;

    // A view keeps only the part that it shows, so that a page out of sight holds no whole cluster in memory.
    const Provenance &provenance() const { return *this; }
    JobSums jobSums() const { return {provenance(), frameworks, jobGroups, jobTotals}; }
    NodeSurvey nodeSurvey() const { return {provenance(), nodes, nodeTotals, thresholds}; }
};

using AnalysisPtr = std::shared_ptr<const Analysis>;

} // namespace batchscope
