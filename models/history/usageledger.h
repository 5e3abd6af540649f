#pragma once

#include "models/history/queuenames.h"
#include "models/history/usage.h"

#include <algorithm>
#include <map>

namespace batchscope {

/// Puts the rows of several history files together, and says how much of a period they cover.

double hoursIn(TimeRange span, TimeRange period);

using SpansByName = std::map<QString, std::vector<RecordedSpan>>;

/// One cluster's rows, from however many files, each object once.
struct UsageLedger {
    ContextLabel context;
    QueueNames queueNames;
    QString id;
    QString problem;
    QHash<Uid, const JobRun *> jobs;
    QHash<Uid, const GpuHold *> holds;
    QHash<Uid, std::vector<IdleStretch>> idle;
    SpansByName spans;
    std::map<QString, SpansByName> quotas; ///< By the names in `queueNames`, and then by scheduler.

    QString queueOf(const JobRun *job) const
    {
        return job ? queueNames.nameOf(job->queue, job->scheduler) : QString();
    }

    void add(const UsageRows &rows);
};

/// Calls `visit` with each item and the part of the period that it covers and no earlier one does.
template <typename Item, typename Visit>
void forEachCovering(std::vector<Item> items, TimeRange period, Visit visit)
{
    std::ranges::sort(items, {}, [](const Item &item) { return item.span.from; });
    for (const Item &item : items) {
        visit(item, TimeRange{std::max(item.span.from, period.from), std::min(item.span.to, period.to)});
        period.from = std::max(period.from, item.span.to);
    }
}

struct Covered {
    double percent = 0;
    double meanValue = 0;
};

Covered coverageOf(const SpansByName &all, const QString &name, TimeRange period);

/// The quota of all the schedulers that go by this queue's name, added up.
Covered quotaOf(const UsageLedger &ledger, const QString &queue, TimeRange period);

/// One for each cluster. They point into `contexts`.
std::vector<UsageLedger> ledgersOf(const std::vector<ContextUsage> &contexts, TimeRange range);

QString explainNoRecord(const UsageLedger &ledger, TimeRange period);

} // namespace batchscope
