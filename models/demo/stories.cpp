#include "models/demo/stories.h"

#include <QJsonArray>

namespace batchscope::demo {

using namespace Qt::StringLiterals;

namespace {

QString traceback(const QString &error)
{
    return u"Traceback (most recent call last):\n  File \"/workspace/train.py\", line 212, in <module>\n    "
           u"main()\n"
           u"  File \"/workspace/train.py\", line 174, in main\n    loss = step(model, batch)\n"_s +
           error + u'\n';
}

const std::vector<Story> &allStories()
{
    static const std::vector<Story> stories{
        {FailureCause::Application, 6, false, 1, u"Error"_s, traceback(u"KeyError: 'attention_mask'"_s)},
        {FailureCause::OutOfMemory, 3, false, 137, u"OOMKilled"_s},
        {FailureCause::Evicted, 1, false, 137, u"Error"_s},

        {FailureCause::Configuration, 1, true, 1, u"Error"_s,
         u"ERROR: A worker had a bus error. This might be caused by insufficient shared memory (shm).\n"_s},
        {FailureCause::GpuOutOfMemory, 4, true, 1, u"Error"_s,
         traceback(u"torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 3.06 GiB."_s)},
        {FailureCause::GpuFault, 1, true, 1, u"Error"_s,
         traceback(u"RuntimeError: CUDA error: uncorrectable ECC error encountered"_s)},
        {FailureCause::Communication, 2, true, 1, u"Error"_s,
         u"[Rank 0] Watchdog caught collective operation timeout: WorkNCCL(OpType=ALLREDUCE) ran for 600012 milliseconds\n"_s}};
    return stories;
}

} // namespace

const Story &storyOf(const QString &job, bool hasGpus)
{
    const auto weightOf = [hasGpus](const Story &story) {
        return hasGpus || !story.needsGpus ? story.weight : 0;
    };
    int ticket = 0;
    for (const Story &story : allStories())
        ticket += weightOf(story);
    ticket = qChecksum(job.toUtf8()) % ticket;
    return *std::ranges::find_if(allStories(),
                                 [&](const Story &story) { return (ticket -= weightOf(story)) < 0; });
}

size_t culpritOf(const Job &job)
{
    return qChecksum(job.name.toUtf8()) % job.placement.size();
}

QJsonObject statusOfFailedPod(const Job &job, size_t pod)
{
    const Story &story = storyOf(job.name, job.gpus() > 0);
    const bool isCulprit = pod == culpritOf(job);
    const QString started = toRfc3339(job.placed.value_or(job.created));
    const QJsonObject end{{u"exitCode"_s, isCulprit ? story.exitCode : 1},
                          {u"reason"_s, isCulprit ? story.reason : u"Error"_s},
                          {u"startedAt"_s, started},
                          {u"finishedAt"_s, toRfc3339(job.phaseBegan - (isCulprit ? 14s : 2s))}};
    const QJsonObject container{{u"name"_s, u"main"_s}, {u"state"_s, QJsonObject{{u"terminated"_s, end}}}};
    QJsonObject status{{u"phase"_s, u"Failed"_s},
                       {u"startTime"_s, started},
                       {u"containerStatuses"_s, QJsonArray{container}}};
    if (isCulprit && story.cause == FailureCause::Evicted) {
        status.insert(u"reason", u"Evicted"_s);
        status.insert(u"message", u"The node was low on resource: ephemeral-storage."_s);
    }
    return status;
}

QString lastWordsOf(const Job &job, size_t pod)
{
    return pod == culpritOf(job) ? storyOf(job.name, job.gpus() > 0).log
                                 : traceback(u"RuntimeError: Connection closed by peer"_s);
}

bool hasLaggingGpu(const Job &job)
{
    return job.habit->gpusPerPod == 8 && !job.isStuck && qChecksum(job.name.toUtf8()) % 5 == 0;
}

double gpuUtilizationOf(const Job &job)
{
    return job.isStuck ? 0 : 62 + 34 * job.effort;
}

} // namespace batchscope::demo
