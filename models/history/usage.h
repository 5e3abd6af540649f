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
/// As a sentence has it: "team", "GPU model".
QString nounOf(UsageGrouping by);

struct UsageQuery {
    Period period;
    UsageGrouping by = UsageGrouping::Team;
    QString teamLabel;      ///< Empty where a team is a namespace.
    QStringList namespaces; ///< Empty for all.
    Prices prices;
    QStringList ownerKeys = usualOwnerKeys(); ///< For the jobs of which history has only the labels.
};

/// One group's figures for one period. An empty optional is unknown.
struct UsageFigures {
    std::optional<double> jobsRun;
    std::optional<double> jobsFailed;
    std::optional<double> gpuHours;
    std::optional<double> idleGpuHours;
    std::optional<double> quotaPercent;
    std::optional<double> waitP50; ///< In seconds, as is the next.
    std::optional<double> waitP95;
    std::optional<double> lostGpuHours;
    // Each is unknown if some of its hours have no price.
    std::optional<double> cost;
    std::optional<double> idleCost;
    std::optional<double> lostCost;

    // How much of the period was recorded, in percent.
    double covered = 0;
    double idleCovered = 0;
    double quotaCovered = 0;
    bool isPartial = false;     ///< Some namespaces or kinds were not visible for some of that.
    bool isIdlePartial = false; ///< Some GPUs were not read, or not for most of the period.
};

struct UsageRow {
    QString name; ///< Empty for what has no team or queue.
    UsageFigures now;
    UsageFigures before;

    /// In percent of the period before, over the times that were recorded in both. Only its amounts are set.
    UsageFigures changes;
};

/// Who used what over a period.
struct Usage {
    struct Recording {
        ContextLabel context;
        double covered = 0;
        QString problem; ///< Why it adds nothing.
    };

    struct FaultyNode {
        ContextLabel context;
        QString name;
        QStringList problems; ///< As `keyOf` gives their kinds.
        double gpus = 0;
        Duration length{0};
        Timestamp lastSeen;
    };

    UsageQuery query;
    Timestamp at;               ///< When it was worked out.
    std::vector<UsageRow> rows; ///< The most GPU-hours first.
    UsageRow total;
    std::vector<Recording> clusters;
    ForecastScore forecasts;             ///< Of those that were made in the period.
    QString problem;                     ///< Why there are no figures at all.
    Capacity capacity;                   ///< Of whole clusters, whatever namespaces were asked for.
    std::vector<CauseTotal> failures;    ///< The most jobs first.
    std::vector<FaultyNode> faultyNodes; ///< The longest first.
    /// Sentences on what history cannot tell of the period, because an earlier version recorded it. Empty if
    /// none did.
    QString unanswered;

    /// Contexts of one cluster count as one, and a MultiKueue job where it ran.
    static Usage of(const std::vector<ContextUsage> &contexts, const UsageQuery &query, Timestamp now);
    /// The same for each of these groupings, at little more cost.
    static std::vector<Usage> ofEach(const std::vector<ContextUsage> &contexts, const UsageQuery &query,
                                     const std::vector<UsageGrouping> &groupings, Timestamp now);

    Scope scope() const;
    /// The row's name as people read it.
    QString labelOf(const UsageRow &row) const;
    /// To what the row stands for, as it is now.
    Drilldown linkOf(const UsageRow &row) const;
    /// "2 of 3 clusters · 82% of the period recorded".
    QString describeCoverage() const;
    QString describeTotal() const;
};

using UsagePtr = std::shared_ptr<const Usage>;

} // namespace batchscope
