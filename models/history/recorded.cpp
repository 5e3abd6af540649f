#include "models/history/recorded.h"

#include "models/history/database.h"
#include "models/history/timeset.h"

namespace batchscope {

namespace {

/// No GPU can be found idle in less time than `idleFor`, so a shorter reading says nothing about idleness.
void dropBriefGpuReadings(std::vector<RecordedSpan> &spans, Duration idleFor)
{
    std::vector<TimeRange> read;
    for (const RecordedSpan &one : spans) {
        if (one.what == RecordedSpan::gpuUse)
            read.push_back(one.span);
    }
    read = TimeSet(read, oldestUsableSample).spans();
    std::erase_if(read, [idleFor](TimeRange span) { return span.to - span.from < idleFor; });
    const TimeSet lasting(read);
    std::erase_if(spans, [&](const RecordedSpan &one) {
        return one.what == RecordedSpan::gpuUse && !lasting.meets(one.span);
    });
}

} // namespace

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
    dropBriefGpuReadings(all.spans, idleFor);
    return all;
}

Result<std::vector<AdoptionRows>> recordedAdoption(const QStringList &files, const Period &period,
                                                   const QStringList &namespaces)
{
    std::vector<AdoptionRows> all;
    for (const QString &path : files) {
        Result<AdoptionRows> rows = HistoryDatabase::open(path, true).and_then([&](const auto &database) {
            return database->adoption(period, namespaces);
        });
        if (!rows)
            return fail(rows.error().kind, tr("%1: %2.").arg(path, rows.error().message));
        all.push_back(std::move(*rows));
    }
    return all;
}

Result<SeriesAnswers> answersFrom(HistoryDatabase &database, const std::vector<SeriesQuery> &queries,
                                  TimeRange range, Timestamp now)
{
    SeriesAnswers answers;
    for (const SeriesQuery &query : queries) {
        const Result<SeriesSet> set = database.query(query, range, now);
        if (!set)
            return fail(set.error());
        answers.push_back(std::make_shared<const SeriesSet>(*set));
    }
    return answers;
}

Result<SeriesAnswers> recordedSeries(const QStringList &files, const std::vector<SeriesQuery> &queries,
                                     TimeRange range, Timestamp now)
{
    SeriesAnswers fullest;
    for (const QString &path : files) {
        const Result<SeriesAnswers> answers =
            HistoryDatabase::open(path, true).and_then([&](const auto &database) {
                return answersFrom(*database, queries, range, now);
            });
        if (!answers)
            return fail(answers.error().kind, tr("%1: %2.").arg(path, answers.error().message));
        if (fullest.empty() || answers->front()->recordedShare() > fullest.front()->recordedShare())
            fullest = *answers;
    }
    return fullest;
}

QString explainNoHistory()
{
    return tr("No history of this context was found. To record it, open it in the window, choose it there "
              "under Edit → Contexts, or run \"batchscope serve\" for it.");
}

} // namespace batchscope
