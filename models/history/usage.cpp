#include "models/history/usage.h"

#include "models/analysis/jobs.h"
#include "models/cluster/records.h"
#include "models/history/timeset.h"
#include "models/history/usageledger.h"
#include "models/support/format.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace batchscope {

namespace {

double hoursIn(TimeRange span, const TimeSet &times)
{
    return toSeconds(times.lengthWithin(span)) / toSeconds(1h);
}

/// A change is given only where both periods are recorded for this much of their time, in percent.
constexpr double wellRecorded = 80;

/// Either may be null.
QString groupOf(const UsageQuery &query, const UsageLedger &ledger, const JobRun *job, const GpuHold *hold)
{
    switch (query.by) {
    case UsageGrouping::Framework:
        return job ? job->resource : QString();
    case UsageGrouping::Queue:
        return ledger.queueOf(job);
    case UsageGrouping::Context:
        return ledger.context.name;
    case UsageGrouping::Team:
        break;
    }
    if (query.teamLabel.isEmpty())
        return job ? job->namespaceName : hold->namespaceName;
    const QString team = job ? labelIn(job->labels, query.teamLabel) : QString();
    return team.isEmpty() && hold ? labelIn(hold->labels, query.teamLabel) : team;
}

struct Tally {
    double run = 0;
    double failed = 0;
    double gpuHours = 0;
    double idleHours = 0;
    std::vector<double> waits;
    std::map<std::pair<const UsageLedger *, QString>, double> hoursByQueue;

    void add(const JobRun &job, const TimeSet &times)
    {
        run += job.started && times.meets({job.ended ? std::min(*job.started, *job.ended) : *job.started,
                                           job.ended.value_or(*job.started)})
                   ? 1
                   : 0;
        failed += job.failed && times.contains(job.ended) ? 1 : 0;
        if (job.created && times.contains(job.started))
            waits.push_back(std::max(toSeconds(*job.started - *job.created), 0.0));
    }
};

/// By nearest rank.
std::optional<double> percentile(const std::vector<double> &sorted, size_t percent)
{
    return sorted.empty() ? std::nullopt : std::optional(sorted[(sorted.size() * percent + 99) / 100 - 1]);
}

void addQuota(UsageFigures &figures, const Tally &tally, TimeRange period)
{
    double used = 0;
    double offered = 0;
    double covered = 0;
    for (const auto &[queue, hours] : tally.hoursByQueue) {
        const Covered quota = quotaOf(*queue.first, queue.second, period);
        used += quota.percent > 0 ? hours : 0;
        offered += quota.meanValue * hoursIn(period, period);
        covered += quota.meanValue * hoursIn(period, period) * quota.percent;
    }
    if (offered <= 0)
        return;
    figures.quotaPercent = 100 * used / offered;
    figures.quotaCovered = covered / offered;
}

/// `within` are the clusters that could have added to the tally.
UsageFigures figuresOf(Tally &tally, const std::vector<const UsageLedger *> &within, TimeRange period)
{
    UsageFigures figures;
    bool knowsIdle = false;
    for (const UsageLedger *ledger : within) {
        const Covered objects = coverageOf(ledger->spans, RecordedSpan::objects, period);
        const auto [gpuUse, shareRead] = coverageOf(ledger->spans, RecordedSpan::gpuUse, period);
        figures.isIdlePartial |= gpuUse < wellRecorded || shareRead < 1;
        figures.covered += objects.percent / double(within.size());
        figures.idleCovered += gpuUse / double(within.size());
        figures.isPartial |= objects.percent > 0 && objects.meanValue < 1;
        const auto isHere = [ledger](const auto &entry) { return entry.first.first == ledger; };
        knowsIdle |= gpuUse > 0 && (tally.gpuHours == 0 || std::ranges::any_of(tally.hoursByQueue, isHere));
    }
    // Objects tell their own past, so something can be known of a time that nobody recorded.
    if (figures.covered == 0 && tally.run == 0 && tally.failed == 0 && tally.gpuHours == 0)
        return figures;
    figures.jobsRun = tally.run;
    figures.jobsFailed = tally.failed;
    figures.gpuHours = tally.gpuHours;
    figures.idleGpuHours = knowsIdle ? std::optional(tally.idleHours) : std::nullopt;
    std::ranges::sort(tally.waits);
    figures.waitP50 = percentile(tally.waits, 50);
    figures.waitP95 = percentile(tally.waits, 95);
    addQuota(figures, tally, period);
    return figures;
}

struct Tallies {
    std::map<QString, Tally> byGroup;
    Tally total;

    /// Counts only what happened at those `times` of the period, and idleness only at `idleTimes`.
    void add(const UsageLedger &ledger, const UsageQuery &query, TimeRange period, const TimeSet &times,
             const TimeSet &idleTimes)
    {
        const auto isChosen = [&](const QString &name) {
            return query.namespaces.isEmpty() || query.namespaces.contains(name);
        };
        for (const JobRun *job : ledger.jobs) {
            if (!isChosen(job->namespaceName) || job->ended < period.from)
                continue;
            total.add(*job, times);
            byGroup[groupOf(query, ledger, job, nullptr)].add(*job, times);
        }
        for (const GpuHold *hold : ledger.holds) {
            const TimeRange held{std::max(hold->start, period.from),
                                 std::min(hold->end.value_or(hold->start), period.to)};
            if (!isChosen(hold->namespaceName) || held.to <= held.from)
                continue;
            double idle = 0;
            forEachCovering(ledger.idle.value(hold->pod), held, [&](const IdleStretch &, TimeRange more) {
                idle += hoursIn(more, idleTimes) * hold->gpus;
            });
            const JobRun *job = ledger.jobs.value(hold->job);
            for (Tally *tally : {&total, &byGroup[groupOf(query, ledger, job, hold)]}) {
                tally->gpuHours += hoursIn(held, times) * hold->gpus;
                tally->hoursByQueue[{&ledger, ledger.queueOf(job)}] += hoursIn(held, times) * hold->gpus;
                tally->idleHours += idle;
            }
        }
        // A whole cluster's share is of all its quota, used or not.
        for (const QString &name : ledger.quotas | std::views::keys) {
            const std::pair queue(&ledger, name);
            total.hoursByQueue.try_emplace(queue);
            if (query.by == UsageGrouping::Context || query.by == UsageGrouping::Queue)
                byGroup[query.by == UsageGrouping::Queue ? queue.second : ledger.context.name]
                    .hoursByQueue.try_emplace(queue);
        }
    }
};

/// The times of the period that were recorded, and whose counterparts in the period before were too.
TimeSet recordedInBoth(const UsageLedger &ledger, const QString &subject, const Period &period)
{
    std::vector<TimeRange> spans;
    if (const auto found = ledger.spans.find(subject); found != ledger.spans.end())
        std::ranges::transform(found->second, std::back_inserter(spans), &RecordedSpan::span);
    const TimeSet recorded(spans);
    const TimeSet before = recorded.intersected(TimeSet({period.before}));
    return recorded.intersected(TimeSet({period.range}))
        .intersected(before.shifted(period.range.from - period.before.from));
}

/// Both periods over like spans, so that a gap in either one is no change.
class Comparison
{
public:
    Comparison(const std::vector<UsageLedger> &ledgers, const UsageQuery &query) : m_period(query.period)
    {
        const auto [range, before] = m_period;
        for (const UsageLedger &ledger : ledgers) {
            const TimeSet alike = recordedInBoth(ledger, RecordedSpan::objects, m_period);
            const TimeSet readAlike =
                alike.intersected(recordedInBoth(ledger, RecordedSpan::gpuUse, m_period));
            m_shares[&ledger] = {hoursIn(range, alike) / hoursIn(range, range),
                                 hoursIn(range, readAlike) / hoursIn(range, range)};
            if (alike.spans().empty())
                continue;
            const Duration back = before.from - range.from;
            m_now.add(ledger, query, range, alike, readAlike);
            m_before.add(ledger, query, before, alike.shifted(back), readAlike.shifted(back));
        }
    }

    /// Of a group, or with no name of the total.
    UsageFigures changesOf(const std::optional<QString> &group,
                           const std::vector<const UsageLedger *> &within)
    {
        const auto isWellRecorded = [&](double Shares::*share) {
            double sum = 0;
            for (const UsageLedger *ledger : within)
                sum += m_shares[ledger].*share;
            return !within.empty() && 100 * sum / double(within.size()) >= wellRecorded;
        };
        if (!isWellRecorded(&Shares::objects))
            return {};
        const UsageFigures now =
            figuresOf(group ? m_now.byGroup[*group] : m_now.total, within, m_period.range);
        const UsageFigures before =
            figuresOf(group ? m_before.byGroup[*group] : m_before.total, within, m_period.before);
        UsageFigures changes;
        for (const auto figure : {&UsageFigures::jobsRun, &UsageFigures::jobsFailed, &UsageFigures::gpuHours,
                                  &UsageFigures::idleGpuHours, &UsageFigures::quotaPercent,
                                  &UsageFigures::waitP50, &UsageFigures::waitP95}) {
            if (now.*figure && before.*figure > 0)
                changes.*figure = 100 * (*(now.*figure) / *(before.*figure) - 1);
        }
        if (!isWellRecorded(&Shares::gpuUse))
            changes.idleGpuHours.reset();
        return changes;
    }

private:
    /// How much of the period was recorded in both, from 0 to 1.
    struct Shares {
        double objects = 0;
        double gpuUse = 0;
    };

    Period m_period;
    std::map<const UsageLedger *, Shares> m_shares;
    Tallies m_now;
    Tallies m_before;
};

ForecastScore scoreOf(const std::vector<ContextUsage> &contexts, const UsageQuery &query)
{
    const TimeRange range = query.period.range;
    std::vector<ScoredForecast> forecasts;
    QSet<Uid> jobs;
    for (const ContextUsage &context : contexts) {
        if (!context.rows)
            continue;
        for (const ScoredForecast &one : context.rows->forecasts) {
            const bool isShown = query.namespaces.isEmpty() || query.namespaces.contains(one.namespaceName);
            if (isShown && one.madeAt >= range.from && one.madeAt < range.to && !jobs.contains(one.job)) {
                jobs.insert(one.job);
                forecasts.push_back(one);
            }
        }
    }
    return ForecastScore::of(forecasts);
}

} // namespace

const QStringList &usageGroupingKeys()
{
    static const QStringList keys{u"team"_s, u"framework"_s, u"queue"_s, u"context"_s};
    return keys;
}

Usage Usage::of(const std::vector<ContextUsage> &contexts, const UsageQuery &query, Timestamp now)
{
    const auto [range, before] = query.period;
    const std::vector<UsageLedger> ledgers = ledgersOf(contexts, {before.from, range.to});
    Usage usage{.query = query, .at = now, .forecasts = scoreOf(contexts, query)};
    Tallies current;
    Tallies earlier;
    std::vector<const UsageLedger *> all;
    for (const UsageLedger &ledger : ledgers) {
        all.push_back(&ledger);
        current.add(ledger, query, range, TimeSet({range}), TimeSet({range}));
        earlier.add(ledger, query, before, TimeSet({before}), TimeSet({before}));
        const double covered = coverageOf(ledger.spans, RecordedSpan::objects, range).percent;
        const bool isSound = covered > 0 && ledger.problem.isEmpty();
        usage.clusters.push_back(
            {ledger.context, covered, isSound ? QString() : explainNoRecord(ledger, range)});
        if (query.by == UsageGrouping::Context)
            current.byGroup.try_emplace(ledger.context.name);
    }

    Comparison comparison(ledgers, query);
    usage.total = {{},
                   figuresOf(current.total, all, range),
                   figuresOf(earlier.total, all, before),
                   comparison.changesOf(std::nullopt, all)};
    if (!usage.total.now.gpuHours) {
        const bool anyUnreadable =
            std::ranges::any_of(ledgers, [](const UsageLedger &one) { return !one.problem.isEmpty(); });
        if (ledgers.size() == 1)
            usage.problem = usage.clusters.front().problem;
        else if (anyUnreadable)
            usage.problem =
                tr("Some history cannot be read, and the rest has nothing from %1.").arg(formatRange(range));
        else
            usage.problem =
                tr("Nothing was recorded from %1, in any of the clusters.").arg(formatRange(range));
        return usage;
    }
    for (const QString &name : earlier.byGroup | std::views::keys)
        current.byGroup.try_emplace(name);
    for (auto &[name, tally] : current.byGroup) {
        std::vector<const UsageLedger *> within = all;
        if (query.by == UsageGrouping::Context)
            std::erase_if(within,
                          [&name = name](const UsageLedger *one) { return one->context.name != name; });
        UsageRow row{name, figuresOf(tally, within, range), figuresOf(earlier.byGroup[name], within, before),
                     comparison.changesOf(name, within)};
        const auto isActive = [](const UsageFigures &one) {
            return one.jobsRun > 0 || one.jobsFailed > 0 || one.gpuHours > 0;
        };
        if (isActive(row.now) || isActive(row.before) || row.now.quotaPercent ||
            query.by == UsageGrouping::Context)
            usage.rows.push_back(std::move(row));
    }
    std::ranges::stable_sort(usage.rows, std::greater(), [](const UsageRow &row) {
        return std::pair(row.now.gpuHours, row.now.jobsRun);
    });
    return usage;
}

Scope Usage::scope() const
{
    std::vector<ContextLabel> labels;
    labels.reserve(clusters.size());
    for (const Recording &cluster : clusters)
        labels.push_back(cluster.context);
    return {.context = labelOfAll(labels), .namespaces = query.namespaces, .at = at};
}

QString Usage::labelOf(const UsageRow &row) const
{
    if (row.name.isEmpty())
        return std::array{tr("No team"), tr("Pods of no job"), tr("No queue"), QString()}.at(
            size_t(query.by));
    if (query.by == UsageGrouping::Framework)
        return frameworkNameOf(row.name);
    const auto cluster =
        std::ranges::find(clusters, row.name, [](const Recording &one) { return one.context.name; });
    return query.by == UsageGrouping::Context && cluster != clusters.end() ? cluster->context.shortName()
                                                                           : plainLine(row.name);
}

Drilldown Usage::linkOf(const UsageRow &row) const
{
    switch (query.by) {
    case UsageGrouping::Framework:
        return {.framework = row.name.isEmpty() ? QString() : frameworkNameOf(row.name)};
    case UsageGrouping::Queue:
        // Two schedulers' queues of one name are told apart as in "default (Volcano)".
        return {.page = Drilldown::Page::Queues,
                .text = row.name.isEmpty() ? QString() : u"queue:"_s + row.name.section(u' ', 0, 0)};
    case UsageGrouping::Context:
        return {.page = Drilldown::Page::Overview, .context = row.name};
    case UsageGrouping::Team:
        break;
    }
    return Drilldown::toTeam(query.teamLabel, row.name);
}

QString Usage::describeCoverage() const
{
    QStringList parts;
    if (clusters.size() > 1)
        parts.append(
            tr("%1 of %2 clusters")
                .arg(std::ranges::count_if(clusters, [](const Recording &one) { return one.covered > 0; }))
                .arg(clusters.size()));
    parts.append(tr("%1 of the period recorded%2, %3 of the one before")
                     .arg(formatShare(total.now.covered), total.now.isPartial ? tr(" (in part)") : QString(),
                          formatShare(total.before.covered)));
    return parts.join(u" · "_s);
}

QString Usage::describeTotal() const
{
    const UsageFigures &all = total.now;
    const QString idle = !all.idleGpuHours ? tr("idle GPU-hours unknown")
                         : all.isIdlePartial
                             ? tr("at least %1 of them idle").arg(formatHours(all.idleGpuHours))
                             : tr("%1 of them idle").arg(formatHours(all.idleGpuHours));
    return tr("In all: %1 jobs run, %2 failed · %3 GPU-hours, %4")
        .arg(formatDecimal(all.jobsRun), formatDecimal(all.jobsFailed), formatHours(all.gpuHours), idle);
}

} // namespace batchscope
