#include "models/history/usageledger.h"

#include "models/analysis/jobcounts.h"
#include "models/history/recorded.h"
#include "models/support/format.h"

#include <QMultiHash>
#include <QtConcurrentRun>

namespace batchscope {

namespace {

Covered coverageOfSpans(const std::vector<RecordedSpan> &spans, TimeRange period)
{
    double hours = 0;
    double sum = 0;
    forEachCovering(spans, period, [&](const RecordedSpan &span, TimeRange more) {
        hours += hoursIn(more, period);
        sum += hoursIn(more, period) * span.value;
    });
    return {100 * hours / hoursIn(period, period), hours > 0 ? sum / hours : 0};
}

/// Builds a ledger from the rows of one cluster's files. If several files have the same object, the row with
/// the latest end counts.
class LedgerBuilder
{
public:
    LedgerBuilder(ContextLabel context, const QueueNames &queueNames)
        : m_ledger{std::move(context)}, m_queueNames(&queueNames)
    {
    }

    UsageLedger &ledger() { return m_ledger; }

    void add(const UsageRows &rows)
    {
        QFuture<void> addingHolds = QtConcurrent::run([&] { addHolds(rows.holds); });
        addJobs(rows.jobs);
        addingHolds.waitForFinished();
        for (const IdleRun &run : rows.idle)
            m_ledger.idle[run.pod].push_back(run.stretch);
        for (const FailedAttempt &attempt : rows.attempts)
            m_attempts[attempt.job].push_back(attempt);
        for (const CapacitySpan &span : rows.capacity)
            m_ledger.capacity[span.model].push_back(span);
        for (const RecordedSpan &span : rows.spans) {
            if (const std::optional<QuotaOwner> owner = QuotaOwner::of(span))
                m_ledger.quotas[m_queueNames->nameOf(owner->queue, owner->scheduler)][owner->scheduler]
                    .push_back(span);
            else
                m_ledger.spans[span.what].push_back(span);
        }
    }

    UsageLedger finish()
    {
        m_ledger.oldTimes =
            m_ledger.timesOf(RecordedSpan::objects).without(m_ledger.timesOf(RecordedSpan::detail));
        for (UsageLedger::Job &job : m_ledger.jobs) {
            if (job.row->failed || m_attempts.contains(job.row->uid))
                job.losses = lossesOf(job.row, m_attempts.value(job.row->uid));
        }
        for (const auto &[pod, stretches] : m_ledger.idle) {
            if (const size_t number = m_holds.value(pod); number > 0)
                m_ledger.holds[number - 1].idle = &stretches;
        }
        for (UsageLedger::Hold &hold : m_ledger.holds) {
            const size_t number = m_jobs.value(hold.row->job);
            if (number == 0)
                continue;
            UsageLedger::Job &job = m_ledger.jobs[number - 1];
            hold.job = &job;
            if (!job.firstHold || hold.row->start < job.firstHold->start)
                job.firstHold = hold.row;
            if (std::ranges::any_of(job.losses,
                                    [&](const Loss &loss) { return loss.attempt.node == hold.row->node; }))
                job.holdsOnFailedNodes.insert(hold.row->node, hold.row);
        }
        return std::move(m_ledger);
    }

private:
    /// Maps a UID to its index in a list, plus 1. The keys point into the rows.
    using Numbers = QHash<QByteArrayView, size_t>;

    void addJobs(const std::vector<JobRun> &jobs)
    {
        m_jobs.reserve(m_jobs.size() + std::ssize(jobs));
        m_ledger.jobs.reserve(m_ledger.jobs.size() + jobs.size());
        for (const JobRun &job : jobs) {
            UsageLedger::Job &known = entryFor(job.uid, m_jobs, m_ledger.jobs);
            if (!known.row || job.ended > known.row->ended)
                known = {&job, m_queueNames->nameOf(job.queue, job.scheduler)};
        }
    }

    void addHolds(const std::vector<GpuHold> &holds)
    {
        m_holds.reserve(m_holds.size() + std::ssize(holds));
        m_ledger.holds.reserve(m_ledger.holds.size() + holds.size());
        for (const GpuHold &hold : holds) {
            if (const GpuHold *&known = entryFor(hold.pod, m_holds, m_ledger.holds).row;
                !known || hold.end > known->end)
                known = &hold;
        }
    }

    template <typename Entry>
    static Entry &entryFor(const Uid &uid, Numbers &numbers, std::vector<Entry> &entries)
    {
        size_t &number = numbers[uid];
        if (number == 0) {
            entries.emplace_back();
            number = entries.size();
        }
        return entries[number - 1];
    }

    UsageLedger m_ledger;
    const QueueNames *m_queueNames;
    Numbers m_jobs;
    Numbers m_holds;
    QHash<Uid, std::vector<FailedAttempt>> m_attempts;
};

void markOriginalsOfCopies(std::vector<UsageLedger> &ledgers)
{
    // A name can be used again, so the original must be of the copy's own time.
    QMultiHash<QString, const JobRun *> copies;
    const auto nameOf = [](const JobRun &job) {
        return nameInFleet(job.resource, job.namespaceName, job.name);
    };
    for (const UsageLedger &ledger : ledgers) {
        for (const UsageLedger::Job &job : ledger.jobs) {
            if (job.row->role == MultiKueueRole::Copy)
                copies.insert(nameOf(*job.row), job.row);
        }
    }
    for (UsageLedger &ledger : ledgers) {
        for (UsageLedger::Job &job : ledger.jobs) {
            const JobRun &run = *job.row;
            job.ranElsewhere = run.role == MultiKueueRole::Original &&
                               std::ranges::any_of(copies.values(nameOf(run)), [&](const JobRun *copy) {
                                   return copy->ended >= run.created && copy->created <= run.ended;
                               });
        }
    }
}

} // namespace

double hoursIn(TimeRange span, TimeRange period)
{
    return std::max(toSeconds(std::min(span.to, period.to) - std::max(span.from, period.from)), 0.0) /
           toSeconds(1h);
}

double hoursIn(TimeRange span, const TimeSet &times)
{
    return span.to > span.from ? toSeconds(times.lengthWithin(span)) / toSeconds(1h) : 0;
}

double UsageLedger::Hold::idleHoursIn(TimeRange period, const TimeSet &times) const
{
    double hours = 0;
    if (idle)
        forEachCovering(*idle, within(period), [&](const IdleStretch &, TimeRange more) {
            hours += hoursIn(more, times) * row->gpus;
        });
    return hours;
}

TimeSet UsageLedger::timesOf(const QString &what, std::optional<double> value) const
{
    std::vector<TimeRange> times;
    if (const auto found = spans.find(what); found != spans.end()) {
        for (const RecordedSpan &one : found->second) {
            if (!value || one.value == value)
                times.push_back(one.span);
        }
    }
    return TimeSet(times);
}

Covered coverageOf(const SpansByName &all, const QString &name, TimeRange period)
{
    const auto spans = all.find(name);
    return spans == all.end() ? Covered() : coverageOfSpans(spans->second, period);
}

Covered quotaOf(const UsageLedger &ledger, const QString &queue, TimeRange period)
{
    const auto found = ledger.quotas.find(queue);
    if (found == ledger.quotas.end())
        return {};
    const SpansByName &byScheduler = found->second;
    if (byScheduler.size() == 1)
        return coverageOfSpans(byScheduler.begin()->second, period);

    std::vector<RecordedSpan> all;
    std::vector<RecordedSpan> withScheduler;
    double sum = 0;
    for (const auto &[scheduler, spans] : byScheduler) {
        std::ranges::copy(spans, std::back_inserter(all));
        if (scheduler.isEmpty())
            continue;
        std::ranges::copy(spans, std::back_inserter(withScheduler));
        const Covered own = coverageOfSpans(spans, period);
        sum += own.meanValue * own.percent;
    }
    // A span without a scheduler is a sum already, so it counts only for the time that no span with a
    // scheduler covers.
    const double percent = coverageOfSpans(all, period).percent;
    sum += coverageOf(byScheduler, {}, period).meanValue *
           (percent - coverageOfSpans(withScheduler, period).percent);
    return {percent, percent > 0 ? sum / percent : 0};
}

std::vector<UsageLedger> ledgersOf(const std::vector<ContextUsage> &contexts, TimeRange range)
{
    QueueNames queueNames;
    for (const ContextUsage &one : contexts) {
        if (one.rows)
            queueNames.note(*one.rows, range);
    }
    std::vector<LedgerBuilder> builders;
    for (const auto &[context, rows] : contexts) {
        const QString id = rows ? rows->clusterId : QString();
        const auto same = std::ranges::find_if(builders, [&, &context = context](LedgerBuilder &one) {
            return isOneCluster(one.ledger().context, one.ledger().id, context, id);
        });
        LedgerBuilder &builder = same == builders.end() ? builders.emplace_back(context, queueNames) : *same;
        if (!id.isEmpty())
            builder.ledger().id = id;
        if (rows)
            builder.add(*rows);
        else
            builder.ledger().problem = rows.error().message;
    }
    std::vector<UsageLedger> ledgers;
    ledgers.reserve(builders.size());
    for (LedgerBuilder &builder : builders)
        ledgers.push_back(builder.finish());
    markOriginalsOfCopies(ledgers);
    return ledgers;
}

QString explainNoRecord(const UsageLedger &ledger, TimeRange period)
{
    if (!ledger.problem.isEmpty())
        return tr("Its history cannot be read. %1").arg(ledger.problem);
    const auto spans = ledger.spans.find(RecordedSpan::objects);
    if (spans == ledger.spans.end())
        return explainNoHistory();
    TimeRange all{Timestamp::max(), Timestamp::min()};
    for (const RecordedSpan &one : spans->second)
        all = {std::min(all.from, one.span.from), std::max(all.to, one.span.to)};
    return tr("Nothing was recorded from %1. Its history runs from %2.")
        .arg(formatRange(period), formatRange(all));
}

} // namespace batchscope
