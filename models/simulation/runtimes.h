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

/// How long a job will have run when it ends, by the similar jobs that ran at least as long as it has.
struct RunLengths {
    std::span<const Duration> longer; ///< Sorted.
    Duration elapsed;

    /// At that share of the distribution, which is at least 0 and under 1.
    Duration at(double share) const;
    bool canReach(Duration length) const { return longer.empty() || longer.back() >= length; }
};

/// History's runs, by how similar they are to a job.
class RunTimes
{
public:
    RunTimes() = default;
    explicit RunTimes(const std::vector<PastRun> &runs);

    bool isEmpty() const { return m_lengths.isEmpty(); }
    /// Nothing if there are too few similar runs. It lasts as long as this does.
    std::optional<RunLengths> lengthsFor(const JobTraits &job, Duration elapsed) const;

private:
    QHash<QString, std::vector<Duration>> m_lengths; ///< Sorted, for each way of being similar.
};

/// The name without the numbers and random letters by which the runs of one job differ.
QString stemOf(const QString &name);

} // namespace batchscope
