#include "models/demo/pastadoption.h"

#include "models/cluster/catalogue.h"
#include "models/demo/manifests.h"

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
            return resourceOf(habit.kind).name() == framework.resourceName();
        };
        if (!framework.integration.isEmpty())
            state.kinds.push_back({framework.integration, framework.resourceName(),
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
    // What was always on gains slowly.
    const double progress =
        start == profile.milestones.end()
            ? 1 - toSeconds(now - time) / toSeconds(1000 * 24h)
            : toSeconds(time - timeOf(*start, now)) / toSeconds(std::min(start->daysAgo - 1, 60) * 24h);
    return habit.queuedShare * std::clamp(progress, 0.0, 1.0);
}

} // namespace

AdoptionRows inventAdoption(const Profile &profile, const Period &period, const QStringList &namespaces,
                            Timestamp now)
{
    const Timestamp first = floorTo(now - dailyTotalsKept, 24h);
    AdoptionRows rows{.period = period,
                      .counted = {{{first, now - 110h}}, {{now - 98h, now}}},
                      .configurations = configurationsOf(profile, first, now)};
    double weights = 0;
    for (const Habit &habit : profile.habits)
        weights += habit.weight;

    for (const Habit &habit : profile.habits) {
        if (!namespaces.isEmpty() && !namespaces.contains(habit.team))
            continue;
        AdoptionRows::Created managed{resourceOf(habit.kind).name(), Uptake::Managed};
        AdoptionRows::Created unmanaged{managed.resource, Uptake::Unmanaged};
        for (Timestamp from = std::max(period.before.from, first); from < period.range.to;) {
            const Timestamp day = floorTo(from, 24h);
            const Timestamp to =
                std::min(day + 24h, from < period.range.from ? period.range.from : period.range.to);
            // A day has the same jobs, whichever period is asked for.
            QRandomGenerator random(
                quint32(qHashMulti(profile.seed, habit.team, habit.weight, day.time_since_epoch().count())));
            const double jobs = toSeconds(to - from) / toSeconds(profile.betweenArrivals) * habit.weight /
                                weights * (0.5 + random.bounded(0.4));
            const qint64 queued = qRound64(
                jobs *
                std::min(queuedShareAt(day, habit, profile, now) * (0.97 + random.bounded(0.06)), 1.0));
            managed.pieces.push_back({from, queued});
            unmanaged.pieces.push_back({from, qRound64(jobs) - queued});
            from = to;
        }
        rows.created.push_back(std::move(managed));
        rows.created.push_back(std::move(unmanaged));
    }
    return rows;
}

} // namespace batchscope::demo
