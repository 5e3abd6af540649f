#include "models/history/usageledger.h"

#include "models/analysis/jobs.h"
#include "models/history/recorded.h"
#include "models/support/format.h"

#include <QMultiHash>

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

} // namespace

double hoursIn(TimeRange span, TimeRange period)
{
    return std::max(toSeconds(std::min(span.to, period.to) - std::max(span.from, period.from)), 0.0) /
           toSeconds(1h);
}

void UsageLedger::add(const UsageRows &rows)
{
    for (const JobRun &job : rows.jobs) {
        if (const JobRun *&known = jobs[job.uid]; !known || job.ended > known->ended)
            known = &job;
    }
    for (const GpuHold &hold : rows.holds) {
        if (const GpuHold *&known = holds[hold.pod]; !known || hold.end > known->end)
            known = &hold;
    }
    for (const IdleRun &run : rows.idle)
        idle[run.pod].push_back(run.stretch);
    for (const RecordedSpan &span : rows.spans) {
        if (const std::optional<QuotaOwner> owner = QuotaOwner::of(span))
            quotas[queueNames.nameOf(owner->queue, owner->scheduler)][owner->scheduler].push_back(span);
        else
            spans[span.what].push_back(span);
    }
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
    // A span without a scheduler is a sum already, so it counts only for the time that the others leave.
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
    std::vector<UsageLedger> ledgers;
    for (const auto &[context, rows] : contexts) {
        const QString id = rows ? rows->clusterId : QString();
        const auto same = std::ranges::find_if(ledgers, [&, &context = context](const UsageLedger &one) {
            return isOneCluster(one.context, one.id, context, id);
        });
        UsageLedger &ledger =
            same == ledgers.end() ? ledgers.emplace_back(UsageLedger{context, queueNames}) : *same;
        if (!id.isEmpty())
            ledger.id = id;
        if (rows)
            ledger.add(*rows);
        else
            ledger.problem = rows.error().message;
    }
    // A name can be used again, so the original must be of the copy's own time.
    QMultiHash<QString, const JobRun *> copies;
    const auto nameOf = [](const JobRun &job) {
        return nameInFleet(job.resource, job.namespaceName, job.name);
    };
    for (const UsageLedger &ledger : ledgers) {
        for (const JobRun *job : ledger.jobs) {
            if (job->role == MultiKueueRole::Copy)
                copies.insert(nameOf(*job), job);
        }
    }
    for (UsageLedger &ledger : ledgers) {
        ledger.jobs.removeIf([&](QHash<Uid, const JobRun *>::iterator entry) {
            const JobRun &job = **entry;
            return job.role == MultiKueueRole::Original &&
                   std::ranges::any_of(copies.values(nameOf(job)), [&](const JobRun *copy) {
                       return copy->ended >= job.created && copy->created <= job.ended;
                   });
        });
    }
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
