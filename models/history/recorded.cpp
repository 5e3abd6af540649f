#include "models/history/recorded.h"

#include "models/history/database.h"
#include "models/history/timeset.h"

namespace batchscope {

namespace {

/// Two files of one cluster may each have an attempt. The later one counts, unless it knows less.
void mergeFailures(std::vector<FailurePtr> &all, const std::vector<FailurePtr> &more)
{
    QHash<Uid, std::vector<size_t>> earlierByJob;
    for (size_t i = 0; i < all.size(); ++i)
        earlierByJob[all[i]->job].push_back(i);
    for (const FailurePtr &failure : more) {
        const std::vector<size_t> earlier = earlierByJob.value(failure->job);
        const auto same =
            std::ranges::find_if(earlier, [&](size_t i) { return all[i]->isSameAttemptAs(*failure); });
        if (same == earlier.end())
            all.push_back(failure);
        else if (!failure->pod.isEmpty() || all[*same]->pod.isEmpty())
            all[*same] = failure;
    }
}

/// An error names the file.
template <typename Read>
std::invoke_result_t<Read, HistoryDatabase &> readFrom(const QString &path, Read read)
{
    return HistoryDatabase::open(path, true)
        .and_then([&](const auto &database) { return read(*database); })
        .map_error(
            [&](const Error &error) { return Error{error.kind, tr("%1: %2.").arg(path, error.message)}; });
}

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

JobMemory recordedMemory(const HistoryPlace &place, bool withUses, Timestamp now)
{
    const QStringList files = place.files();
    if (files.isEmpty())
        return {};
    const Result<std::unique_ptr<HistoryDatabase>> database = HistoryDatabase::open(files.first(), true);
    return database ? (*database)->recall(withUses, now) : JobMemory();
}

Result<std::vector<PastJob>> recordedJobs(const HistoryPlace &place, const PastJobQuery &query)
{
    for (const QString &path : place.files()) {
        Result<std::vector<PastJob>> jobs =
            readFrom(path, [&](HistoryDatabase &database) { return database.jobs(query); });
        if (!jobs || !jobs->empty())
            return jobs;
    }
    return {};
}

Result<PastFailures> recordedFailures(const HistoryPlace &place, TimeRange range)
{
    PastFailures all;
    for (const QString &path : place.files()) {
        Result<PastFailures> past =
            readFrom(path, [&](HistoryDatabase &database) { return database.failures(range); });
        if (!past)
            return past;
        QSet<Uid> known;
        for (const GpuHold &hold : all.holds)
            known.insert(hold.job);
        mergeFailures(all.failures, past->failures);
        std::ranges::move(past->recorded, std::back_inserter(all.recorded));
        std::ranges::copy_if(past->holds, std::back_inserter(all.holds),
                             [&](const GpuHold &hold) { return !known.contains(hold.job); });
    }
    return all;
}

Recollection recordedRecollection(const HistoryPlace &place, Timestamp now)
{
    const QStringList files = place.files();
    if (files.isEmpty())
        return {};
    const Result<std::unique_ptr<HistoryDatabase>> database = HistoryDatabase::open(files.first(), true);
    return database ? (*database)->recollect(now) : Recollection();
}

Result<UsageRows> recordedUsage(const HistoryPlace &place, TimeRange range, Duration idleFor)
{
    UsageRows all{.clusterId = place.clusterId};
    for (const QString &path : place.files()) {
        Result<UsageRows> rows =
            readFrom(path, [&](HistoryDatabase &database) { return database.usage(range); });
        if (!rows)
            return rows;
        std::ranges::move(rows->jobs, std::back_inserter(all.jobs));
        std::ranges::move(rows->holds, std::back_inserter(all.holds));
        std::ranges::move(rows->spans, std::back_inserter(all.spans));
        std::ranges::move(rows->forecasts, std::back_inserter(all.forecasts));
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
        Result<AdoptionRows> rows =
            readFrom(path, [&](HistoryDatabase &database) { return database.adoption(period, namespaces); });
        if (!rows)
            return fail(rows.error());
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
        Result<SeriesAnswers> answers = readFrom(
            path, [&](HistoryDatabase &database) { return answersFrom(database, queries, range, now); });
        if (!answers)
            return answers;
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
