#pragma once

#include "models/support/clock.h"
#include "models/support/text.h"

#include <QHash>

#include <span>

namespace batchscope {

/// What makes two jobs similar.
struct JobTraits {
    QString resource;
    QString namespaceName;
    QString name;
    QString queue;
};

/// How long one job ran.
struct PastRun : JobTraits {
    Duration length;
};

/// The distribution of a job's total run time, taken from the similar jobs that ran longer than it has so
/// far.
struct RunLengths {
    std::span<const Duration> longer; ///< The lengths of those longer runs, sorted.
    Duration elapsed;

    /// The run time at that point of the distribution. `share` is at least 0 and under 1.
    Duration at(double share) const;
    bool canReach(Duration length) const { return longer.empty() || longer.back() >= length; }
};

/// The run times in history, grouped so that those of similar jobs can be looked up.
class RunTimes
{
public:
    RunTimes() = default;
    explicit RunTimes(const std::vector<PastRun> &runs);

    bool isEmpty() const { return m_lengths.isEmpty(); }
    /// The likely run times of a job that has run for `elapsed`. Empty if there are too few similar runs. The
    /// result points into this object.
    std::optional<RunLengths> lengthsFor(const JobTraits &job, Duration elapsed) const;

private:
    QHash<QString, std::vector<Duration>> m_lengths; ///< Sorted, for each way of being similar.
};

/// The name without the numbers and random letters by which the runs of one job differ.
QString stemOf(const QString &name);

} // namespace batchscope
