#pragma once

#include "models/analysis/drilldown.h"
#include "models/analysis/scope.h"
#include "models/cluster/catalogue.h"
#include "models/history/usagerows.h"
#include "models/kubeconfig/context.h"
#include "models/support/period.h"

namespace batchscope {

enum class UsageGrouping { Team, Framework, Queue, Context };
/// The words of `--by`, in the enum's order.
const QStringList &usageGroupingKeys();

struct UsageQuery {
    Period period;
    UsageGrouping by = UsageGrouping::Team;
    QString teamLabel;      ///< Empty where a team is a namespace.
    QStringList namespaces; ///< Empty for all.
};

/// What one context's history holds of a period and the one before.
struct ContextUsage {
    ContextLabel context;
    Result<UsageRows> rows;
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

    UsageQuery query;
    Timestamp at;               ///< When it was worked out.
    std::vector<UsageRow> rows; ///< The most GPU-hours first.
    UsageRow total;
    std::vector<Recording> clusters;
    ForecastScore forecasts; ///< Of those that were made in the period.
    QString problem;         ///< Why there are no figures at all.

    /// Contexts of one cluster count as one, and a MultiKueue job where it ran.
    static Usage of(const std::vector<ContextUsage> &contexts, const UsageQuery &query, Timestamp now);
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
