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

struct Analysis : Provenance {
    Listing<JobRow, JobRows> jobs;
    JobRows troubledJobs; ///< Those of them that have failed, or have findings.
    LongWaits longPending;
    LongWaits longQueued;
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
    MetricIndex metrics; ///< What is scraped.

    StateCounts jobTotals;
    NodeTotals nodeTotals;
    QStringList nodeLabels; ///< The keys that any node has, sorted.
    LoadThresholds thresholds;
    std::optional<qint64>
        idleGpus;              ///< Held by the jobs and pods that have that finding, whatever the filter.
    std::vector<Uid> idleJobs; ///< Those jobs.
    bool hasForecasts = false; ///< Some job has one, whatever the filter.
    bool isIdlenessUndecided = false;  ///< As `IdleGpus::isUndecided`.
    QMap<QString, qint64> waitingJobs; ///< For each namespace with jobs, whatever the filter.
    qint64 recentFailures = 0;         ///< Jobs that still exist, and that failed within `recentTime`.
    /// The last failure of each job that exists, and of those that failed within `recentTime` and are gone.
    SharedRows<FailurePtr> failures;
    SharedRows<FailedRun> wantedLogs; ///< For the diagnoses of any namespace, the most urgent first.
    std::vector<AttentionItem> attention;
    QStringList namespaces;                ///< Those with jobs, whatever the filter.
    QSet<QString> namespacesNeedingEvents; ///< Events could tell more of some job in each.
    qsizetype objectCount = 0;             ///< In the snapshot, whatever the filter.
    QStringList storeAddresses;            ///< Of the Services that seem to be metrics stores, sorted.
    QString clusterId;
    QString managerVersion; ///< Empty if it is not known.

    /// Whether no finding of that kind means that there is none.
    bool knowsAll(FindingKind kind) const;

    // A view keeps only the part that it shows, so that a page out of sight holds no whole cluster in memory.
    const Provenance &provenance() const { return *this; }
    JobSums jobSums() const { return {provenance(), frameworks, jobGroups, jobTotals}; }
    NodeSurvey nodeSurvey() const { return {provenance(), nodes, nodeTotals, thresholds}; }
};

using AnalysisPtr = std::shared_ptr<const Analysis>;

} // namespace batchscope
