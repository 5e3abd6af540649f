#include "models/jobs/jobsizes.h"

namespace batchscope {

namespace {

std::optional<JobSize> sizeByChildren(const Family &family)
{
    const auto isSized = [](const Family *child) { return child->job().size->requests.has_value(); };
    if (family.children.empty() || !std::ranges::all_of(family.children, isSized))
        return std::nullopt;
    if (family.children.size() == 1)
        return *family.children.front()->job().size;
    JobSize sum;
    ResourceList requests;
    for (const Family *child : family.children) {
        requests += child->job().size->requests.value_or(ResourceList());
        std::ranges::copy(child->job().size->demand, std::back_inserter(sum.demand));
    }
    sum.gpus = requests.gpus().units();
    sum.requests = requests;
    return sum;
}

/// Counts the GPUs of a TrainJob whose runtime is unknown. The job must give both its number of nodes and its
/// GPUs for each node.
std::optional<JobSize> sizeByTrainerAlone(const RuntimeUse &use)
{
    const Quantity each = use.perNode.effective().gpus();
    if (!use.nodes || each <= Quantity())
        return std::nullopt;
    return JobSize{.gpus = each.times(*use.nodes).units()};
}

} // namespace

std::optional<JobSize> sizeByRuntime(const JobRecord &job, const Snapshot &snapshot)
{
    const RuntimeRecord *runtime = job.runtimeUse->isNamespaced
                                       ? snapshot.runtimes.totals().find(job.runtime, job.namespaceName)
                                       : snapshot.clusterRuntimes.totals().find(job.runtime);
    if (!runtime || !runtime->problem.isEmpty())
        return std::nullopt;
    return JobSize::of(runtime->runtime.demandFor(*job.runtimeUse));
}

const JobSize &findSize(Family &family, const Snapshot &snapshot)
{
    const JobRecord &job = family.job();
    if (job.size->gpus || !job.problem.isEmpty())
        return *job.size;
    // Prefer a TrainJob's JobSet to its runtime, which may have been edited since the job was made.
    std::optional<JobSize> size = job.runtimeUse ? sizeByChildren(family) : std::nullopt;
    if (const QueueEntry *entry = family.entryAt(Gate::Job); !size && entry && entry->size->gpus)
        return *entry->size;
    if (!size)
        size = job.runtimeUse ? sizeByRuntime(job, snapshot) : sizeByChildren(family);
    if (!size && job.runtimeUse)
        size = sizeByTrainerAlone(*job.runtimeUse);
    if (!size)
        return *job.size;
    family.ownSize = std::make_unique<const WishedSize>(WishedSize{*std::move(size)});
    return family.ownSize->size;
}

} // namespace batchscope
