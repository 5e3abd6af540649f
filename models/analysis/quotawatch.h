#pragma once

#include "models/admission/queuetree.h"

namespace batchscope {

/// Tracks what each queue of the job manager can get, to tell when its waiting jobs must be examined again.
/// One admission changes that for a whole cohort, but a job's row mentions only the quota that it lacks. So a
/// change of a resource that stays plentiful is ignored.
class QuotaWatch
{
public:
    /// Notes a job that waits in the queue. `needed` is as `Scheduler::neededQuota` gives it.
    void add(const QString &queue, const std::optional<ResourceList> &needed, const QueueTree &tree);
    void remove(const QString &queue) { m_lines.remove(queue); }
    /// Whether what the queue can get has changed since the last call, in a way that could change the row of
    /// a job that waits there.
    bool takeChange(const QString &queue, const QueueTree &tree);

private:
    struct Line {
        QList<ResourceGroup> offers;
        ResourceList mostNeeded; ///< The most of each resource that any job which has waited there needs.
        bool knowsNeeds = true;
    };

    QHash<QString, Line> m_lines;
};

} // namespace batchscope
