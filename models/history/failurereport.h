#pragma once

#include "models/analysis/analysis.h"
#include "models/history/pastjob.h"

namespace batchscope {

enum class FailureGrouping { Cause, Blame, Team, Framework, Node, Preemptor, Owner };
constexpr size_t failureGroupings = size_t(FailureGrouping::Owner) + 1;
/// The words in the charts' names, in the enum's order.
const QStringList &failureGroupingKeys();

/// The attempts of one job that failed in one way on one node.
struct FailedJob {
    FailurePtr failure; ///< The last of these attempts.
    QString team;
    QString owner;
    qint64 attempts = 0;
    std::optional<double> lostGpuHours; ///< Empty if no pod of these attempts was seen.
    bool exists = false;
    bool isDeleted = false; ///< This and `exists` are both false if the job's kind cannot be read.

    QByteArray key() const;
    /// The name of the row's group. Empty if the row is in no group, as a failure without a node is when
    /// grouped by node.
    QString nameIn(FailureGrouping by) const;
    /// The word that selects the rows of this row's group in a table's filter, such as "cause:evicted".
    QString filterWordIn(FailureGrouping by) const;
};

/// The failures that have the same value under one grouping, such as one cause.
struct FailureGroup {
    QString name;
    QString filterWord;
    /// Indexed by blame. A job counts once, with the blame for its last failure in the group.
    std::array<double, allBlames.size()> jobs{};
    std::array<double, allBlames.size()> lostGpuHours{};
    bool lacksHours = false; ///< The lost hours of some job are unknown.

    double allJobs() const { return jobs[0] + jobs[1] + jobs[2]; }
    double allLostGpuHours() const { return lostGpuHours[0] + lostGpuHours[1] + lostGpuHours[2]; }
};

/// What failed in one cluster over a period, from its history and from the jobs that exist.
struct FailureReport {
    Scope scope;
    TimeRange range;
    SharedRows<FailedJob> rows;        ///< The latest first.
    double covered = 0;                ///< The percentage of the period that was recorded.
    Coverage present = Coverage::None; ///< How much of the jobs that exist now could be read.
    QString problem;                   ///< Why history could not be read. Empty if it could.
    /// For each grouping, its groups in the order of their names.
    std::array<std::vector<FailureGroup>, failureGroupings> groups;
    QString total; ///< "34 jobs had a failure · 1,204 GPU-hours lost".

    static FailureReport of(const Analysis &analysis, const Result<PastFailures> &past, TimeRange range,
                            const QString &teamLabel);

    QString describeCoverage() const;
};

using FailureReportPtr = std::shared_ptr<const FailureReport>;

} // namespace batchscope
