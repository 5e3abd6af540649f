#include "models/analysis/rowofjob.h"

namespace batchscope {

namespace {

SchedulerId schedulerOf(const Job &job, SchedulerId manager)
{
    if (!job.record->queueLabel.isEmpty())
        return manager;
    return job.isInQueue() ? job.entries.front()->scheduler : SchedulerId();
}

QString otherProblemOf(const Job &job)
{
    if (!job.entries.isEmpty() && !job.entries.front()->problem.isEmpty())
        return tr("The object that queues it has an unexpected shape: %1.").arg(job.entries.front()->problem);
    return job.sizeProblem ? *job.sizeProblem : QString();
}

QString admittingQueueOf(const Job &job, const JobRow &row, const Queues &queues)
{
    if (!job.entries.isEmpty() && job.entries.front()->scheduler == row.scheduler)
        return queues.queueOf(*job.entries.front());
    for (const Queues::Domain &domain : queues.domains()) {
        if (const QueueRecord *local = domain.state->info.id == row.scheduler
                                           ? domain.tree.localQueue(job.record->namespaceName, row.queue)
                                           : nullptr)
            return local->parent;
    }
    return {};
}

} // namespace

JobRow rowOf(const Job &job, const Queues &queues, SchedulerId manager)
{
    JobRow row{.record = job.record,
               .state = job.state,
               .queue = job.queue(),
               .scheduler = schedulerOf(job, manager),
               .managed = job.managed,
               .role = job.role(),
               .gpusAsked = job.size->gpus,
               .requests = job.size->requests,
               .gpusHeld = job.gpusHeld,
               .gpusOfOthers = job.gpusOfOthers,
               .cardsHeld = job.cardsHeld,
               .nodes = job.nodes,
               .otherProblem = otherProblemOf(job),
               .owner = job.owner()};
    row.admittingQueue = admittingQueueOf(job, row, queues);
    return row;
}

} // namespace batchscope
