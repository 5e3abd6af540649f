#include "models/simulation/whatif.h"

#include "models/simulation/assumptions.h"
#include "models/simulation/changecommands.h"
#include "models/simulation/fates.h"

namespace batchscope {

namespace {

/// What the model does with the cluster as it is.
struct Baseline {
    QSet<Uid> doubted; ///< The jobs that `Play::setDoubtedAside` finds.
    QSet<Uid> evicted;
    QSet<Uid> letIn;     ///< Jobs that gain quota or nodes.
    bool isQuiet = true; ///< The job manager does nothing.
};

Baseline baselineOf(Play play, Timestamp now)
{
    const Cast &cast = play.cast();
    Baseline baseline;
    for (const int part : play.setDoubtedAside())
        baseline.doubted.insert(cast[part].job->record->uid);
    play.reconsiderAll();
    for (const Play::Happening &happening : play.settle(now)) {
        using enum Play::Happening::Kind;
        baseline.isQuiet = baseline.isQuiet && happening.kind == Started;
        if (const Job *job = cast[happening.contender].job)
            (happening.kind == Evicted ? baseline.evicted : baseline.letIn).insert(job->record->uid);
    }
    return baseline;
}

bool hasEnded(const NamedJob &job, const JobIndex &jobs)
{
    const Job *known = jobs.ownerOf(job.uid);
    return !known || isFinished(known->state);
}

/// Drops each FinishJob whose job has really ended, and returns a sentence on each. The window replays its
/// changes as the cluster moves on, so a job may end meanwhile.
QStringList dropEndsThatHaveCome(WhatIfChanges &changes, const JobIndex &jobs)
{
    QStringList sentences;
    for (const FinishJob &change : changesOfKind<FinishJob>(changes)) {
        if (hasEnded(change.job, jobs)) {
            sentences.append(plainLine(tr("The job %1 has ended already.").arg(change.job.qualifiedName())));
            std::erase(changes, WhatIfChange(change));
        }
    }
    return sentences;
}

Result<QList<int>> partsToChange(const NamedJob &job, const Cast &cast)
{
    if (QList<int> parts = cast.partsOf(job.uid); !parts.isEmpty())
        return parts;
    return fail(ErrorKind::NotFound,
                (hasEnded(job, cast.diagnosis().jobs()) ? tr("The job %1 has ended, or no longer exists.")
                                                        : tr("The state of the job %1 is unknown."))
                    .arg(job.qualifiedName()));
}

/// Makes every change but the new jobs, which join once the other changes have had their effect.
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

/// Fills in `positionNow` and `needsNoChange`. Positions come from the real cluster, since the changed one
/// has the new jobs in its lines already.
void compareWithPresent(JobFate &fate, const Diagnosis &present, const Baseline &baseline)
{
    const Uid &uid = fate.record->uid;
    const Job *job = present.jobs().ownerOf(uid);
    if (const QueueEntry *entry = job ? job->waitingEntry() : nullptr)
        fate.positionNow = present.placeOf(*entry).position;
    const QSet<Uid> &alike = fate.isPreempted || fate.isReadmitted ? baseline.evicted : baseline.letIn;
    fate.needsNoChange = fate.changes() && !fate.isFinished && !fate.isDisplaced && alike.contains(uid);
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
    return {plainLine(tr("Even without your changes, the model moves %1. Either the scheduler is about to do "
                         "that, or it goes by something that is not modelled.")
                          .arg(shortList(names)))};
}

} // namespace

Result<WhatIfOutcome> playWhatIf(const WhatIfInput &input, WhatIfChanges changes, Timestamp now)
{
    const JobIndex presentJobs(input.snapshot);
    const QStringList endedAlready = dropEndsThatHaveCome(changes, presentJobs);
    const Result<ChangedCluster> cluster = ChangedCluster::of(input, changes, now);
    if (!cluster)
        return fail(cluster.error());
    const JobIndex jobs(cluster->snapshot);
    const Diagnosis diagnosis(cluster->snapshot, jobs, now);
    const Cast cast(diagnosis, cluster->cast);
    const Play before(cast);
    const Diagnosis present(input.snapshot, presentJobs, now);

    // Most changes leave the cast as it is, and a large cluster takes long to cast again.
    const bool keepsCast = std::ranges::all_of(changes, [](const WhatIfChange &one) {
        return std::holds_alternative<FinishJob>(one) || std::holds_alternative<SetQuota>(one) ||
               std::holds_alternative<SubmitJobs>(one);
    });
    const Baseline baseline = keepsCast ? baselineOf(before, now) : baselineOf(Play(Cast(present)), now);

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

    std::vector<JobFate> fates = fatesIn(play, tallies);
    for (JobFate &fate : fates)
        compareWithPresent(fate, present, baseline);
    QStringList assumptions = endedAlready + describeUnsettled(fates) + cluster->assumptions +
                              assumptionsOf(play, tallies, changes);
    assumptions.removeDuplicates();
    return WhatIfOutcome{input.catalogue,
                         now,
                         std::move(fates),
                         shiftsBetween(before, play),
                         assumptions,
                         commandsFor(changes, *cluster, cast, input.kubectl),
                         !unreadJobsAndQueues(input.snapshot).isEmpty()};
}

} // namespace batchscope
