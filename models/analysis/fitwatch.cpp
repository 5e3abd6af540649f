#include "models/analysis/fitwatch.h"

namespace batchscope {

namespace {

/// Whether the pod waits for a node. A gated pod does not count, since it is not checked against nodes.
bool seeksNode(const PodRecord *pod)
{
    return pod->waiting->placement && pod->waiting->gates.isEmpty();
}

} // namespace

bool FitWatch::suffices(const Job &job)
{
    return !job.entryAt(Gate::Pods) && std::ranges::none_of(job.waitingPods, [](const PodRecord *pod) {
        return seeksNode(pod) && pod->shares();
    });
}

void FitWatch::add(const Job &job, const NodeSpace &space)
{
    for (const PodRecord *pod : job.waitingPods | std::views::filter(seeksNode)) {
        Alike &alike = m_byShape[{pod->requests, pod->waiting->placement.get()}];
        if (alike.jobs.isEmpty()) {
            alike.pod = {1, pod->requests, pod->waiting->placement};
            alike.fit = space.fit(alike.pod);
        }
        alike.jobs.insert(&job);
    }
}

void FitWatch::remove(const Job &job)
{
    for (const PodRecord *pod : job.waitingPods | std::views::filter(seeksNode)) {
        const auto alike = m_byShape.find({pod->requests, pod->waiting->placement.get()});
        if (alike != m_byShape.end() && alike->jobs.remove(&job) && alike->jobs.isEmpty())
            m_byShape.erase(alike);
    }
}

QSet<const Job *> FitWatch::takeRefitted(const NodeSpace &space)
{
    QSet<const Job *> jobs;
    for (Alike &alike : m_byShape) {
        if (const Fit before = std::exchange(alike.fit, space.fit(alike.pod)); before != alike.fit)
            jobs += alike.jobs;
    }
    return jobs;
}

} // namespace batchscope
