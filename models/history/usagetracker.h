#pragma once

#include "models/analysis/analysis.h"
#include "models/cluster/snapshot.h"
#include "models/history/capacitytracker.h"
#include "models/history/changes.h"
#include "models/history/usagerows.h"

namespace batchscope {

/// Derives the rows that usage is worked out from.
class UsageTracker
{
public:
    explicit UsageTracker(const Snapshot &snapshot) : m_snapshot(snapshot) {}

    /// Notes a gap in the recording. The next rows will be a full listing, and the time until then counts as
    /// not recorded.
    void interrupt() { m_spans.clear(); }
    /// Without an analysis of the whole cluster, the rows have no capacity and no faulty nodes.
    UsageRows take(const Changes &changes, Timestamp now, const Analysis *analysis = nullptr);

private:
    void addSpans(UsageRows &rows, const Analysis *analysis);
    /// Adds what the pods with a shared claim have held. A pod's part of such a claim changes as other pods
    /// come and go.
    void addAccruals(UsageRows &rows);
    void addRunsAndHolds(UsageRows &rows, const Changes &changes) const;
    /// Writes the holds of newly admitted jobs again. A pod can be seen before the queue entry that tells its
    /// flavor.
    void addHoldsOfAdmitted(UsageRows &rows, const Changes &changes) const;
    /// `job` is null for a pod of no job.
    void addHold(UsageRows &rows, const PodRecord &pod, const Job *job, bool gone) const;

    const Snapshot &m_snapshot;
    /// What a pod with a shared claim has held since its hold was last brought up to date.
    struct Rate {
        double gpus = 0;
        std::optional<Timestamp> since;
    };
    QHash<Uid, Rate> m_rates;
    CapacityTracker m_capacity;
    std::map<QString, RecordedSpan> m_spans; ///< The spans that the last call of `take` began or extended.
};

} // namespace batchscope
