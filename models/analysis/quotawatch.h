#pragma once

#include "models/admission/queuetree.h"

namespace batchscope {

/// Follows what each queue of the job manager can get. One admission changes that for a whole cohort, but a
/// job is told only of the quota that it lacks. So a change of what is plentiful concerns none of them.
class QuotaWatch
{
public:
    /// Notes a job that waits in the queue. `needed` is as `Scheduler::neededQuota` gives it.
    void add(const QString &queue, const std::optional<ResourceList> &needed, const QueueTree &tree);
    void remove(const QString &queue) { m_lines.remove(queue); }
    /// Whether what the queue can get has changed since this was last asked, so that a job of it could tell.
    bool takeChange(const QString &queue, const QueueTree &tree);

private:
    struct Line {
        QList<ResourceGroup> offers;
        ResourceList mostNeeded; ///< For each resource, over all jobs that have waited there.
        bool knowsNeeds = true;
    };

    QHash<QString, Line> m_lines;
};

} // namespace batchscope
