#pragma once

#include "models/analysis/drilldown.h"
#include "models/analysis/scope.h"
#include "models/cluster/catalogue.h"
#include "models/history/capacity.h"
#include "models/history/usagerows.h"
#include "models/kubeconfig/context.h"
#include "models/support/period.h"
#include "models/support/settings.h"

namespace batchscope {

enum class UsageGrouping { Team, Framework, Queue, Context, Owner, GpuModel };
/// The words of `--by`, in the enum's order.
const QStringList &usageGroupingKeys();
/// The grouping's name for use in a sentence: "team", "GPU model".
QString nounOf(UsageGrouping by);

struct UsageQuery {
    Period period;
    UsageGrouping by = UsageGrouping::Team;
    QString teamLabel;      ///< Empty where a team is a namespace.
    QStringList namespaces; ///< Empty for all.
    Prices prices;
    /// The labels that may name a job's owner. They are used for jobs that were recorded without an owner.
    QStringList ownerKeys = usualOwnerKeys();
};

/// One group's figures for one period. An empty optional is unknown.
struct UsageFigures {
    std::optional<double> jobsRun;
    std::optional<double> jobsFailed;
    std::optional<double> gpuHours;
    std::optional<double> idleGpuHours;
    std::optional<double> quotaPercent;
    std::optional<double> waitP50; ///< This and `waitP95` are in seconds.
    std::optional<double> waitP95;
    std::optional<double> lostGpuHours;
    // Each cost is unknown if some of its hours have no price.
    std::optional<double> cost;
    std::optional<double> idleCost;
    std::optional<double> lostCost;

    // How much of the period was recorded, in percent.
    double covered = 0;
    double idleCovered = 0;
    double quotaCovered = 0;
    bool isPartial = false;     ///< Some namespaces or kinds were not visible for some of the recorded time.
    bool isIdlePartial = false; ///< Some GPUs were not read, or not for most of the period.
};

struct UsageRow {
    QString name; ///< Empty for what has no team or queue.
    UsageFigures now;
    UsageFigures before;

    /// The change of each figure in percent of the period before, over the times that were recorded in both
    /// periods. The members about coverage are not set.
    UsageFigures changes;
};

/// Who used what over a period.
struct Usage {
    struct Recording {
        ContextLabel context;
        double covered = 0;
        /// Why the cluster has no record of the period, or could not be read. Empty otherwise.
        QString problem;
    };

    struct FaultyNode {
        ContextLabel context;
        QString name;
        QStringList problems; ///< The kinds of the node's problems, as `keyOf` names them.
        double gpus = 0;
        Duration length{0};
        Timestamp lastSeen;
    };

    UsageQuery query;
    Timestamp at;               ///< When it was worked out.
    std::vector<UsageRow> rows; ///< The most GPU-hours first.
    UsageRow total;
    std::vector<Recording> clusters;
    ForecastScore forecasts;          ///< The score of the forecasts that were made in the period.
    QString problem;                  ///< Why there are no figures at all.
    Capacity capacity;                ///< The capacity of whole clusters, whatever namespaces were asked for.
    std::vector<CauseTotal> failures; ///< The most jobs first.
    std::vector<FaultyNode> faultyNodes; ///< The longest first.
    /// Sentences on what history cannot tell of the period, because an earlier version of Batchscope recorded
    /// a part of it. Empty if no earlier version did.
    QString unanswered;

    /// Works out the usage for each grouping, at little more cost than for one. Contexts of one cluster count
    /// as one cluster, and a MultiKueue job counts only where it ran.
    static std::vector<Usage> ofEach(const std::vector<ContextUsage> &contexts, const UsageQuery &query,
                                     const std::vector<UsageGrouping> &groupings, Timestamp now);

    Scope scope() const;
    /// The row's name as people read it.
    QString labelOf(const UsageRow &row) const;
    /// A link to the present state of the row's team, queue or other group.
    Drilldown linkOf(const UsageRow &row) const;
    /// "2 of 3 clusters · 82% of the period recorded".
    QString describeCoverage() const;
    QString describeTotal() const;
};

using UsagePtr = std::shared_ptr<const Usage>;

} // namespace batchscope
