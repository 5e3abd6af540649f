#pragma once

#include "models/admission/queuerows.h"
#include "models/admission/waiting.h"
#include "models/cluster/chunkedrows.h"
#include "models/cluster/records.h"
#include "models/findings/finding.h"

namespace batchscope {

/// A top-level job, with all that it owns folded in.
struct JobRow {
    std::shared_ptr<const JobRecord> record;
    JobState state = JobState::Unknown;
    QString queue;               ///< The one that it names, which may be a LocalQueue.
    QString admittingQueue;      ///< The one whose quota it takes. Empty if that is not known.
    SchedulerId scheduler;       ///< Whose queue that is. The name is empty if that is not known.
    std::optional<bool> managed; ///< Whether the job manager has an entry for it.
    MultiKueueRole role = MultiKueueRole::None;
    std::optional<qint64> gpusAsked;
    std::optional<ResourceList> requests; ///< Over all of its pods.
    std::optional<qint64> gpusHeld;
    qint64 gpusOfOthers = 0; ///< As in Job.
    std::optional<double> cardsHeld;
    QStringList nodes;                      ///< As in Job.
    std::shared_ptr<const Waiting> waiting; ///< Null for a job that does not wait.
    FailurePtr failure;                     ///< Of its last failed attempt. Null if it has had none.
    std::vector<Finding> findings;
    QString otherProblem;   ///< A sentence on what is wrong with its entry in a queue, or with its claims.
    QString owner;          ///< As in Job.
    QString team;           ///< Empty for a job that lacks the team label.
    bool isDeleted = false; ///< Only history has it.
    std::optional<QueuePlace> place; ///< Nothing unless it holds quota in a queue, or waits there.

    /// The first of its reasons.
    std::optional<ReasonCode> reason() const
    {
        return waiting ? std::optional(waiting->reasons.front().code()) : std::nullopt;
    }
    /// Why some of its figures are unknown, if its objects are the cause.
    QString problem() const;
    /// The queue as the window names it: the one whose quota it takes, or else its LocalQueue with the
    /// namespace.
    QString shownQueue() const;
    /// Empty if it has no such label.
    QString label(QStringView key) const;
    bool hasEndedSince(Timestamp time) const;
    /// Takes a diagnosis that has read the logs. Null changes nothing.
    void reviseFailure(const FailurePtr &better) { failure = better ? better : failure; }
    /// Whether the word is in its name, namespace, kind, state, owner, queues, nodes or the value of a label,
    /// in any case.
    bool mentions(const QString &word) const;

    bool operator==(const JobRow &) const = default;
};

using JobRows = ChunkedRows<JobRow>;

/// Sums over the jobs that agree in all that charts group by, so that drawing need not walk every job.
struct JobGroup {
    const Framework *framework = nullptr;
    QString namespaceName;
    QString queue; ///< As the window names it.
    QString runtime;
    SchedulerId scheduler;
    std::optional<ReasonCode> reason;
    StateCounts jobs;
    StateCounts gpusAsked;    ///< By the jobs that hold their GPUs or wait for them.
    qint64 ofUnknownSize = 0; ///< Among those jobs.
    std::optional<qint64> gpusHeld = 0;
    std::optional<qint64> managed = 0;
    qint64 bypassing = 0;
    QString owner;
    QString team;

    bool operator==(const JobGroup &) const = default;
};

} // namespace batchscope
