#include "models/history/usage.h"

#include "models/cluster/records.h"
#include "models/history/timeset.h"
#include "models/history/usageledger.h"
#include "models/history/usagetally.h"
#include "models/support/format.h"

#include <QtConcurrentMap>
#include <QtConcurrentRun>

#include <algorithm>
#include <map>
#include <ranges>

namespace batchscope {

namespace {

/// A change is given only where both periods are recorded for this much of their time, in percent.
constexpr double wellRecorded = 80;

/// Uses the nearest-rank method. Empty if there are no values.
std::optional<double> percentile(const std::vector<double> &sorted, size_t percent)
{
    return sorted.empty() ? std::nullopt : std::optional(sorted[(sorted.size() * percent + 99) / 100 - 1]);
}

void addQuota(UsageFigures &figures, const UsageTally &tally, TimeRange period)
{
    double used = 0;
    double offered = 0;
    double covered = 0;
    for (const auto &[queue, hours] : tally.hoursByQueue) {
        const Covered quota = quotaOf(*queue.first, queue.second.toString(), period);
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
UsageFigures figuresOf(UsageTally &tally, const std::vector<const UsageLedger *> &within, TimeRange period,
                       const Prices &prices)
{
    UsageFigures figures;
    bool knowsIdle = false;
    bool areSomeUnread = false;
    for (const UsageLedger *ledger : within) {
        const Covered objects = coverageOf(ledger->spans, RecordedSpan::objects, period);
        const auto [gpuUse, shareRead] = coverageOf(ledger->spans, RecordedSpan::gpuUse, period);
        figures.isIdlePartial |= gpuUse < wellRecorded || shareRead < 1;
        figures.covered += objects.percent / double(within.size());
        figures.idleCovered += gpuUse / double(within.size());
        figures.isPartial |= objects.percent > 0 && objects.meanValue < 1;
        const auto isHere = [ledger](const auto &entry) { return entry.first.first == ledger; };
        const bool heldSomeHere = tally.held.hours > 0 && std::ranges::any_of(tally.hoursByQueue, isHere);
        knowsIdle |= gpuUse > 0 && (tally.held.hours == 0 || heldSomeHere);
        areSomeUnread |= heldSomeHere && (shareRead < nearlyAllRead || gpuUse < wellRecorded);
    }
    // Leave zero idle hours unknown if some readings are missing. The group may have been idle on the GPUs,
    // or in the hours, that were not read.
    knowsIdle &= tally.idle.hours > 0 || !areSomeUnread;
    // Objects carry their own timestamps, so there can be figures even for a time that nobody recorded.
    if (figures.covered == 0 && tally.run == 0 && tally.failed == 0 && tally.held.hours == 0)
        return figures;
    figures.jobsRun = tally.run;
    figures.jobsFailed = tally.failed;
    figures.gpuHours = tally.held.hours;
    figures.idleGpuHours = knowsIdle ? std::optional(tally.idle.hours) : std::nullopt;
    figures.cost = tally.held.costAt(prices);
    figures.idleCost = knowsIdle ? tally.idle.costAt(prices) : std::nullopt;
    if (!tally.lacksAttempts) {
        figures.lostGpuHours = std::min(tally.lost.hours, tally.held.hours);
        figures.lostCost = tally.lost.costAt(prices);
    }
    std::ranges::sort(tally.waits);
    figures.waitP50 = percentile(tally.waits, 50);
    figures.waitP95 = percentile(tally.waits, 95);
    addQuota(figures, tally, period);
    return figures;
}

/// The times of the period that were recorded, and whose counterparts in the period before were too.
TimeSet recordedInBoth(const UsageLedger &ledger, const QString &subject, const Period &period)
{
    // Match the times in which everything was visible separately from those in which only a part was, since
    // the two cannot be compared.
    std::vector<TimeRange> alike;
    for (const double isWhole : {0.0, 1.0}) {
        const TimeSet recorded = ledger.timesOf(subject, isWhole);
        const TimeSet before = recorded.intersected(TimeSet({period.before}));
        const TimeSet both = recorded.intersected(TimeSet({period.range}))
                                 .intersected(before.shifted(period.range.from - period.before.from));
        std::ranges::copy(both.spans(), std::back_inserter(alike));
    }
    return TimeSet(alike);
}

/// Compares the two periods over the times that were recorded in both, so that a gap in either period does
/// not look like a change.
class Comparison
{
public:
    Comparison(const std::vector<UsageLedger> &ledgers, const UsageQuery &query)
        : m_period(query.period), m_prices(query.prices)
    {
        const auto [range, before] = m_period;
        for (const UsageLedger &ledger : ledgers) {
            // By owner or model, compare only the times that have `RecordedSpan::detail`. An earlier version
            // recorded no owners or models, so its hours would seem to have moved between groups.
            const bool needsDetail = query.by == UsageGrouping::Owner || query.by == UsageGrouping::GpuModel;
            TimeSet alike = recordedInBoth(ledger, RecordedSpan::objects, m_period);
            if (needsDetail)
                alike = alike.intersected(recordedInBoth(ledger, RecordedSpan::detail, m_period));
            const TimeSet readAlike =
                alike.intersected(recordedInBoth(ledger, RecordedSpan::gpuUse, m_period));
            m_shares[&ledger] = {hoursIn(range, alike) / hoursIn(range, range),
                                 hoursIn(range, readAlike) / hoursIn(range, range)};
            if (alike.spans().empty())
                continue;
            const Duration back = before.from - range.from;
            m_now.add(ledger, query, {range, alike, readAlike});
            m_before.add(ledger, query, {before, alike.shifted(back), readAlike.shifted(back)});
        }
    }

    /// The changes of one group, or of the total if `group` is empty.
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
            figuresOf(group ? m_now.byGroup[*group] : m_now.total, within, m_period.range, m_prices);
        const UsageFigures before =
            figuresOf(group ? m_before.byGroup[*group] : m_before.total, within, m_period.before, m_prices);
        UsageFigures changes;
        for (const auto figure : {&UsageFigures::jobsRun, &UsageFigures::jobsFailed, &UsageFigures::gpuHours,
                                  &UsageFigures::idleGpuHours, &UsageFigures::quotaPercent,
                                  &UsageFigures::waitP50, &UsageFigures::waitP95, &UsageFigures::lostGpuHours,
                                  &UsageFigures::cost, &UsageFigures::idleCost, &UsageFigures::lostCost}) {
            if (now.*figure && before.*figure > 0)
                changes.*figure = 100 * (*(now.*figure) / *(before.*figure) - 1);
        }
        if (!isWellRecorded(&Shares::gpuUse))
            changes.idleGpuHours = changes.idleCost = std::nullopt;
        return changes;
    }

private:
    /// How much of the period was recorded in both periods, from 0 to 1.
    struct Shares {
        double objects = 0;
        double gpuUse = 0;
    };

    Period m_period;
    Prices m_prices;
    std::map<const UsageLedger *, Shares> m_shares;
    UsageTallies m_now;
    UsageTallies m_before;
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

std::vector<Usage::FaultyNode> faultyNodesIn(const std::vector<UsageLedger> &ledgers, TimeRange period)
{
    std::vector<Usage::FaultyNode> nodes;
    for (const UsageLedger &ledger : ledgers) {
        std::map<QString, std::vector<RecordedSpan>> byNode;
        for (const auto &[what, spans] : ledger.spans) {
            if (what.startsWith(RecordedSpan::faulty))
                std::ranges::copy_if(spans, std::back_inserter(byNode[what.section(u' ', 1, 1)]),
                                     [period](const RecordedSpan &one) {
                                         return one.span.to >= period.from && one.span.from < period.to;
                                     });
        }
        for (const auto &[name, spans] : byNode) {
            Usage::FaultyNode node{ledger.context, name};
            forEachCovering(spans, period, [&](const RecordedSpan &one, TimeRange part) {
                node.problems.append(one.what.section(u' ', 2));
                node.gpus = std::max(node.gpus, one.value);
                node.length += std::max(part.to - part.from, Duration(0));
                node.lastSeen = std::max(node.lastSeen, part.to);
            });
            node.problems.removeDuplicates();
            if (!spans.empty())
                nodes.push_back(node);
        }
    }
    std::ranges::stable_sort(nodes, std::greater(), &Usage::FaultyNode::length);
    return nodes;
}

QString explainOldRecords(const std::vector<UsageLedger> &ledgers, TimeRange period)
{
    Timestamp until;
    for (const UsageLedger &ledger : ledgers) {
        const TimeSet old = ledger.oldTimes.intersected(TimeSet({period}));
        if (!old.spans().empty())
            until = std::max(until, old.spans().back().to);
    }
    if (until == Timestamp())
        return {};
    return tr("An earlier version of Batchscope recorded this period up to %1. That part has no capacity, "
              "lost hours, causes of failure or "
              "GPU models, and so no cost at a model's own price. Its owners are known only where a label "
              "names them.")
        .arg(formatTime(until));
}

std::vector<UsageRow> rowsOf(UsageTallies &current, UsageTallies &earlier, Comparison &comparison,
                             const std::vector<const UsageLedger *> &all, const UsageQuery &query)
{
    const bool isByContext = query.by == UsageGrouping::Context;
    for (const QString &name : earlier.byGroup | std::views::keys)
        current.byGroup.try_emplace(name);
    std::vector<UsageRow> rows;
    for (auto &[name, tally] : current.byGroup) {
        std::vector<const UsageLedger *> within = all;
        if (isByContext)
            std::erase_if(within,
                          [&name = name](const UsageLedger *one) { return one->context.name != name; });
        UsageRow row{name, figuresOf(tally, within, query.period.range, query.prices),
                     figuresOf(earlier.byGroup[name], within, query.period.before, query.prices),
                     comparison.changesOf(name, within)};
        const auto isActive = [](const UsageFigures &one) {
            return one.jobsRun > 0 || one.jobsFailed > 0 || one.gpuHours > 0;
        };
        if (isActive(row.now) || isActive(row.before) || row.now.quotaPercent || isByContext)
            rows.push_back(std::move(row));
    }
    std::ranges::stable_sort(rows, std::greater(), [](const UsageRow &row) {
        return std::pair(row.now.gpuHours, row.now.jobsRun);
    });
    return rows;
}

/// Fills in the rows, the total and the failures. `usage` must have its query already, and all that does not
/// depend on the grouping.
Usage grouped(Usage usage, const std::vector<UsageLedger> &ledgers)
{
    const UsageQuery &query = usage.query;
    const auto [range, before] = query.period;
    UsageTallies current;
    UsageTallies earlier;
    std::vector<const UsageLedger *> all;
    for (const UsageLedger &ledger : ledgers) {
        all.push_back(&ledger);
        current.add(ledger, query, {range, TimeSet({range}), TimeSet({range})});
        earlier.add(ledger, query, {before, TimeSet({before}), TimeSet({before})});
        if (query.by == UsageGrouping::Context)
            current.byGroup.try_emplace(ledger.context.name);
    }

    Comparison comparison(ledgers, query);
    usage.total = {{},
                   figuresOf(current.total, all, range, query.prices),
                   figuresOf(earlier.total, all, before, query.prices),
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

    usage.rows = rowsOf(current, earlier, comparison, all, query);
    for (size_t cause = 0; cause < failureCauses; ++cause) {
        if (const CauseTotal &total = current.byCause.at(cause); total.jobs > 0 || total.lostGpuHours > 0)
            usage.failures.emplace_back(total).cause = FailureCause(cause);
    }
    std::ranges::stable_sort(usage.failures, std::greater(), &CauseTotal::jobs);
    return usage;
}

} // namespace

const QStringList &usageGroupingKeys()
{
    static const QStringList keys{u"team"_s,    u"framework"_s, u"queue"_s,
                                  u"context"_s, u"owner"_s,     u"gpu-model"_s};
    return keys;
}

QString nounOf(UsageGrouping by)
{
    return by == UsageGrouping::GpuModel ? tr("GPU model") : usageGroupingKeys().at(int(by));
}

std::vector<Usage> Usage::ofEach(const std::vector<ContextUsage> &contexts, const UsageQuery &query,
                                 const std::vector<UsageGrouping> &groupings, Timestamp now)
{
    const auto [range, before] = query.period;
    QFuture<ForecastScore> scoring = QtConcurrent::run([&] { return scoreOf(contexts, query); });
    const std::vector<UsageLedger> ledgers = ledgersOf(contexts, {before.from, range.to});
    Usage common{.query = query,
                 .at = now,
                 .forecasts = scoring.takeResult(),
                 .capacity = Capacity::of(ledgers, range),
                 .faultyNodes = faultyNodesIn(ledgers, range),
                 .unanswered = explainOldRecords(ledgers, range)};
    for (const UsageLedger &ledger : ledgers) {
        const double covered = coverageOf(ledger.spans, RecordedSpan::objects, range).percent;
        const bool isSound = covered > 0 && ledger.problem.isEmpty();
        common.clusters.push_back(
            {ledger.context, covered, isSound ? QString() : explainNoRecord(ledger, range)});
    }

    std::vector<Usage> each(groupings.size(), common);
    for (size_t i = 0; i < each.size(); ++i)
        each[i].query.by = groupings[i];
    QtConcurrent::blockingMap(each, [&ledgers](Usage &usage) { usage = grouped(std::move(usage), ledgers); });
    return each;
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
        return std::array{tr("No team"),
                          tr("Pods of no job"),
                          tr("No queue"),
                          QString(),
                          unanswered.isEmpty() ? tr("No owner") : tr("No owner, or not recorded"),
                          unanswered.isEmpty() ? tr("No GPU, or no model") : tr("No model, or not recorded")}
            .at(size_t(query.by));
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
    case UsageGrouping::Owner:
        return Drilldown::toOwner(row.name);
    case UsageGrouping::GpuModel:
        return {.page = Drilldown::Page::Nodes, .text = u"model:"_s + row.name};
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
    QString text =
        tr("In all: %1 run, %2 failed · %3 GPU-hours, %4")
            .arg(all.jobsRun ? amountOf(*all.jobsRun, "job", "jobs") : tr("%1 jobs").arg(unknownMark()),
                 formatDecimal(all.jobsFailed), formatHours(all.gpuHours), idle);
    if (all.lostGpuHours > 0)
        text += tr(", %1 lost").arg(formatHours(all.lostGpuHours));
    if (query.prices.gpuHour.isEmpty())
        return text;
    return tr("%1 · %2").arg(text, all.cost ? query.prices.format(all.cost) : tr("some hours have no price"));
}

} // namespace batchscope
