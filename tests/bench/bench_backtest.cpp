#include "models/simulation/forecasting.h"
#include "tests/fixtures/measuring.h"
#include "tests/fixtures/playedcluster.h"

#include <QRandomGenerator>

#include <cmath>
#include <numbers>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr int quotaPerQueue = 32;
constexpr double load = 0.85; ///< The mean demand, as a share of the quota.

struct Team {
    QString queue;
    bool isStrict = false;
    bool sharesCohort = false;
};

const std::array<Team, 4> teams{
    {{"vision", false, true}, {"speech", false, true}, {"robots", true}, {"search"}}};

/// One job of the week, with what the forecaster cannot see.
struct Run {
    GpuJob job;
    size_t team = 0;
    Timestamp submitted;
    Duration length;
    std::optional<Timestamp> started;
    std::optional<Forecast> forecast;
    std::array<Duration, 2>
        guesses{}; ///< The queue's recent median wait, of all jobs and of those that waited.
    bool hasWaited = false;

    Timestamp end() const { return started.value_or(submitted) + length; }
};

class Dice
{
public:
    explicit Dice(quint32 seed) : m_random(seed) {}

    double share() { return 1 - m_random.generateDouble(); }
    int below(int limit) { return m_random.bounded(limit); }
    double normal()
    {
        const double radius = std::sqrt(-2 * std::log(share()));
        return radius * std::cos(2 * std::numbers::pi * share());
    }

private:
    QRandomGenerator m_random;
};

/// Jobs that one team submits again and again.
struct Family {
    QString name;
    int pods = 1;
    double medianMinutes = 0;
    double spread = 0; ///< Of the logarithm.

    /// Log-normal. One in ten fails early, and one in twenty has a Pareto tail.
    double drawMinutes(Dice &dice) const
    {
        const double usual = medianMinutes * std::exp(spread * dice.normal());
        const int luck = dice.below(20);
        if (luck < 2)
            return 1 + usual * dice.share() / 5;
        return std::min(luck == 2 ? usual / std::pow(dice.share(), 1 / 1.5) : usual, 3 * 24 * 60.0);
    }
};

std::vector<Run> drawRunsOf(size_t team, Dice &dice, Timestamp begin)
{
    std::vector<Family> families;
    double meanGpuMinutes = 0;
    for (const char *name : {"train", "tune", "evaluate", "embed", "distil", "export"})
        families.push_back(
            {name, 1 << dice.below(5), 15 * std::pow(12, dice.share()), 0.2 + 0.6 * dice.share()});
    constexpr int samples = 6000;
    for (size_t sample = 0; sample < samples; ++sample) {
        const Family &family = families[sample % families.size()];
        meanGpuMinutes += family.pods * family.drawMinutes(dice) / samples;
    }

    // Arrivals are random, and three times as frequent at noon as at midnight.
    std::vector<Run> runs;
    const double peakPerMinute = 1.5 * load * quotaPerQueue / meanGpuMinutes;
    for (double minute = 0; minute < 7 * 24 * 60;) {
        minute -= std::log(dice.share()) / peakPerMinute;
        if (1.5 * dice.share() > 1 - 0.5 * std::cos(2 * std::numbers::pi * minute / (24 * 60)))
            continue;
        const Family &family = families[size_t(dice.below(int(families.size())))];
        const Timestamp submitted = begin + 1s * qint64(minute * 60);
        const QString name = u"%1-%2-%3"_s.arg(teams.at(team).queue, family.name).arg(runs.size());
        const int priority = dice.below(10) == 0 ? 100 : 0;
        runs.push_back({{name, teams.at(team).queue, family.pods, 1, priority, submitted},
                        team,
                        submitted,
                        1s * qint64(60 * family.drawMinutes(dice))});
    }
    return runs;
}

Duration medianOf(std::vector<Duration> all)
{
    std::ranges::sort(all);
    return all.empty() ? Duration() : all[all.size() / 2];
}

/// The week as it happens. Its scheduler shares no code with the model that forecasts it.
class Week
{
public:
    explicit Week(quint32 seed)
    {
        Dice dice(seed);
        m_cluster.snapshot().clock = [this] { return m_now; };
        m_cluster.addGpuNodes(int(teams.size()) * quotaPerQueue / 8);
        for (size_t team = 0; team < teams.size(); ++team) {
            const auto &[queue, isStrict, sharesCohort] = teams.at(team);
            m_cluster.addQueue(
                {queue,
                 {{.nominal = quotaPerQueue}},
                 u"queueingStrategy: %1, cohortName: '%2'"_s.arg(isStrict ? "StrictFIFO" : "BestEffortFIFO",
                                                                 sharesCohort ? "shared" : "")});
            std::ranges::move(drawRunsOf(team, dice, m_now), std::back_inserter(m_runs));
        }
        std::ranges::stable_sort(m_runs, {}, &Run::submitted);
    }

    const std::vector<Run> &play()
    {
        for (auto next = m_runs.begin(); next != m_runs.end() || !m_running.empty();) {
            const auto ending = std::ranges::min_element(m_running, {}, &Run::end);
            if (next != m_runs.end() && (ending == m_running.end() || next->submitted < (*ending)->end()))
                submit(*next++);
            else
                finish(**ending);
        }
        return m_runs;
    }

private:
    void submit(Run &run)
    {
        m_now = run.submitted;
        m_waiting.push_back(&run);
        m_cluster.addWaiting(run.job);
        admit();
        run.hasWaited = !run.started;
        if (!run.hasWaited)
            return;
        run.guesses = {recentMedianWait(run.team, false), recentMedianWait(run.team, true)};
        if (const auto made = forecast(JobIndex(m_cluster.snapshot()), Experience::of(recollect()), m_now)
                                  .starts.value("a/" + run.job.name.toUtf8()))
            run.forecast = *made;
    }

    void finish(Run &run)
    {
        m_now = run.end();
        m_used.at(run.team) -= run.job.total();
        std::erase(m_running, &run);
        m_cluster.remove(run.job.name);
        m_past.push_back({{"jobs.batch", "a", run.job.name, run.job.queue}, run.length});
        admit();
    }

    bool fits(const Run &run) const
    {
        return teams.at(run.team).sharesCohort ? m_used[0] + m_used[1] + run.job.total() <= 2 * quotaPerQueue
                                               : !borrows(run);
    }

    bool borrows(const Run &run) const { return m_used.at(run.team) + run.job.total() > quotaPerQueue; }

    /// The first of each queue that fits, and among those one that need not borrow.
    Run *nextToAdmit()
    {
        std::ranges::stable_sort(m_waiting, std::greater(), [](const Run *run) { return run->job.priority; });
        std::array<bool, teams.size()> isDecided{};
        Run *chosen = nullptr;
        for (Run *run : m_waiting) {
            if (isDecided.at(run->team))
                continue;
            isDecided.at(run->team) = fits(*run) || teams.at(run->team).isStrict;
            if (fits(*run) && (!chosen || borrows(*run) < borrows(*chosen)))
                chosen = run;
        }
        return chosen;
    }

    void admit()
    {
        while (Run *run = nextToAdmit()) {
            run->started = m_now;
            m_used.at(run->team) += run->job.total();
            std::erase(m_waiting, run);
            m_running.push_back(run);
            m_started.push_back(run);
            if (!m_cluster.addRunning(run->job, m_now))
                abandon("The nodes have less room than the quota.");
        }
    }

    Duration recentMedianWait(size_t team, bool ofWaitersOnly) const
    {
        std::vector<Duration> waits;
        for (const Run *run : m_started | std::views::reverse) {
            if (run->team == team && (run->hasWaited || !ofWaitersOnly) && waits.size() < 20)
                waits.push_back(run->started.value_or(m_now) - run->submitted);
        }
        return medianOf(waits);
    }

    Recollection recollect() const
    {
        Recollection past{m_past};
        for (const Run &run : m_runs) {
            if (run.forecast)
                past.forecasts.push_back(
                    {{},
                     "a",
                     run.job.queue,
                     run.submitted,
                     {run.forecast->earliest, run.forecast->likely, run.forecast->latest},
                     run.forecast->unwidenedLatest,
                     run.started,
                     m_now});
        }
        return past;
    }

    PlayedCluster m_cluster;
    Timestamp m_now = std::chrono::floor<std::chrono::days>(systemNow());
    std::vector<Run> m_runs;
    std::vector<Run *> m_waiting;
    std::vector<Run *> m_running;
    std::vector<const Run *> m_started;
    std::vector<PastRun> m_past;
    std::array<int, teams.size()> m_used{};
};

/// Each job is judged by the forecast that was made when it was submitted.
class Verdict
{
public:
    void add(const std::vector<Run> &runs)
    {
        for (const Run &run : runs) {
            m_waited += run.hasWaited ? 1 : 0;
            if (!run.started || !run.forecast || !run.forecast->likely || !run.forecast->latest)
                continue;
            m_held += *run.started <= *run.forecast->latest ? 1 : 0;
            m_errors.push_back(std::chrono::abs(*run.started - *run.forecast->likely));
            for (size_t guess = 0; guess < run.guesses.size(); ++guess)
                m_errorsOfGuesses.at(guess).push_back(
                    std::chrono::abs(*run.started - run.submitted - run.guesses.at(guess)));
        }
    }

    double percentWithoutRange() const { return 100 - 100 * double(m_errors.size()) / m_waited; }
    double percentLate() const { return 100 - 100 * m_held / double(m_errors.size()); }
    double errorOverGuess() const { return errorMinutes() / errorMinutesOfGuess(); }

    void print(const QString &title) const
    {
        qInfo("%s: %.0f jobs waited, and %zu had a range; %.1f%% started by latest; median error %.1f min "
              "against %.1f min, or %.2f times",
              qPrintable(title), m_waited, m_errors.size(), 100 - percentLate(), errorMinutes(),
              errorMinutesOfGuess(), errorOverGuess());
    }

private:
    double errorMinutes() const { return toSeconds(medianOf(m_errors)) / 60; }
    double errorMinutesOfGuess() const
    {
        return toSeconds(std::min(medianOf(m_errorsOfGuesses[0]), medianOf(m_errorsOfGuesses[1]))) / 60;
    }

    double m_waited = 0;
    double m_held = 0;
    std::vector<Duration> m_errors;
    std::array<std::vector<Duration>, 2> m_errorsOfGuesses;
};

} // namespace

class BenchBacktest : public QObject
{
    Q_OBJECT

private slots:
    /// History is empty when each week begins. The guess does well in a week in which a queue's line stays
    /// equally long, so the error is judged over all weeks.
    void forecastsOfSyntheticWeeks()
    {
        Verdict ofAll;
        for (quint32 seed = 1; seed <= 5; ++seed) {
            Week week(seed);
            const std::vector<Run> &runs = week.play();
            Verdict ofWeek;
            ofWeek.add(runs);
            ofAll.add(runs);
            ofWeek.print(u"Week %1"_s.arg(seed));
            expectAtMost("The percent of waiting jobs without a range", ofWeek.percentWithoutRange(), 10);
            expectAtMost("The percent that started after latest", ofWeek.percentLate(), 15);
        }
        ofAll.print("All weeks");
        expectAtMost("The median error over that of the guess", ofAll.errorOverGuess(), 0.5);
    }
};

BATCHSCOPE_TEST_MAIN(BenchBacktest)
#include "bench_backtest.moc"
