#include "models/demo/pastadoption.h"

#include "models/cluster/catalogue.h"
#include "models/demo/manifests.h"
#include "models/demo/past.h"

#include <QRandomGenerator>

#include <ranges>

namespace batchscope::demo {

namespace {

Timestamp timeOf(const Milestone &milestone, Timestamp now)
{
    return floorTo(now, 24h) - milestone.daysAgo * 24h + 10h;
}

std::vector<RecordedConfiguration> configurationsOf(const Profile &profile, Timestamp first, Timestamp now)
{
    RecordedConfiguration state{.hasKueue = !profile.enabledIntegrations.isEmpty(),
                                .version = profile.kueueVersion,
                                .enabled = profile.enabledIntegrations};
    for (const Framework &framework : Catalogue::builtIn().frameworks()) {
        const auto isOfKind = [&](const Habit &habit) {
            return resourceOf(habit.kind).name() == framework.resourceName;
        };
        if (!framework.integration.isEmpty())
            state.kinds.push_back({framework.integration, framework.resourceName,
                                   framework.builtIn || std::ranges::any_of(profile.habits, isOfKind) ||
                                       profile.enabledIntegrations.contains(framework.integration),
                                   true});
    }
    std::vector<RecordedConfiguration> configurations;
    for (const Milestone &milestone : profile.milestones | std::views::reverse) {
        state.at = timeOf(milestone, now);
        configurations.push_back(state);
        state.enabled->removeAll(milestone.turnedOn);
        if (!milestone.versionBefore.isEmpty())
            state.version = milestone.versionBefore;
    }
    state.at = first;
    configurations.push_back(state);
    std::ranges::reverse(configurations);
    return configurations;
}

double queuedShareAt(Timestamp time, const Habit &habit, const Profile &profile, Timestamp now)
{
    const QString integration = Catalogue::builtIn().findResource(resourceOf(habit.kind).name())->integration;
    if (!profile.enabledIntegrations.contains(integration))
        return 0;
    const auto start = std::ranges::find(profile.milestones, integration, &Milestone::turnedOn);
    // The share of an integration that was always on grows slowly.
    const double progress =
        start == profile.milestones.end()
            ? 1 - toSeconds(now - time) / toSeconds(1000 * 24h)
            : toSeconds(time - timeOf(*start, now)) / toSeconds(std::min(start->daysAgo - 1, 60) * 24h);
    return habit.queuedShare * std::clamp(progress, 0.0, 1.0);
}

/// The habit's created jobs: a total for each day before the detailed history, and after that the same counts
/// that Activity shows.
std::vector<AdoptionRows::Piece> jobsOf(const Habit &habit, const Profile &profile, TimeRange range,
                                        const std::vector<Observation> &week, Timestamp now)
{
    double weights = 0;
    for (const Habit &one : profile.habits)
        weights += one.weight;
    std::vector<AdoptionRows::Piece> pieces;
    for (Timestamp day = floorTo(range.from, 24h); day < std::min(range.to, startOfPast(now)); day += 24h) {
        // A day has the same jobs, whichever period is asked for.
        QRandomGenerator random(
            quint32(qHashMulti(profile.seed, habit.team, habit.weight, day.time_since_epoch().count())));
        const double arrivals =
            toSeconds(std::min<Duration>(24h, startOfPast(now) - day)) / toSeconds(profile.betweenArrivals);
        pieces.push_back({day, qRound64(arrivals * habit.weight / weights * (0.5 + random.bounded(0.4)))});
    }
    const QString created = metric::counting(u"jobs"_s, u"created"_s);
    const Labels labels{{u"resource"_s, resourceOf(habit.kind).name()}, {u"job_namespace"_s, habit.team}};
    for (const Observation &one : week) {
        if (one.metric == created && one.labels == labels)
            pieces.push_back({one.span.from, qRound64(one.value)});
    }
    return pieces;
}

} // namespace

AdoptionRows inventAdoption(const Profile &profile, const Period &period, const QStringList &namespaces,
                            Timestamp now)
{
    const Timestamp first = floorTo(now - dailyTotalsKept, 24h);
    const TimeRange night = unrecordedNight(now);
    AdoptionRows rows{.period = inWholeDaysBefore(startOfPast(now), period),
                      .counted = {{{first, night.from}}, {{night.to, now}}},
                      .configurations = configurationsOf(profile, first, now)};
    const TimeRange range{std::max(rows.period.before.from, first), rows.period.range.to};
    const std::vector<Observation> week = inventPast(profile, now);
    for (const Habit &habit : profile.habits) {
        if (!namespaces.isEmpty() && !namespaces.contains(habit.team))
            continue;
        AdoptionRows::Created managed{resourceOf(habit.kind).name(), Uptake::Managed};
        AdoptionRows::Created unmanaged{managed.resource, Uptake::Unmanaged};
        for (const auto &[at, jobs] : jobsOf(habit, profile, range, week, now)) {
            QRandomGenerator random(quint32(qHashMulti(habit.weight, at.time_since_epoch().count())));
            const double share =
                queuedShareAt(floorTo(at, 24h), habit, profile, now) * (0.97 + random.bounded(0.06));
            // Rounding at random keeps the share right among pieces of a job or two.
            const auto queued = qint64(double(jobs) * std::min(share, 1.0) + random.bounded(1.0));
            managed.pieces.push_back({at, queued});
            unmanaged.pieces.push_back({at, jobs - queued});
        }
        rows.created.push_back(std::move(managed));
        rows.created.push_back(std::move(unmanaged));
    }
    return rows;
}

} // namespace batchscope::demo
