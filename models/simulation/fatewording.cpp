#include "models/simulation/fatewording.h"

#include "models/admission/wording.h"
#include "models/support/format.h"

#include <map>

namespace batchscope {

JobOutcome outcomeOf(const JobFate &fate)
{
    if (fate.isFinished)
        return JobOutcome::Ends;
    if (fate.isPreempted || fate.isReadmitted)
        return fate.isPreempted ? JobOutcome::Preempted : JobOutcome::Readmitted;
    if (fate.isDisplaced)
        return fate.isPlaced == false ? JobOutcome::DisplacedUnplaced : JobOutcome::Displaced;
    if (!fate.isAdmitted && !fate.isScheduled)
        return JobOutcome::Waits;
    if (fate.isPlaced == false)
        return fate.podsLeftWaiting > 0 ? JobOutcome::StartsInPart : JobOutcome::AdmittedUnplaced;
    return fate.isPlaced == true ? JobOutcome::Starts : JobOutcome::Admitted;
}

QString labelOf(JobOutcome outcome)
{
    switch (outcome) {
    case JobOutcome::Preempted:
        return tr("Is preempted");
    case JobOutcome::Readmitted:
        return tr("Restarts");
    case JobOutcome::DisplacedUnplaced:
        return tr("Is displaced, no room");
    case JobOutcome::Displaced:
        return tr("Is displaced");
    case JobOutcome::Starts:
        return tr("Starts");
    case JobOutcome::StartsInPart:
        return tr("Starts in part");
    case JobOutcome::Admitted:
        return tr("Is let in");
    case JobOutcome::AdmittedUnplaced:
        return tr("Lacks nodes");
    case JobOutcome::Ends:
        return tr("Ends");
    case JobOutcome::Waits:
        break;
    }
    return tr("Waits");
}

QString describeBefore(const JobFate &fate)
{
    if (fate.isNew)
        return tr("Not submitted");
    return fate.positionNow ? tr("%1, position %2").arg(labelOf(fate.stateNow), formatCount(fate.positionNow))
                            : labelOf(fate.stateNow);
}

QString describeAfter(const JobFate &fate)
{
    const JobOutcome outcome = outcomeOf(fate);
    return outcome == JobOutcome::Waits && fate.waiting && fate.waiting->position
               ? tr("%1, position %2").arg(labelOf(outcome), formatCount(fate.waiting->position))
               : labelOf(outcome);
}

QString describeDetail(const JobFate &fate)
{
    QStringList sentences;
    if (fate.isPreempted || fate.isReadmitted)
        sentences.append(fate.preemptor.isEmpty() ? tr("It is evicted.")
                                                  : tr("It is preempted for %1.").arg(fate.preemptor));
    QStringList flavors = fate.flavors.values().join(u',').split(u',', Qt::SkipEmptyParts);
    flavors.removeDuplicates();
    if (!flavors.isEmpty())
        sentences.append(
            (fate.isReadmitted ? tr("It is admitted again, in %1.") : tr("It is admitted in %1."))
                .arg((flavors.size() == 1 ? tr("the flavor %1") : tr("the flavors %1"))
                         .arg(flavors.join(u", "))));
    if (fate.reducedPods)
        sentences.append(tr("It gets only %1.").arg(countOf(*fate.reducedPods, "pod", "pods")));
    if (fate.isPlaced == true && (flavors.isEmpty() || fate.isDisplaced))
        sentences.append(
            fate.isDisplaced
                ? tr("Its drained pods find other nodes, but it may lose the work since its last checkpoint.")
                : tr("Its pods find nodes."));
    if (!fate.isPlaced && (fate.isAdmitted || fate.isDisplaced || fate.isScheduled))
        sentences.append(tr("It is not known whether its pods find nodes."));

    if (fate.podsLeftWaiting > 0)
        sentences.append(tr("It gets some nodes, but %1 left waiting.")
                             .arg(countOf(fate.podsLeftWaiting, "pod is", "pods are")));
    if (fate.waiting && !fate.isPreempted)
        sentences.append(describe(fate.waiting->reasons.front(), fate.waiting->queue.scheduler));
    if (fate.needsNoChange)
        sentences.append(tr("The model predicts this even without your changes."));
    return plainLine(sentences.join(u' '));
}

QString summarise(const WhatIfOutcome &outcome)
{
    std::map<JobOutcome, qint64> counts;
    for (const JobFate &fate : outcome.jobs)
        ++counts[outcomeOf(fate)];
    QStringList clauses;
    const auto add = [&](JobOutcome kind, const char *one, const char *many) {
        if (counts[kind] > 0)
            clauses.append(countOf(counts[kind], one, many));
    };
    add(JobOutcome::Starts, "job starts", "jobs start");
    add(JobOutcome::StartsInPart, "job starts in part", "jobs start in part");
    add(JobOutcome::Admitted, "job is let in", "jobs are let in");
    add(JobOutcome::AdmittedUnplaced, "job is let in but lacks nodes", "jobs are let in but lack nodes");
    add(JobOutcome::Preempted, "job is preempted", "jobs are preempted");
    add(JobOutcome::Readmitted, "job is preempted and restarts", "jobs are preempted and restart");
    add(JobOutcome::DisplacedUnplaced, "job is displaced and finds no room",
        "jobs are displaced and find no room");
    if (counts[JobOutcome::DisplacedUnplaced] > 0)
        add(JobOutcome::Displaced, "other job is displaced", "other jobs are displaced");
    else
        add(JobOutcome::Displaced, "job is displaced", "jobs are displaced");
    const QString moves = clauses.isEmpty() ? tr("No job starts, and none is preempted or displaced.")
                                            : clauses.join(u", ") + u'.';
    const qint64 waiting = counts[JobOutcome::Waits];
    const QString waits = clauses.isEmpty() ? countOf(waiting, "job waits", "jobs wait")
                                            : countOf(waiting, "other job waits", "other jobs wait");
    return (waiting == 0 ? moves : moves + u' ' + waits + u'.') +
           (outcome.mayLackJobs ? tr(" That leaves out the jobs and queues that cannot be read.")
                                : QString());
}

} // namespace batchscope
