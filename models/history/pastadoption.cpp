#include "models/history/pastadoption.h"

#include "models/cluster/catalogue.h"
#include "models/history/recorded.h"
#include "models/support/format.h"

#include <ranges>

namespace batchscope {

namespace {

/// The number of points that a trend has for one period: one for each day, up to 13. A quarter thus gets a
/// point for each week.
size_t partsOf(const Period &period)
{
    return size_t(std::clamp<qint64>((period.range.to - period.range.from + 1h) / 24h, 1, 13));
}

/// The index of the trend's point that covers `time`. Empty for a time outside both periods.
std::optional<size_t> partAt(Timestamp time, const Period &period, size_t parts)
{
    if (time < period.before.from || time >= period.range.to)
        return std::nullopt;
    const bool isBefore = time < period.range.from;
    const TimeRange &range = isBefore ? period.before : period.range;
    return (isBefore ? 0 : parts) + size_t((time - range.from) * qint64(parts) / (range.to - range.from));
}

void addJobs(JobTally &tally, Uptake uptake, qint64 jobs)
{
    (uptake == Uptake::Unknown     ? tally.unknown
     : uptake == Uptake::Unmanaged ? tally.unmanaged
                                   : tally.managed) += jobs;
    tally.originals += uptake == Uptake::Original ? jobs : 0;
    tally.copies += uptake == Uptake::Copy ? jobs : 0;
}

/// Returns a trend for each resource. Two files of one cluster may have the same jobs, so each point is taken
/// from the file that has the most.
std::map<QString, std::vector<JobTally>> trendsIn(const std::vector<AdoptionRows> &files, size_t parts)
{
    std::map<QString, std::vector<JobTally>> fullest;
    for (const AdoptionRows &file : files) {
        std::map<QString, std::vector<JobTally>> own;
        for (const auto &[resource, uptake, pieces] : file.created) {
            std::vector<JobTally> &trend = own.try_emplace(resource, 2 * parts).first->second;
            for (const auto &[at, jobs] : pieces) {
                if (const std::optional<size_t> part = partAt(at, file.period, parts))
                    addJobs(trend[*part], uptake, jobs);
            }
        }
        for (const auto &[resource, trend] : own) {
            std::vector<JobTally> &kept = fullest.try_emplace(resource, 2 * parts).first->second;
            for (size_t i = 0; i < trend.size(); ++i)
                kept[i] = std::ranges::max(kept[i], trend[i], {}, &JobTally::total);
        }
    }
    return fullest;
}

/// How much of a period jobs were counted in.
struct CountedShare {
    double percent = 0;
    double partialPercent = 0; ///< The part of `percent` in which some jobs were not visible.

    /// Whether two periods were recorded to about the same extent. A count grows with the time recorded and
    /// with what was visible, so only then can their counts be compared.
    bool isLike(const CountedShare &other) const
    {
        constexpr double tolerance = 0.2;
        const double most = std::max(percent, other.percent);
        return most > 0 && std::abs(percent - other.percent) <= tolerance * most &&
               std::abs(partialPercent - other.partialPercent) <= tolerance * most;
    }
};

/// `spans` are sorted by their start.
CountedShare countedShareOf(const std::vector<CountedSpan> &spans, TimeRange range)
{
    CountedShare share;
    const double whole = toSeconds(range.to - range.from);
    for (const auto &[span, isWhole] : spans) {
        const Timestamp from = std::max(span.from, range.from);
        const Timestamp to = std::min(span.to, range.to);
        if (to <= from)
            continue;
        share.percent += 100 * toSeconds(to - from) / whole;
        share.partialPercent += isWhole ? 0 : 100 * toSeconds(to - from) / whole;
        range.from = to;
    }
    return share;
}

void noteChanges(ClusterAdoption &cluster, const std::vector<RecordedConfiguration> &configurations,
                 TimeRange range)
{
    const QStringList *enabled = nullptr;
    QString version;
    for (const RecordedConfiguration &next : configurations) {
        const bool isInRange = next.at >= range.from && next.at < range.to;
        if (isInRange && !version.isEmpty() && !next.version.isEmpty() && version != next.version)
            cluster.upgrades.push_back({next.at, cluster.context, version, next.version});
        if (!next.version.isEmpty())
            version = next.version;
        if (!next.enabled)
            continue;
        QStringList names = isInRange && enabled ? *enabled + *next.enabled : QStringList();
        names.removeDuplicates();
        for (const QString &name : std::as_const(names)) {
            if (enabled->contains(name) != next.enabled->contains(name))
                cluster.changes.push_back({next.at, cluster.context, name, next.enabled->contains(name)});
        }
        enabled = &*next.enabled;
    }
}

/// Returns the last configuration before `time`. Without one, it assumes what version 0.1.0 did, which
/// recorded no configurations: every built-in kind was counted, apart from those made of pods.
RecordedConfiguration configurationAt(const std::vector<RecordedConfiguration> &configurations,
                                      Timestamp time)
{
    const auto after = std::ranges::lower_bound(configurations, time, {}, &RecordedConfiguration::at);
    if (after != configurations.begin())
        return *(after - 1);
    RecordedConfiguration unknown;
    for (const Framework &framework : Catalogue::builtIn().frameworks()) {
        if (!framework.integration.isEmpty())
            unknown.kinds.push_back(
                {framework.integration, framework.resourceName, std::nullopt, !framework.isMadeOfPods()});
    }
    return unknown;
}

JobTally sumOf(const auto &tallies)
{
    JobTally sum;
    for (const JobTally &tally : tallies)
        sum += tally;
    return sum;
}

/// One cluster's rows, from however many files.
struct AdoptionLedger {
    AdoptionLedger(const std::vector<AdoptionRows> &files, const Period &asked)
        : period(files.empty() ? asked : files.front().period),
          parts(partsOf(asked)),
          trends(trendsIn(files, parts))
    {
        for (const AdoptionRows &file : files) {
            std::ranges::copy(file.counted, std::back_inserter(counted));
            std::ranges::copy(file.configurations, std::back_inserter(configurations));
        }
        std::ranges::stable_sort(counted, {}, [](const CountedSpan &one) { return one.span.from; });
        std::ranges::stable_sort(configurations, {}, &RecordedConfiguration::at);
    }

    /// Fills in the trend of every integration that had a kind of job at some time.
    void addTrends(QMap<QString, IntegrationUse> &uses) const
    {
        QMap<QString, QString> integrationByResource;
        for (const RecordedConfiguration::Kind &kind : configurationAt({}, {}).kinds)
            integrationByResource.insert(kind.resource, kind.integration);
        for (const RecordedConfiguration &configuration : configurations) {
            for (const RecordedConfiguration::Kind &kind : configuration.kinds)
                integrationByResource.insert(kind.resource, kind.integration);
        }
        for (const auto &[resource, integration] : integrationByResource.asKeyValueRange()) {
            std::vector<JobTally> &trend = uses[integration].trend;
            trend.resize(2 * parts);
            for (size_t i = 0; trends.contains(resource) && i < trend.size(); ++i)
                trend[i] += trends.at(resource)[i];
        }
    }

    QString explainNoRecord(TimeRange asked) const
    {
        if (counted.empty())
            return explainNoHistory();
        if (period.range.from == period.range.to)
            return tr("Only daily totals are left from %1. Ask for a day or more.").arg(formatRange(asked));
        const Timestamp last =
            std::ranges::max(counted, {}, [](const CountedSpan &one) { return one.span.to; }).span.to;
        return tr("Nothing was recorded from %1. Its history runs from %2.")
            .arg(formatRange(asked), formatRange({counted.front().span.from, last}));
    }

    Period period;
    size_t parts;
    std::map<QString, std::vector<JobTally>> trends;
    std::vector<CountedSpan> counted;
    std::vector<RecordedConfiguration> configurations;
};

bool isCounted(const RecordedConfiguration &configuration, const QString &integration)
{
    return std::ranges::any_of(configuration.kinds, [&](const RecordedConfiguration::Kind &kind) {
        return kind.isCounted && kind.integration == integration;
    });
}

} // namespace

Result<Period> checkAdoptionPeriod(const Period &period)
{
    // Allow an extra hour, since daylight saving time can make a range of calendar days that much longer.
    if (period.range.to - period.range.from > dailyTotalsKept + 1h)
        return fail(tr("The period is longer than the two years (%1 days) for which daily totals are kept.")
                        .arg(dailyTotalsKept.count()));
    return period;
}

ClusterAdoption pastAdoptionOf(const RecordedAdoption &recorded, const Period &period)
{
    ClusterAdoption cluster{.context = recorded.context};
    if (!recorded.files) {
        cluster.problem = tr("Its history cannot be read. %1").arg(recorded.files.error().message);
        return cluster;
    }
    const AdoptionLedger ledger(*recorded.files, period);
    const CountedShare share = countedShareOf(ledger.counted, ledger.period.range);
    const CountedShare shareBefore = countedShareOf(ledger.counted, ledger.period.before);
    cluster.covered = share.percent;
    cluster.coveredBefore = shareBefore.percent;
    cluster.isPartial = share.partialPercent > 0;
    noteChanges(cluster, ledger.configurations, period.range);
    ledger.addTrends(cluster.uses);

    // What was enabled long ago says nothing about a period that nobody recorded.
    const bool isRecorded = share.percent > 0;
    const RecordedConfiguration last =
        isRecorded ? configurationAt(ledger.configurations, period.range.to) : RecordedConfiguration();
    const RecordedConfiguration earlier = configurationAt(ledger.configurations, period.before.to);
    if (!isRecorded)
        cluster.problem = ledger.explainNoRecord(period.range);
    const bool mayBeUnseen = isRecorded && share.partialPercent == share.percent &&
                             std::ranges::all_of(*recorded.files, &AdoptionRows::mayLackNamespaces);
    if (mayBeUnseen)
        cluster.problem =
            tr("Only a part of the cluster was recorded, and that part had no job in these namespaces.");
    cluster.hasKueue = last.hasKueue;
    cluster.kueueVersion = last.version;
    if (last.enabled)
        cluster.otherwise.enabled = false;
    for (const QString &name : last.enabled.value_or(QStringList()))
        cluster.uses[name].trend.resize(2 * ledger.parts);
    for (const RecordedConfiguration::Kind &kind : last.kinds)
        cluster.uses[kind.integration].installed =
            std::max(cluster.uses[kind.integration].installed, kind.installed);

    for (const auto &[name, use] : cluster.uses.asKeyValueRange()) {
        const JobTally jobs = sumOf(use.trend | std::views::drop(ledger.parts));
        const JobTally before = sumOf(use.trend | std::views::take(ledger.parts));
        if (last.enabled)
            use.enabled = last.enabled->contains(name);
        // Objects carry their own timestamps, so jobs can be known from a time that nobody recorded.
        if (jobs.total() > 0 || (isCounted(last, name) && !mayBeUnseen))
            use.jobs = jobs;
        if (use.jobs && share.isLike(shareBefore) && (before.total() > 0 || isCounted(earlier, name)))
            use.before = before;
    }
    return cluster;
}

Adoption sumPastAdoption(std::vector<ClusterAdoption> clusters, const Period &period, Timestamp now)
{
    Adoption adoption = Adoption::of(std::move(clusters), period, now);
    if (!adoption.total.jobs && adoption.clustersWithFigures() == 0)
        adoption.problem =
            adoption.clusters.size() == 1
                ? adoption.clusters.front().problem
                : tr("No cluster has a history that can be read from %1.").arg(formatRange(period.range));
    return adoption;
}

} // namespace batchscope
