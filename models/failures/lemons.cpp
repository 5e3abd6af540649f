#include "models/failures/lemons.h"

#include "models/support/format.h"

namespace batchscope {

namespace {

using JobsByNode = QHash<QString, QSet<size_t>>;

/// Whether a bad node could have caused the failure. Other causes are the job's own doing, or a scheduler's.
bool mayComeOfNode(const Failure &failure)
{
    return !failure.isNodeCleared &&
           (failure.cause == FailureCause::Application || failure.cause == FailureCause::Communication ||
            failure.cause == FailureCause::GpuFault || failure.cause == FailureCause::Unknown);
}

qsizetype namespacesOf(const std::vector<const Failure *> &failures)
{
    QSet<QString> names;
    for (const Failure *failure : failures)
        names.insert(failure->namespaceName);
    return names.size();
}

JobsByNode jobsThatEnded(const JobIndex &jobs, const Snapshot &snapshot, Timestamp since)
{
    JobsByNode ended;
    for (const auto &[node, endings] : snapshot.memory.endings.asKeyValueRange()) {
        for (const auto &[job, at] : endings.asKeyValueRange()) {
            if (at >= since)
                ended[node].insert(job);
        }
    }
    for (const auto &pod : snapshot.pods.records()) {
        if (const Job *job = pod->ended >= since ? jobs.ownerOf(*pod) : nullptr)
            ended[pod->node].insert(qHash(job->record->uid));
    }
    return ended;
}

} // namespace

QHash<QString, NodeProblem> findLemons(const std::vector<FailurePtr> &failures, const JobIndex &jobs,
                                       const Snapshot &snapshot, Timestamp now)
{
    const Timestamp since = now - failuresCountFor;
    QHash<QString, std::vector<const Failure *>> failedOn;
    qint64 allFailed = 0;
    for (const FailurePtr &failure : failures) {
        if (!failure->node.isEmpty() && failure->time() >= since && mayComeOfNode(*failure)) {
            failedOn[failure->node].push_back(failure.get());
            ++allFailed;
        }
    }
    const auto areUnrelated = [](const std::vector<const Failure *> &here) {
        return here.size() >= 3 && namespacesOf(here) >= 2;
    };
    if (std::ranges::none_of(failedOn, areUnrelated))
        return {};

    JobsByNode ended = jobsThatEnded(jobs, snapshot, since);
    for (const auto &[node, here] : failedOn.asKeyValueRange()) {
        for (const Failure *failure : here)
            ended[node].insert(qHash(failure->job));
    }
    qint64 allEnded = 0;
    for (const QSet<size_t> &here : std::as_const(ended))
        allEnded += here.size();

    QHash<QString, NodeProblem> lemons;
    for (const auto &[node, here] : failedOn.asKeyValueRange()) {
        const qint64 failed = std::ssize(here);
        const qint64 endedHere = ended[node].size();
        const qint64 failedElsewhere = allFailed - failed;
        const qint64 endedElsewhere = allEnded - endedHere;
        // With no job that ended elsewhere, nothing shows that this node is worse than another.
        if (!areUnrelated(here) || 2 * failed < endedHere || endedElsewhere == 0 ||
            failed * endedElsewhere < 3 * failedElsewhere * endedHere)
            continue;
        lemons.insert(node, {NodeProblem::Kind::RepeatedFailures, Health::Suspect,
                             tr("Of the %1 jobs that ended or failed here in the last %2, %3 from %4 "
                                "namespaces failed here first. On all other nodes, %5 of %6 did.")
                                 .arg(formatCount(endedHere), formatAge(failuresCountFor),
                                      formatCount(failed), formatCount(namespacesOf(here)),
                                      formatCount(failedElsewhere), formatCount(endedElsewhere)),
                             (*std::ranges::min_element(here, {}, &Failure::time))->time()});
    }
    return lemons;
}

} // namespace batchscope
