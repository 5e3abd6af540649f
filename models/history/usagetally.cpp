#include "models/history/usagetally.h"

namespace batchscope {

namespace {

/// Returns the recorded owner, or else the owner that the labels name. Older formats of history have no
/// owners, but do have the labels.
QString ownerIn(const std::optional<QString> &recorded, const QString &labels, const QStringList &ownerKeys)
{
    if (recorded)
        return *recorded;
    for (const QString &key : ownerKeys) {
        if (QString value = labelIn(labels, key); !value.isEmpty())
            return value;
    }
    return {};
}

/// Returns the name of the group that a job or a hold counts for. Either `job` or `hold` may be null.
QString groupOf(const UsageQuery &query, const UsageLedger &ledger, const UsageLedger::Job *job,
                const GpuHold *hold)
{
    const JobRun *run = job ? job->row : nullptr;
    switch (query.by) {
    case UsageGrouping::Framework:
        return run ? run->resource : QString();
    case UsageGrouping::Queue:
        return job ? job->queue : QString();
    case UsageGrouping::Context:
        return ledger.context.name;
    case UsageGrouping::GpuModel:
        // A job that held several models counts once, under that of its first pod.
        return hold ? hold->gpuModel : job && job->firstHold ? job->firstHold->gpuModel : QString();
    case UsageGrouping::Owner: {
        const QString owner = run ? ownerIn(run->owner, run->labels, query.ownerKeys) : QString();
        return owner.isEmpty() && hold ? ownerIn(hold->owner, hold->labels, query.ownerKeys) : owner;
    }
    case UsageGrouping::Team:
        break;
    }
    const QString team = run ? teamOf(run->namespaceName, run->labels, query.teamLabel) : QString();
    return team.isEmpty() && hold ? teamOf(hold->namespaceName, hold->labels, query.teamLabel) : team;
}

std::optional<double> priceOf(const GpuHold &hold, const Prices &prices)
{
    return hold.gpuModel.isEmpty() && !hold.owner ? prices.ofUnrecordedModel() : prices.of(hold.gpuModel);
}

bool isChosen(const QString &namespaceName, const UsageQuery &query)
{
    return query.namespaces.isEmpty() || query.namespaces.contains(namespaceName);
}

} // namespace

void PricedHours::add(double more, std::optional<double> price)
{
    hours += more;
    cost += more * price.value_or(0);
    lacksPrice |= more > 0 && !price;
}

std::optional<double> PricedHours::costAt(const Prices &prices) const
{
    return lacksPrice || prices.gpuHour.isEmpty() ? std::nullopt : std::optional(cost);
}

void UsageTally::add(const JobRun &job, const TimeSet &times)
{
    const bool hasRun =
        job.started && times.meets({job.ended ? std::min(*job.started, *job.ended) : *job.started,
                                    job.ended.value_or(*job.started)});
    run += hasRun ? 1 : 0;
    failed += job.failed && times.contains(job.ended) ? 1 : 0;
    if (job.created && job.started && times.contains(job.started))
        waits.push_back(std::max(toSeconds(*job.started - *job.created), 0.0));
}

void UsageTallies::add(const UsageLedger &ledger, const UsageQuery &query, const When &when)
{
    for (const UsageLedger::Job &job : ledger.jobs) {
        const JobRun &run = *job.row;
        if (job.ranElsewhere || run.ended < when.period.from || run.created > when.period.to ||
            !isChosen(run.namespaceName, query))
            continue;
        total.add(run, when.times);
        byGroup[groupOf(query, ledger, &job, nullptr)].add(run, when.times);
        if (!job.losses.empty())
            addLosses(ledger, job, query, when);
    }
    for (const UsageLedger::Hold &hold : ledger.holds)
        addHold(ledger, hold, query, when);

    // Enter every queue that has quota, so that a cluster's share is of all its quota, used or not.
    for (const QString &name : ledger.quotas | std::views::keys) {
        const std::pair queue(&ledger, QStringView(name));
        total.hoursByQueue.try_emplace(queue);
        if (query.by == UsageGrouping::Context || query.by == UsageGrouping::Queue)
            byGroup[query.by == UsageGrouping::Queue ? name : ledger.context.name].hoursByQueue.try_emplace(
                queue);
    }
}

void UsageTallies::addHold(const UsageLedger &ledger, const UsageLedger::Hold &hold, const UsageQuery &query,
                           const When &when)
{
    const GpuHold &row = *hold.row;
    const TimeRange span = hold.within(when.period);
    if (span.to <= span.from || !isChosen(row.namespaceName, query))
        return;

    const double hours = hoursIn(span, when.times) * row.gpus;
    const double idle = hold.idleHoursIn(when.period, when.idleTimes);
    double lost = 0;
    for (const auto &[attempt, ofAllPods] :
         hold.job ? std::span(hold.job->losses) : std::span<const Loss>()) {
        const double part = ofAllPods ? hoursIn(hold.within(*ofAllPods), when.times) * row.gpus : 0;
        byCause.at(size_t(attempt.cause)).lostGpuHours += part;
        lost += part;
    }

    const bool isOld = hours > 0 && (!row.owner || ledger.oldTimes.lengthWithin(span) > 0s);
    const std::optional<double> price = priceOf(row, query.prices);
    const std::pair queue(&ledger, hold.job ? QStringView(hold.job->queue) : QStringView());
    for (UsageTally *tally : {&total, &byGroup[groupOf(query, ledger, hold.job, &row)]}) {
        tally->held.add(hours, price);
        tally->idle.add(idle, price);
        tally->lost.add(lost, price);
        tally->lacksAttempts |= isOld;
        tally->hoursByQueue[queue] += hours;
    }
}

void UsageTallies::addLosses(const UsageLedger &ledger, const UsageLedger::Job &job, const UsageQuery &query,
                             const When &when)
{
    std::map<FailureCause, Blame> lastBlames;
    for (const auto &[attempt, ofAllPods] : job.losses) {
        if (when.times.contains(attempt.span.to))
            lastBlames[attempt.cause] = attempt.blame;

        // The pods that failed alone are known only by their sum, which is spread over the attempt.
        const GpuHold *hold = job.holdsOnFailedNodes.value(attempt.node, job.firstHold);
        if (!hold || attempt.gpuHours <= 0 || attempt.span.to <= attempt.span.from)
            continue;
        const double hours =
            attempt.gpuHours * hoursIn(attempt.span, when.times) / hoursIn(attempt.span, attempt.span);
        byCause.at(size_t(attempt.cause)).lostGpuHours += hours;
        for (UsageTally *tally : {&total, &byGroup[groupOf(query, ledger, &job, hold)]})
            tally->lost.add(hours, priceOf(*hold, query.prices));
    }
    for (const auto &[cause, blame] : lastBlames) {
        CauseTotal &sum = byCause.at(size_t(cause));
        ++sum.jobs;
        sum.jobsThroughCluster += blame == Blame::Cluster ? 1 : 0;
        sum.jobsOfUnknownBlame += blame == Blame::Unknown ? 1 : 0;
    }
}

} // namespace batchscope
