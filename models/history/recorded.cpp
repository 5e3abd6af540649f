#include "models/history/recorded.h"

#include "models/history/database.h"
#include "models/history/timeset.h"
#include "models/support/format.h"

#include <QtConcurrentRun>

namespace batchscope {

namespace {

/// Adds `more` to `all`. Two files of one cluster may both have the same attempt. The failure from `more`
/// then replaces the other, unless only the other names a pod.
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
        else if (failure->supersedes(*all[*same]))
            all[*same] = failure;
    }
}

/// Null if there is no file, or it cannot be read.
std::unique_ptr<HistoryDatabase> openFirstFileOf(const HistoryPlace &place)
{
    const QStringList files = place.files();
    return files.isEmpty() ? nullptr : HistoryDatabase::open(files.first(), true).value_or(nullptr);
}

/// Opens the file for reading, and calls `read` with its database. The path is added to any error.
template <typename Read>
std::invoke_result_t<Read, HistoryDatabase &> readFrom(const QString &path, Read read)
{
    return HistoryDatabase::open(path, true)
        .and_then([&](const auto &database) { return read(*database); })
        .map_error(
            [&](const Error &error) { return Error{error.kind, tr("%1: %2.").arg(path, error.message)}; });
}

/// Removes the spans in which GPU use was read for less than `idleFor` in a row. No GPU can be found idle in
/// such a time, so those spans say nothing about idleness.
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

template <typename Row>
void append(std::vector<Row> &all, std::vector<Row> &&more)
{
    if (all.empty())
        all = std::move(more);
    else
        std::ranges::move(more, std::back_inserter(all));
}

QString explainNoMoment(const QStringList &files, Timestamp at)
{
    if (files.isEmpty())
        return explainNoHistory();
    std::optional<Timestamp> before;
    std::optional<Timestamp> after;
    bool hasOlderRecord = false;
    for (const QString &path : files) {
        for (const auto &[from, to] :
             readFrom(path, std::mem_fn(&HistoryDatabase::stretches)).value_or(std::vector<TimeRange>())) {
            if (to < at)
                before = std::max(before.value_or(to), to);
            else
                after = std::min(after.value_or(from), from);
        }
        hasOlderRecord |= readFrom(path, [at](HistoryDatabase &database) {
                              return database.isRecordedWithoutDetail(at);
                          }).value_or(false);
    }
    QStringList sentences{hasOlderRecord ? tr("An earlier version of Batchscope recorded %1, and kept no "
                                              "moments. History has only the usage and "
                                              "the charts of that time.")
                                               .arg(formatTime(at))
                                         : tr("%1 was not recorded.").arg(formatTime(at))};
    if (before)
        sentences.append(tr("The last moment before it is %1.").arg(formatTime(*before)));
    if (after)
        sentences.append(tr("The first moment after it is %1.").arg(formatTime(*after)));
    return sentences.join(u' ');
}

} // namespace

Trends recordedTrends(const HistoryPlace &place, double idlePercent, Timestamp now)
{
    const std::unique_ptr<HistoryDatabase> database = openFirstFileOf(place);
    return database ? database->trends(idlePercent, now) : Trends();
}

JobMemory recordedMemory(const HistoryPlace &place, bool withUses, Timestamp now)
{
    const std::unique_ptr<HistoryDatabase> database = openFirstFileOf(place);
    return database ? database->recall(withUses, now) : JobMemory();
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
        all.owners.insert(past->owners);
        std::ranges::move(past->recorded, std::back_inserter(all.recorded));
        std::ranges::copy_if(past->holds, std::back_inserter(all.holds),
                             [&](const GpuHold &hold) { return !known.contains(hold.job); });
    }
    return all;
}

Recollection recordedRecollection(const HistoryPlace &place, Timestamp now)
{
    const std::unique_ptr<HistoryDatabase> database = openFirstFileOf(place);
    return database ? database->recollect(now) : Recollection();
}

Result<UsageRows> recordedUsage(const HistoryPlace &place, TimeRange range, Duration idleFor)
{
    UsageRows all{.clusterId = place.clusterId};
    for (const QString &path : place.files()) {
        QFuture<Result<std::vector<GpuHold>>> reading = QtConcurrent::run([path, range] {
            return readFrom(path, [range](HistoryDatabase &database) { return database.holds(range); });
        });
        Result<UsageRows> rows =
            readFrom(path, [&](HistoryDatabase &database) { return database.usageWithoutHolds(range); });
        Result<std::vector<GpuHold>> holds = reading.takeResult();
        if (!rows || !holds)
            return fail(rows ? holds.error() : rows.error());
        append(all.jobs, std::move(rows->jobs));
        append(all.holds, std::move(*holds));
        append(all.spans, std::move(rows->spans));
        append(all.forecasts, std::move(rows->forecasts));
        append(all.capacity, std::move(rows->capacity));
        append(all.attempts, std::move(rows->attempts));
        std::ranges::copy_if(rows->idle, std::back_inserter(all.idle), [&](const IdleRun &run) {
            return run.stretch.span.to - run.stretch.span.from >= idleFor;
        });
    }
    dropBriefGpuReadings(all.spans, idleFor);
    return all;
}

Result<RecordedMoment> recordedMoment(const HistoryPlace &place, Timestamp at, Timestamp now)
{
    const QStringList files = place.files();
    for (const QString &path : files) {
        Result<std::optional<RecordedMoment>> moment =
            readFrom(path, [&](HistoryDatabase &database) { return database.moment(at, now); });
        if (!moment)
            return fail(moment.error().kind, tr("History cannot be read. %1").arg(moment.error().message));
        if (std::optional<RecordedMoment> &found = *moment)
            return std::move(*found);
    }
    return fail(ErrorKind::NotFound, explainNoMoment(files, at));
}

std::optional<Timestamp> lastTimeRecordedBy(const HistoryOwner &owner, const HistoryPlace &place)
{
    std::vector<RecordedSpan> spans;
    for (const QString &path : place.files())
        append(spans, readFrom(path, [](HistoryDatabase &database) {
                          return database.spansOf(momentsSpanPrefix);
                      }).value_or(std::vector<RecordedSpan>()));
    const QString own = owner.spanOfMoments();
    const auto isShared = [&](Timestamp time) {
        return std::ranges::any_of(spans, [&](const RecordedSpan &one) {
            return one.what != own && one.span.from <= time && time <= one.span.to;
        });
    };
    std::optional<Timestamp> last;
    for (const RecordedSpan &one : spans) {
        if (one.what != own || last >= one.span.to)
            continue;
        // After a switch, the next context may have begun within the same second.
        const Timestamp end = isShared(one.span.to) ? one.span.to - 1s : one.span.to;
        if (end >= one.span.from && !isShared(end))
            last = end;
    }
    return last;
}

Result<std::vector<GpuHold>> recordedHolds(const HistoryPlace &place, const QString &node, Timestamp at)
{
    for (const QString &path : place.files()) {
        Result<std::vector<GpuHold>> holds =
            readFrom(path, [&](HistoryDatabase &database) { return database.holdsOn(node, at); });
        if (!holds || !holds->empty())
            return holds;
    }
    return {};
}

Result<void> forEachRecordedJob(const HistoryPlace &place, const QString &inName,
                                const std::function<bool(PastJob)> &take)
{
    for (const QString &path : place.files()) {
        if (Result<void> read = readFrom(
                path, [&](HistoryDatabase &database) { return database.forEachEndedJob(inName, take); });
            !read)
            return read;
    }
    return {};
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
