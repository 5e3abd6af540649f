#pragma once

#include "models/analysis/contextlabel.h"
#include "models/history/losses.h"
#include "models/history/queuenames.h"
#include "models/history/timeset.h"

#include <algorithm>
#include <map>

namespace batchscope {

/// Puts the rows of several history files together, and says how much of a period they cover.

/// Held GPUs count as read if they all were for this share of the time. A restart or a slow exporter leaves
/// short times without a reading.
constexpr double nearlyAllRead = 0.95;

double hoursIn(TimeRange span, TimeRange period);
double hoursIn(TimeRange span, const TimeSet &times);

/// What one context's history holds of a period and the one before.
struct ContextUsage {
    ContextLabel context;
    Result<UsageRows> rows;
};

using SpansByName = std::map<QString, std::vector<RecordedSpan>>;

/// One cluster's rows from all of its files, with each object only once. The rows are not copied, so the
/// `UsageRows` must outlive the ledger.
struct UsageLedger {
    struct Job {
        const JobRun *row = nullptr;
        QString queue;             ///< The queue's name, as `QueueNames` gives it.
        bool ranElsewhere = false; ///< The job is a MultiKueue original, and a ledger has its copy.
        std::vector<Loss> losses;
        const GpuHold *firstHold = nullptr;
        QHash<QString, const GpuHold *> holdsOnFailedNodes;
    };

    struct Hold {
        const GpuHold *row = nullptr;
        const Job *job = nullptr;                       ///< Null for a pod of no job.
        const std::vector<IdleStretch> *idle = nullptr; ///< Null if the pod was never idle.

        /// The part of `range` in which the pod held its GPUs. If there is none, the result does not end
        /// after it begins.
        TimeRange within(TimeRange range) const
        {
            return {std::max(row->start, range.from), std::min(row->end.value_or(row->start), range.to)};
        }
        double idleHoursIn(TimeRange period, const TimeSet &times) const;
    };

    ContextLabel context;
    QString id;
    QString problem;
    std::vector<Job> jobs;
    std::vector<Hold> holds; ///< They point into `jobs` and `idle`, so a ledger is moved and never copied.
    std::map<Uid, std::vector<IdleStretch>> idle;
    SpansByName spans;
    std::map<QString, SpansByName> quotas; ///< By the queue's name in usage, and then by scheduler.
    std::map<QString, std::vector<CapacitySpan>> capacity; ///< By the model.
    TimeSet oldTimes; ///< The times that were recorded by a version that wrote no `RecordedSpan::detail`.

    /// The times of the spans named `what`. If `value` is given, only the spans with that value count.
    TimeSet timesOf(const QString &what, std::optional<double> value = {}) const;
};

/// Calls `visit` with each item, in the order of their starts, and with the part of `period` that the item
/// covers and no earlier item does. That part may be empty, or end before it begins.
template <typename Item, typename Visit>
void forEachCovering(std::vector<Item> items, TimeRange period, Visit visit)
{
    std::ranges::sort(items, {}, [](const Item &item) { return item.span.from; });
    for (const Item &item : items) {
        visit(item, TimeRange{std::max(item.span.from, period.from), std::min(item.span.to, period.to)});
        period.from = std::max(period.from, item.span.to);
    }
}

/// How much of a period some spans cover, and the mean of their values over that time.
struct Covered {
    double percent = 0;
    double meanValue = 0;
};

Covered coverageOf(const SpansByName &all, const QString &name, TimeRange period);

/// The queue's quota. If several schedulers' queues go by this name in usage, their quotas are added up.
Covered quotaOf(const UsageLedger &ledger, const QString &queue, TimeRange period);

/// Returns a ledger for each cluster. The ledgers point into `contexts`.
std::vector<UsageLedger> ledgersOf(const std::vector<ContextUsage> &contexts, TimeRange range);

QString explainNoRecord(const UsageLedger &ledger, TimeRange period);

} // namespace batchscope
