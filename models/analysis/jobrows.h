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
    QString queue;               ///< The queue that the job names, which may be a LocalQueue.
    QString admittingQueue;      ///< The queue whose quota it takes. Empty if that is not known.
    SchedulerId scheduler;       ///< The scheduler of that queue. Its name is empty if that is not known.
    std::optional<bool> managed; ///< Whether the job manager has an entry for it.
    MultiKueueRole role = MultiKueueRole::None;
    std::optional<qint64> gpusAsked;
    std::optional<ResourceList> requests; ///< The sum over all of its pods.
    std::optional<qint64> gpusHeld;
    /// The part of `gpusHeld` that it shares with another job, and that sums count for that job.
    qint64 gpusOfOthers = 0;
    std::optional<double> cardsHeld;
    QStringList nodes;                      ///< The node of each of its pods that has one and has not ended.
    std::shared_ptr<const Waiting> waiting; ///< Null for a job that does not wait.
    FailurePtr failure; ///< The failure of its last failed attempt. Null if it has had none.
    std::vector<Finding> findings;
    QString otherProblem;   ///< A sentence on what is wrong with its entry in a queue, or with its claims.
    QString owner;          ///< The person who submitted it. Empty if none is named.
    QString team;           ///< Empty for a job that lacks the team label.
    bool isDeleted = false; ///< The job has been deleted, and the row comes from history.
    std::optional<QueuePlace> place; ///< Empty unless the job holds quota in a queue, or waits in one.

    /// The code of the first reason why the job waits. Empty if it does not wait.
    std::optional<ReasonCode> reason() const
    {
        return waiting ? std::optional(waiting->reasons.front().code()) : std::nullopt;
    }
    /// Why some of its figures are unknown, if its objects are the cause.
    QString problem() const;
    /// The queue as the window names it: the one whose quota it takes, or else its LocalQueue with the
    /// namespace.
    QString shownQueue() const;
    /// The value of one of the job's labels. Empty if it has no such label.
    QString label(QStringView key) const;
    bool hasEndedSince(Timestamp time) const;
    /// Replaces `failure` with a diagnosis that has read the logs. Does nothing if `better` is null.
    void reviseFailure(const FailurePtr &better) { failure = better ? better : failure; }
    /// Whether the word is in the job's name, namespace, kind, state, owner, queues, nodes or the value of a
    /// label. Case is ignored.
    bool mentions(const QString &word) const;

    bool operator==(const JobRow &) const = default;
};

using JobRows = ChunkedRows<JobRow>;

/// Sums over the jobs that agree in all that charts group by, so that drawing need not walk every job.
struct JobGroup {
    const Framework *framework = nullptr;
    QString namespaceName;
    QString queue; ///< As `JobRow::shownQueue` gives it.
    QString runtime;
    SchedulerId scheduler;
    std::optional<ReasonCode> reason;
    StateCounts jobs;
    /// The GPUs that the jobs ask for, by state. Only jobs that hold their GPUs or wait for them count.
    StateCounts gpusAsked;
    qint64 ofUnknownSize = 0; ///< How many jobs are missing from `gpusAsked` because their size is unknown.
    std::optional<qint64> gpusHeld = 0;
    std::optional<qint64> managed = 0;
    qint64 bypassing = 0;
    QString owner;
    QString team;

    bool operator==(const JobGroup &) const = default;
};

} // namespace batchscope
