#include "models/jobs/jobsizes.h"

namespace batchscope {

const JobSize &JobSizes::of(const Family &family)
{
    const JobRecord &job = family.job();
    if (job.size.gpus || !job.problem.isEmpty())
        return job.size;
    // The JobSet of a TrainJob shows its runtime as it was, which may have been edited since.
    const JobSize *size = job.runtimeUse ? ofChildren(family) : nullptr;
    if (const QueueEntry *entry = family.entryAt(Gate::Job); !size && entry && entry->size.gpus)
        size = &entry->size;
    if (!size)
        size = job.runtimeUse ? ofRuntime(job) : ofChildren(family);
    if (!size && job.runtimeUse)
        size = ofTrainerAlone(job);
    return size ? *size : job.size;
}

const JobSize *JobSizes::ofChildren(const Family &family)
{
    const auto isSized = [](const JobRecord *child) { return child->size.requests.has_value(); };
    if (family.children.empty() || !std::ranges::all_of(family.children, isSized))
        return nullptr;
    if (family.children.size() == 1)
        return &family.children.front()->size;
    JobSize &sum = m_made.emplace_back();
    ResourceList requests;
    for (const JobRecord *child : family.children) {
        requests += child->size.requests.value_or(ResourceList());
        std::ranges::copy(child->size.demand, std::back_inserter(sum.demand));
    }
    sum.gpus = requests.gpus().units();
    sum.requests = requests;
    return &sum;
}

const JobSize *JobSizes::ofRuntime(const JobRecord &job)
{
    const RuntimeRecord *runtime = job.runtimeUse->isNamespaced
                                       ? m_snapshot.runtimes.totals().find(job.runtime, job.namespaceName)
                                       : m_snapshot.clusterRuntimes.totals().find(job.runtime);
    if (!runtime || !runtime->problem.isEmpty())
        return nullptr;
    return &m_made.emplace_back(JobSize::of(runtime->runtime.demandFor(*job.runtimeUse)));
}

/// Without its runtime, only the GPUs of a job that gives both their number and that of its nodes are known.
const JobSize *JobSizes::ofTrainerAlone(const JobRecord &job)
{
    const RuntimeUse &use = *job.runtimeUse;
    const Quantity each = use.perNode.effective().gpus();
    if (!use.nodes || each <= Quantity())
        return nullptr;
    return &m_made.emplace_back(JobSize{.gpus = each.times(*use.nodes).units()});
}

} // namespace batchscope
