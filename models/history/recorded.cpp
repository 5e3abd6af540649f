#include "models/history/recorded.h"

#include "models/history/database.h"

namespace batchscope {

Trends recordedTrends(const HistoryPlace &place, double idlePercent, Timestamp now)
{
    const QStringList files = place.files();
    if (files.isEmpty())
        return {};
    const Result<std::unique_ptr<HistoryDatabase>> database = HistoryDatabase::open(files.first(), true);
    return database ? (*database)->trends(idlePercent, now) : Trends();
}

Result<UsageRows> recordedUsage(const HistoryPlace &place, TimeRange range, Duration idleFor)
{
    UsageRows all{.clusterId = place.clusterId};
    for (const QString &path : place.files()) {
        Result<UsageRows> rows = HistoryDatabase::open(path, true).and_then([&](const auto &database) {
            return database->usage(range);
        });
        if (!rows)
            return fail(rows.error().kind, tr("%1: %2.").arg(path, rows.error().message));
        std::ranges::move(rows->jobs, std::back_inserter(all.jobs));
        std::ranges::move(rows->holds, std::back_inserter(all.holds));
        std::ranges::move(rows->spans, std::back_inserter(all.spans));
        std::ranges::copy_if(rows->idle, std::back_inserter(all.idle), [&](const IdleRun &run) {
            return run.stretch.span.to - run.stretch.span.from >= idleFor;
        });
    }
    return all;
}

} // namespace batchscope
