#include "models/simulation/forecasting.h"

#include "models/simulation/future.h"

#include <QtConcurrentMap>

#include <array>

namespace batchscope {

namespace {

/// The most work that one round of forecasts may take, as Play::effort counts.
constexpr qint64 effortPerRound = 2'000'000;

int futuresFor(const Cast &cast)
{
    qint64 size = cast.size();
    for (int contender = 0; contender < cast.size(); ++contender)
        size += std::ssize(cast[contender].residents) / 4;
    constexpr qint64 sizePerRound = 50'000;
    constexpr std::array primes{41, 31, 19, 11, 7, 5};
    const auto *const most =
        std::ranges::find_if(primes, [size](int count) { return count * size <= sizePerRound; });
    return most == primes.end() ? 3 : *most;
}

/// Turns the starts of one contender in all futures into a forecast.
class Summary
{
public:
    Summary(const Play &play, const std::vector<Lifetime> &lifetimes, const Widening &widening);

    std::optional<Forecast> of(int contender, std::vector<const FutureStart *> starts) const;

private:
    void addCircumstances(Forecast &forecast, const FutureStart &start) const;
    void widen(Forecast &forecast) const;

    const Play &m_play;
    const Cast &m_cast;
    const std::vector<Lifetime> &m_lifetimes;
    const Widening &m_widening;
    QHash<QString, qint64> m_holdersWithoutBasis; ///< By queue.
};

Summary::Summary(const Play &play, const std::vector<Lifetime> &lifetimes, const Widening &widening)
    : m_play(play), m_cast(play.cast()), m_lifetimes(lifetimes), m_widening(widening)
{
    for (int contender = 0; contender < m_cast.size(); ++contender) {
        if (const Lifetime &life = lifetimes[size_t(contender)]; life.startedAt && !life.hasBasis())
            ++m_holdersWithoutBasis[m_cast[contender].queue.name];
    }
}

void Summary::addCircumstances(Forecast &forecast, const FutureStart &start) const
{
    forecast.usesHistory = start.usesHistory;
    forecast.usesLimits = start.usesLimits;
    forecast.startsInPart = start.isPartial;
    for (const int ended : start.after) {
        if (const Job *job = m_cast[ended].job;
            job && std::ranges::count(forecast.after, job->record->uid, &Forecast::Predecessor::job) == 0)
            forecast.after.push_back({job->record->uid, job->record->qualifiedName()});
    }
}

/// Moves `latest` further out. The futures lack the jobs that will be submitted later, and those may get in
/// first.
void Summary::widen(Forecast &forecast) const
{
    if (!forecast.latest)
        return;
    constexpr Duration timeToStartPods = 1min;
    constexpr double factorWithoutScore = 1.5;
    const std::optional<double> scored = m_widening.factorFor(forecast.queue);
    const Duration wait = *forecast.latest - forecast.madeAt + timeToStartPods;
    forecast.unwidenedLatest = forecast.madeAt + wait;
    forecast.latest =
        forecast.madeAt + std::chrono::duration_cast<Duration>(
                              wait * scored.value_or(forecast.usesHistory ? factorWithoutScore : 1));
    forecast.isWidened = scored > 1;
}

std::optional<Forecast> Summary::of(int contender, std::vector<const FutureStart *> starts) const
{
    std::ranges::sort(starts, {}, &FutureStart::at);
    const size_t tenth = (starts.size() - 1) / 10;
    const FutureStart &first = *starts[tenth];
    const FutureStart &middle = *starts[starts.size() / 2];
    const auto timeOf = [](const FutureStart &start) {
        return start.at == Timestamp::max() ? std::nullopt : std::optional(start.at);
    };
    const Timestamp now = m_cast.diagnosis().now();
    // A job that the model starts at once is about to start, or is held back by something that the model
    // lacks.
    if (!timeOf(first) || first.at == now)
        return std::nullopt;

    Forecast forecast{{first.at, timeOf(middle), timeOf(*starts[starts.size() - 1 - tenth])}, now};
    forecast.queue = m_cast[contender].queue.name;
    forecast.holdersWithoutBasis = m_holdersWithoutBasis.value(forecast.queue);
    forecast.awaitsChecks =
        m_cast[contender].waitsForQuota() && m_play.onwardFrom(contender) != JobGate::Onward::Nodes;
    addCircumstances(forecast, forecast.likely ? middle : first);
    if (forecast.awaitsChecks)
        forecast.likely = forecast.latest = std::nullopt;
    // A job that holds quota and has no known run time could also end at any moment.
    if (first.couldBeAnyTimeSooner || (!first.after.isEmpty() && forecast.holdersWithoutBasis > 0))
        forecast.earliest.reset();
    forecast.lacksHiddenJobs = !m_cast.seesRivalsOf(contender);
    if (forecast.lacksHiddenJobs)
        forecast.earliest = forecast.latest = std::nullopt;
    widen(forecast);
    return forecast.earliest || forecast.likely ? std::optional(std::move(forecast)) : std::nullopt;
}

/// Marks, by contender, the jobs that wait for quota or for a node. It first sets aside the jobs that
/// `Play::setDoubtedAside` finds.
std::vector<bool> chooseAwaited(Play &play)
{
    const Cast &cast = play.cast();
    play.setDoubtedAside();
    std::vector<bool> awaited(size_t(cast.size()));
    for (int contender = 0; contender < cast.size(); ++contender)
        awaited[size_t(contender)] =
            cast[contender].job && (cast[contender].waitsForQuota() || play.seating().wantsNodes(contender));
    return awaited;
}

void addStart(Forecasts &forecasts, const Uid &job, Forecast forecast)
{
    // A job that is admitted in parts goes by the part that starts first.
    std::shared_ptr<const Forecast> &known = forecasts.starts[job];
    if (!known || forecast.likely.value_or(Timestamp::max()) < known->likely.value_or(Timestamp::max()))
        known = std::make_shared<const Forecast>(std::move(forecast));
}

} // namespace

bool hasWaiters(const Snapshot &snapshot)
{
    const auto hasLine = [](const SchedulerState &one) { return !one.entries.totals().inLine.isEmpty(); };
    return std::ranges::any_of(snapshot.schedulers, hasLine) ||
           std::ranges::any_of(snapshot.pods.totals().waiting,
                               [](const PodRecord *pod) { return pod->node.isEmpty(); });
}

bool hasBasisForForecasts(const Snapshot &snapshot, const Experience &experience, Timestamp now)
{
    const auto declaresLimit = [](const JobTable &table) {
        return std::ranges::any_of(
            table.records(), [](const auto &job) { return job->timeLimit && !isFinished(job->ownState); });
    };
    const auto tellsTime = [now](const auto &entry) {
        return entry->state != EntryState::Finished && (entry->timeLimit || entry->rare->retryAt > now);
    };
    return !experience.runTimes.isEmpty() ||
           std::ranges::any_of(snapshot.manager().entries.records(), tellsTime) ||
           std::ranges::any_of(snapshot.jobs, declaresLimit);
}

Forecasts forecast(const JobIndex &jobs, const Experience &experience, Timestamp now,
                   const ForecastWork &work)
{
    const std::stop_token &stop = work.stop;
    const Diagnosis diagnosis(jobs.snapshot(), jobs, now);
    const Cast cast(diagnosis);
    const std::vector<Lifetime> lifetimes = lifetimesOf(cast, experience.runTimes);
    Play play(cast);
    const std::vector<bool> awaited = chooseAwaited(play);

    const int count = std::find(awaited.begin(), awaited.end(), true) == awaited.end() ? 0 : futuresFor(cast);
    std::vector<std::vector<FutureStart>> futures(static_cast<size_t>(count));
    const auto playInto = [&](std::vector<FutureStart> &future) {
        future = playFuture(play, lifetimes, awaited,
                            {int(&future - futures.data()), count, effortPerRound / count, stop});
    };
    if (work.takesEveryCore)
        QtConcurrent::blockingMap(futures, playInto);
    else
        std::ranges::for_each(futures, playInto);

    Forecasts forecasts{now};
    const Summary summary(play, lifetimes, experience.widening);
    for (int contender = 0; contender < cast.size() && !stop.stop_requested(); ++contender) {
        const Job *job = cast[contender].job;
        const Lifetime &life = lifetimes[size_t(contender)];
        std::optional<Timestamp> end = life.presentEnd(0.5);
        if (awaited[size_t(contender)]) {
            std::vector<const FutureStart *> starts;
            starts.reserve(futures.size());
            for (const std::vector<FutureStart> &future : futures)
                starts.push_back(&future[size_t(contender)]);
            std::optional<Forecast> start = summary.of(contender, std::move(starts));
            end = start && start->likely && !life.startedAt ? life.endIfStartedAt(*start->likely, 0.5) : end;
            if (start)
                addStart(forecasts, job->record->uid, *std::move(start));
        }
        if (job && end && !cast[contender].queue.name.isEmpty())
            forecasts.likelyEnds.insert(job->record->uid, std::max(*end, now));
    }
    return stop.stop_requested() ? Forecasts{now} : forecasts;
}

} // namespace batchscope
