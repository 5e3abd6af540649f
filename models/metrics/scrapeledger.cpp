#include "models/metrics/scrapeledger.h"

#include "models/support/limits.h"

#include <cmath>
#include <ranges>

namespace batchscope {
namespace {

/// Over a longer silence, an increase says too little about when it happened.
constexpr Duration longestSpan = 5min;

bool accumulates(const MetricFamily &family, std::string_view name)
{
    if (recogniseJobCounter(name))
        return true;
    if (family.type == MetricType::Untyped)
        return name.ends_with("_total");
    return family.type != MetricType::Gauge && (family.type != MetricType::Summary || name != family.name);
}

/// OpenMetrics adds these beside a counter, with the time that it was made.
bool isCreationTime(const MetricFamily &family, std::string_view name)
{
    return name != family.name && name.ends_with("_created");
}

std::string keyOf(const Sample &sample)
{
    return std::string(sample.name).append("{").append(sample.labelText);
}

std::optional<double> startTimeIn(const Exposition &page)
{
    const auto found = std::ranges::find(page.samples(), "process_start_time_seconds", &Sample::name);
    return found == page.samples().end() ? std::nullopt : std::optional(found->value);
}

using Identified = std::pair<QString, std::map<QString, QString>>;

} // namespace

/// One scrape of all replicas.
struct ScrapeLedger::Round {
    Timestamp now;
    std::vector<Observation> observations;
    std::map<Identified, Observation> jobEvents;
    bool hasIncreases = false; ///< Some replica was past its baseline.

    // The members below are about the replica that is being read.
    TimeRange span;
    /// The replica's earlier counters. Null if this scrape is only a baseline.
    const std::unordered_map<std::string, double> *before = nullptr;
    bool recounting = false;
    std::map<Identified, std::map<double, double>> histograms; ///< Cumulative increases by upper bound.

    double increaseOf(const Sample &sample) const
    {
        if (!before)
            return 0;
        const auto last = before->find(keyOf(sample));
        return last == before->end() || sample.value < last->second ? sample.value
                                                                    : sample.value - last->second;
    }

    void closeHistograms()
    {
        for (const auto &[series, buckets] : std::exchange(histograms, {})) {
            double above = 0;
            double below = 0;
            for (const auto &[upTo, cumulative] : buckets) {
                if (cumulative > below) {
                    observations.push_back({series.first,
                                            inBucket(Labels(series.second), std::min(above, upTo), upTo),
                                            Observation::Kind::Increase, cumulative - below, span});
                }
                above = upTo;
                below = std::max(below, cumulative);
            }
        }
    }
};

ScrapeLedger::ScrapeLedger(QString component, bool countsJobs, ResourceByFramework resources)
    : m_component(std::move(component)), m_countsJobs(countsJobs), m_resources(std::move(resources))
{
}

std::vector<Observation> ScrapeLedger::advance(const std::vector<ScrapedPage> &pages, Timestamp now)
{
    std::erase_if(m_replicas, [&](const auto &entry) {
        return std::chrono::abs(now - entry.second.scrapedAt) > longestSpan;
    });
    if (m_lastRound && std::chrono::abs(now - *m_lastRound) > longestSpan)
        m_lastRound.reset();

    m_index.clear();
    Round round{now};
    for (const ScrapedPage &page : pages)
        advance(page, round);
    for (const auto &[series, observation] : round.jobEvents)
        round.observations.push_back(observation);

    if (round.hasIncreases && m_lastRound) {
        QStringList recorded = m_index.keys();
        for (const QString &event : m_countsJobs ? jobEventNames() : QStringList())
            recorded.append(metric::reportedByOperators(event));
        for (const QString &name : std::as_const(recorded))
            round.observations.push_back(
                recording(name, {*m_lastRound, now}, {{u"component"_s, m_component}}));
    }
    m_anyHasCreated |=
        std::ranges::any_of(m_replicas, [](const auto &entry) { return entry.second.hasCreated; });
    m_lastRound = now;
    return std::move(round.observations);
}

void ScrapeLedger::advance(const ScrapedPage &scraped, Round &round)
{
    const Exposition &page = scraped.page;
    const auto known = m_replicas.find(scraped.replica);
    const Replica *last = known == m_replicas.end() ? nullptr : &known->second;
    Replica next{round.now, startTimeIn(page)};

    bool fell = false;
    for (const Sample &sample : page.samples() | std::views::take(limits::chartedSamples)) {
        if (!std::isfinite(sample.value) || sample.value < 0 ||
            !accumulates(page.familyOf(sample.name), sample.name))
            continue;
        const auto stored = next.counters.emplace(keyOf(sample), sample.value).first;
        const std::optional<JobCounterName> counter = recogniseJobCounter(sample.name);
        next.hasCreated |= counter && counter->recounts() && sample.value > 0;
        // A job counter that falls shows a restart. Unlike other series, job counters are never removed or
        // reset in a running process.
        if (counter && last && last->counters.contains(stored->first))
            fell |= sample.value < last->counters.at(stored->first);
    }

    // Linux derives the start time from the boot time, which wobbles by a second.
    const bool startMoved =
        last && last->startedAt && next.startedAt && std::abs(*next.startedAt - *last->startedAt) > 1;
    const bool restarted = startMoved || fell || (last && last->hasCreated && !next.hasCreated);
    const bool bornSinceLastRound =
        !last && m_lastRound && next.startedAt >= toSeconds(m_lastRound->time_since_epoch()) - 1;
    const bool isNewProcess = restarted || (!last && m_lastRound);
    constexpr int settled = 2;
    next.scrapesSinceStart = isNewProcess ? 0
                             : last       ? std::min(last->scrapesSinceStart + 1, settled)
                                          : settled;

    static const std::unordered_map<std::string, double> zero;
    round.before = restarted || bornSinceLastRound ? &zero : last ? &last->counters : nullptr;
    round.span = {last ? last->scrapedAt : m_lastRound.value_or(round.now), round.now};
    // The recount comes some time after the endpoint is up, or whenever a standby takes over.
    const bool firstCreated = !last || !last->hasCreated;
    round.recounting =
        isNewProcess || (firstCreated && (next.scrapesSinceStart < settled || m_anyHasCreated));
    round.hasIncreases |= round.before != nullptr;

    for (const Sample &sample : page.samples() | std::views::take(limits::chartedSamples))
        observe(page, sample, scraped.replica, round);
    round.closeHistograms();
    // A series that was missing for a while goes on from its last value, and does not rise from zero.
    if (last && !restarted && std::ssize(last->counters) < 2 * limits::chartedSamples)
        next.counters.merge(known->second.counters);
    m_replicas.insert_or_assign(scraped.replica, std::move(next));
}

void ScrapeLedger::observe(const Exposition &page, const Sample &sample, const QString &replica, Round &round)
{
    const MetricFamily family = page.familyOf(sample.name);
    Labels labels = sample.labels();
    // Kueue's followers repeat the leader's gauges.
    if (!std::isfinite(sample.value) || isCreationTime(family, sample.name) ||
        labels.take(u"replica_role"_s) == u"follower")
        return;
    const bool isBucket = family.type == MetricType::Histogram && sample.name.ends_with("_bucket");
    const bool isCounter = accumulates(family, sample.name);
    const double upTo = isBucket ? labels.take(u"le"_s).toDouble() : 0;
    labels.insert(u"scraped_from"_s, m_component);
    if (!isCounter)
        labels.insert(u"replica"_s, replica);

    const QString name = fromUtf8(isBucket ? family.name : sample.name);
    MetricInfo &info = m_index[name];
    if (info.labelValues.isEmpty())
        info = {isBucket    ? MetricType::Histogram
                : isCounter ? MetricType::Counter
                            : MetricType::Gauge,
                unescapeText(family.help)};
    for (const auto &[label, value] : std::as_const(labels).asKeyValueRange())
        info.labelValues[label].insert(value);

    if (!isCounter) {
        round.observations.push_back({name, labels, Observation::Kind::Level, sample.value, round.span});
        return;
    }
    const double increase = round.increaseOf(sample);
    const std::optional<JobCounterName> counter = recogniseJobCounter(sample.name);
    m_countsJobs |= counter.has_value();
    if (isBucket && !std::isnan(upTo))
        round.histograms[{name, labels.toStdMap()}][upTo] = increase;
    if (isBucket || increase <= 0 || (counter && counter->recounts() && round.recounting))
        return;
    round.observations.push_back({name, labels, Observation::Kind::Increase, increase, round.span});
    if (!counter)
        return;
    const Observation none{metric::reportedByOperators(counter->event),
                           counter->ourLabels(labels, m_resources), Observation::Kind::Increase, 0,
                           round.span};
    Observation &event =
        round.jobEvents.try_emplace({none.metric, none.labels.toStdMap()}, none).first->second;
    event.value = combineReplicas(counter->event, event.value, increase);
}

} // namespace batchscope
