#include "models/demo/past.h"

#include "models/analysis/headlines.h"
#include "models/demo/manifests.h"
#include "models/history/objectevent.h"

#include <QRandomGenerator>

#include <cmath>
#include <numbers>
#include <random>

namespace batchscope::demo {
namespace {

class Past
{
public:
    explicit Past(const Profile &profile) : m_profile(profile) {}

    /// Invents the observations of one slot of time. `busy` is 1 at the profile's own pace.
    void live(TimeRange slot, double busy)
    {
        m_slot = slot;
        // A slot has the same jobs, whenever it is asked for.
        m_random.seed(quint32(qHashMulti(m_profile.seed, slot.from.time_since_epoch().count())));
        const bool hasKueue = !m_profile.enabledIntegrations.isEmpty();
        QStringList recorded{u"jobs"_s, u"pods"_s, u"services"_s};
        if (hasKueue)
            recorded << u"workloads"_s << metric::reconcileTime << metric::reconcileErrors;
        for (const QString &event : hasKueue ? jobEventNames() : QStringList())
            recorded.append(metric::reportedByOperators(event));
        for (const QString &of : std::as_const(recorded))
            observations.push_back(recording(of, slot));

        double weights = 0;
        for (const Habit &habit : m_profile.habits)
            weights += habit.weight;
        for (const Habit &habit : m_profile.habits)
            live(habit,
                 busy * toSeconds(slot.to - slot.from) / toSeconds(m_profile.betweenArrivals) * habit.weight /
                     weights,
                 busy, hasKueue);
        loadPools(busy);
        addHeadlines(busy);
        m_waiting.clear();
    }

    std::vector<Observation> observations;

private:
    double around(double mean) { return std::poisson_distribution<int>(mean)(m_random); }

    void add(const QString &metric, const Labels &labels, double count)
    {
        const Timestamp at = m_slot.from + (m_slot.to - m_slot.from) / 2;
        if (count > 0)
            observations.push_back({metric, labels, Observation::Kind::Increase, count, {at, at}});
    }

    void loadPools(double busy)
    {
        const auto level = [&](const QString &name, double onGpuNodes, std::optional<double> onOthers) {
            observations.push_back(recording(name, m_slot));
            for (double share = 1; const Pool &pool : m_profile.pools) {
                if (const std::optional<double> percent =
                        pool.gpus > 0 ? onGpuNodes * std::exchange(share, 0.97) : onOthers)
                    observations.push_back({name,
                                            {{u"pool"_s, pool.name}},
                                            Observation::Kind::Level,
                                            *percent * (0.5 + busy / 2) * (0.97 + m_random.bounded(0.05)),
                                            m_slot});
            }
        };
        level(metric::poolGpusHeld, 95, std::nullopt);
        if (!m_profile.hasMetrics)
            return;
        level(metric::poolCpu, 41, 66);
        level(metric::poolMemory, 36, 33);
        level(metric::poolGpuUse, 72, std::nullopt);
    }

    void addHeadlines(double busy)
    {
        using Of = Headline::Of;
        double all = 0;
        double unavailable = 0;
        for (const Pool &pool : m_profile.pools) {
            all += pool.nodes * pool.gpus;
            unavailable += pool.hasUnluckyNode() ? pool.gpus : 0;
        }
        const double held = (all - unavailable) * (0.5 + busy / 2) * (0.93 + m_random.bounded(0.05));
        std::map<Of, double> figures{{Of::HeldGpus, held},
                                     {Of::FreeGpus, all - unavailable - held},
                                     {Of::UnavailableGpus, unavailable}};
        if (m_profile.hasMetrics)
            figures.insert({{Of::BusyGpus, held * (0.72 + m_random.bounded(0.05))},
                            {Of::IdleGpus, held * m_random.bounded(0.06)}});
        for (const QString name : {metric::clusterFigure, metric::waitingJobs})
            observations.push_back(recording(metric::recordedAs(name), m_slot));
        for (const auto &[of, amount] : figures)
            observations.push_back({metric::clusterFigure,
                                    {{u"figure"_s, keyOf(of)}},
                                    Observation::Kind::Level,
                                    amount,
                                    m_slot});
        for (const auto &[team, jobs] : std::as_const(m_waiting).asKeyValueRange())
            observations.push_back(
                {metric::waitingJobs, {{u"job_namespace"_s, team}}, Observation::Kind::Level, jobs, m_slot});
    }

    void addDurations(const QString &metric, const Labels &labels, double typicalSeconds, double count)
    {
        const double jitter = 0.8 + m_random.bounded(0.4);
        add(metric, inDurationBucket(labels, Duration(qRound64(typicalSeconds * jitter * 1000))), count);
        add(metric, inDurationBucket(labels, Duration(qRound64(typicalSeconds * jitter * 1700))), count / 4);
    }

    void live(const Habit &habit, double arrivals, double busy, bool hasKueue)
    {
        const Labels labels{{u"resource"_s, resourceOf(habit.kind).name()}, {u"job_namespace"_s, habit.team}};
        const QString framework = operatorWordFor(habit.kind);
        const double pods = (habit.mostPods + 1) / 2.0;
        const std::array shares{1.0, 1.0, 0.86, 0.14, 0.04};
        for (size_t i = 0; const QString &event : jobEventNames()) {
            const double count = around(arrivals * shares.at(i++));
            add(metric::counting(u"jobs"_s, event), labels, count);
            if (event == u"created" || event == u"deleted" || event == u"failed")
                add(metric::counting(u"pods"_s, event), labels,
                    std::round(count * (event == u"failed" ? 1 : pods)));
            if (framework.isEmpty())
                continue;
            if (event == u"created" || event == u"deleted")
                add(metric::counting(u"services"_s, event), labels, count);
            // Round at random. Rounding to the nearest would lose every lone event of a counter that misses
            // most events.
            if (hasKueue)
                add(metric::reportedByOperators(event), labels,
                    std::floor(count * operatorMiscount(event) + m_random.bounded(1.0)));
        }

        const double perSecond = arrivals / toSeconds(m_slot.to - m_slot.from);
        const double running = perSecond * toSeconds(habit.typicalRun);
        for (const auto &[state, count] :
             {std::pair(u"running"_s, running * 0.9), std::pair(u"queued"_s, running * busy * busy * 0.22),
              std::pair(u"succeeded"_s, perSecond * 460), std::pair(u"failed"_s, perSecond * 75)}) {
            Labels inState = labels;
            inState.insert(u"state"_s, state);
            observations.push_back({metric::jobs, inState, Observation::Kind::Level,
                                    count * (0.95 + m_random.bounded(0.1)), m_slot});
        }

        m_waiting[habit.team] += running * busy * busy * 0.25;
        const double wait = 6 + 9 * busy * busy * habit.gpusPerPod * pods;
        const double ended = around(arrivals);
        addDurations(metric::timeToStart, labels, wait + 20, ended);
        addDurations(metric::timeToFinish, labels, wait + toSeconds(habit.typicalRun), ended);
        if (hasKueue && habit.queuedShare > 0) {
            addDurations(metric::admissionWait, labels, wait, ended);
            Labels evicted = labels;
            evicted.insert(u"reason"_s, habit.gpusPerPod > 2 ? u"Preempted"_s : u"PodsReadyTimeout"_s);
            add(metric::evictions, evicted, around(arrivals * busy * 0.03));
        }
        if (hasKueue && !framework.isEmpty()) {
            const Labels controller{{u"controller"_s, controllerOf(habit.kind)}};
            add(metric::reconcileTime, inBucket(controller, 0, 0.025), around(arrivals * 12));
            add(metric::reconcileTime, inBucket(controller, 0.025, 0.1), around(arrivals * 3 * busy));
            add(metric::reconcileErrors, controller, around(arrivals * 0.1));
        }
    }

    const Profile &m_profile;
    QRandomGenerator m_random;
    TimeRange m_slot;
    QMap<QString, double> m_waiting; ///< The number of waiting jobs in this slot, by team.
};

} // namespace

Timestamp startOfPast(Timestamp now)
{
    return floorTo(now - 7 * 24h, 1h);
}

TimeRange unrecordedNight(Timestamp now)
{
    return {floorTo(now - 110h, 1h), floorTo(now - 98h, 1h)};
}

std::vector<Observation> inventPast(const Profile &profile, Timestamp now)
{
    Past past(profile);
    const TimeRange night = unrecordedNight(now);
    for (Timestamp start = startOfPast(now); start < now;) {
        // Make each slot as fine as a chart of that age can show.
        const Duration age = now - start;
        const Duration length = age > 26h     ? 1h
                                : age > 7h    ? Duration(30min)
                                : age > 70min ? 5min
                                : age > 17min ? Duration(1min)
                                              : 15s;
        const Timestamp end = std::min(floorTo(start + length, length), now);
        if (start < night.from || start >= night.to)
            past.live({start, end},
                      0.7 + 0.3 * std::cos(2 * std::numbers::pi * toSeconds(floorTo(now, 1h) - start) /
                                           toSeconds(24h)));
        start = end;
    }
    return std::move(past.observations);
}

std::vector<ObjectEvent> inventEvents(const Profile &profile, const EventQuery &query, Timestamp now,
                                      Duration resolution)
{
    const auto habit = std::ranges::find_if(profile.habits, [&](const Habit &one) {
        return one.team == query.namespaceName && resourceOf(one.kind).name() == query.resource;
    });
    if (habit == profile.habits.end())
        return {};
    const Labels labels{{u"resource"_s, query.resource}, {u"job_namespace"_s, query.namespaceName}};
    const QString counter = metric::counting(query.objects, query.event);
    std::vector<ObjectEvent> events;
    for (const Observation &one : inventPast(profile, now)) {
        const Timestamp at = one.span.from;
        if (one.metric != counter || one.labels != labels || at < floorTo(query.range.from, resolution) ||
            floorTo(at, resolution) >= query.range.to)
            continue;
        for (int i = 0; i < int(one.value); ++i) {
            const size_t number = qHashMulti(profile.seed, at.time_since_epoch().count(), i);
            const QString name = habit->names.at(qsizetype(number % size_t(habit->names.size()))) + u'-' +
                                 QString::number(number, 36).right(5);
            events.push_back({QByteArray::number(quint64(number)), query.objects, query.event, 0, at,
                              query.resource, query.namespaceName, name});
        }
    }
    return events;
}

} // namespace batchscope::demo
