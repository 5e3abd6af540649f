#include "models/simulation/whatif.h"

#include "models/simulation/assumptions.h"
#include "models/simulation/changecommands.h"
#include "models/simulation/fates.h"

namespace batchscope {

namespace {

/// What the model does with the cluster as it is.
struct Baseline {
    QSet<Uid> doubted;   ///< Jobs, as Play::findDoubted has them.
    QSet<Uid> moving;    ///< Jobs that gain or lose quota, or get nodes.
    bool isQuiet = true; ///< The job manager does nothing.
};

Baseline baselineOf(Play play, Timestamp now)
{
    const Cast &cast = play.cast();
    Baseline baseline;
    for (const int part : play.findDoubted()) {
        play.leaveUnplaced(part);
        baseline.doubted.insert(cast[part].job->record->uid);
    }
    play.reconsiderAll();
    for (const Play::Happening &happening : play.settle(now)) {
        baseline.isQuiet = baseline.isQuiet && happening.kind == Play::Happening::Kind::Started;
        if (const Job *job = cast[happening.contender].job)
            baseline.moving.insert(job->record->uid);
    }
    return baseline;
}

Result<QList<int>> partsToChange(const NamedJob &job, const Cast &cast)
{
    const Job *known = cast.diagnosis().jobs().ownerOf(job.uid);
    if (const QList<int> parts = cast.partsOf(job.uid); !parts.isEmpty())
        return parts;
    if (!known)
        return fail(ErrorKind::NotFound, tr("The job %1 no longer exists.").arg(job.qualifiedName()));
    return fail((isFinished(known->state) ? tr("The job %1 has ended already.")
                                          : tr("The state of the job %1 is unknown."))
                    .arg(job.qualifiedName()));
}

/// All but the new jobs, which come once these have had their effect.
Result<void> makeChanges(Play &play, Tallies &tallies, const WhatIfChanges &changes,
                         const ChangedCluster &cluster)
{
    for (const DrainNode &change : changesOfKind<DrainNode>(changes)) {
        for (const int part : play.drain(change.node))
            tallies.of(part).isDisplaced = true;
    }
    for (const QuotaChange &change : cluster.quotas)
        play.setNominal(change.queue, change.quota->flavor, change.quota->resource, change.nominal);
    for (const WhatIfChange &change : changes) {
        const FinishJob *finish = std::get_if<FinishJob>(&change);
        const SetPriority *priority = std::get_if<SetPriority>(&change);
        const Result<QList<int>> parts =
            finish || priority ? partsToChange(finish ? finish->job : priority->job, play.cast())
                               : QList<int>();
        if (!parts)
            return fail(parts.error());
        for (const int part : *parts) {
            play.reconsider(part);
            if (finish) {
                play.end(part);
                tallies.of(part).isEnded = true;
                tallies.of(part).holdsQuota = false;
            }
        }
    }
    return {};
}

QStringList describeUnsettled(const std::vector<JobFate> &fates)
{
    QStringList names;
    for (const JobFate &fate : fates) {
        if (fate.needsNoChange)
            names.append(fate.record->qualifiedName());
    }
    if (names.isEmpty())
        return {};
    return {plainLine(tr("The model moves these jobs without any change: %1. Either their scheduler is about "
                         "to, or it goes by something that is not modelled.")
                          .arg(shortList(names)))};
}

} // namespace

Result<WhatIfOutcome> playWhatIf(const WhatIfGround &ground, const WhatIfChanges &changes, Timestamp now)
{
    const Result<ChangedCluster> cluster = ChangedCluster::of(ground, changes, now);
    if (!cluster)
        return fail(cluster.error());
    const JobIndex jobs(cluster->snapshot);
    const Diagnosis diagnosis(cluster->snapshot, jobs, now);
    const Cast cast(diagnosis, cluster->cast);
    const Play before(cast);

    // Most changes leave the cast as it is, and a large cluster takes long to cast again.
    const auto castAnew = [&] {
        const JobIndex presentJobs(ground.snapshot);
        const Diagnosis present(ground.snapshot, presentJobs, now);
        const Cast presentCast(present);
        return baselineOf(Play(presentCast), now);
    };
    const bool keepsCast = std::ranges::all_of(changes, [](const WhatIfChange &one) {
        return std::holds_alternative<FinishJob>(one) || std::holds_alternative<SetQuota>(one) ||
               std::holds_alternative<SubmitJobs>(one);
    });
    const Baseline baseline = keepsCast ? baselineOf(before, now) : castAnew();

    Play play = before;
    Tallies tallies(cast);
    for (const Uid &job : baseline.doubted) {
        for (const int part : cast.partsOf(job)) {
            tallies.of(part).isDoubted = cast[part].wasRefusedNodes;
            if (cast[part].wasRefusedNodes)
                play.leaveUnplaced(part);
        }
    }
    if (!baseline.isQuiet)
        play.reconsiderAll();
    if (const Result<void> made = makeChanges(play, tallies, changes, *cluster); !made)
        return fail(made.error());
    tallies.note(play.settle(now));
    for (const Uid &job : cluster->cast.newJobs) {
        std::ranges::for_each(cast.partsOf(job), std::bind_front(&Play::join, &play));
        tallies.note(play.settle(now));
    }

    std::vector<JobFate> fates = fatesIn(play, tallies, baseline.moving);
    QStringList assumptions =
        describeUnsettled(fates) + assumptionsOf(play, tallies, changes) + cluster->assumptions;
    assumptions.removeDuplicates();
    return WhatIfOutcome{ground.catalogue, now,
                         std::move(fates), shiftsBetween(before, play),
                         assumptions,      commandsFor(changes, *cluster, cast, ground.context)};
}

} // namespace batchscope
