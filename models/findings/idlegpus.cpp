#include "models/findings/idlegpus.h"

#include "models/findings/successors.h"
#include "models/support/format.h"

#include <span>

namespace batchscope {

namespace {

struct Waste {
    const Job *job = nullptr; ///< Null for a pod of no job.
    const Identity *holder = nullptr;
    QString node;
    double gpus = 0;
    double gpuHours = 0;
    /// The time in which all of the holder's pods were idle.
    TimeRange span{Timestamp::min(), Timestamp::max()};
    Timestamp earliestStart = Timestamp::min(); ///< The earliest that `span` could really have begun.
};

Waste wasteOf(Waste waste, std::span<const PodRecord *const> pods, const Trends &trends)
{
    for (const PodRecord *pod : pods) {
        const IdleStretch stretch = trends.idlePods.value(pod->uid);
        waste.gpus += stretch.gpus;
        waste.gpuHours += stretch.gpus * toSeconds(stretch.span.to - stretch.span.from) / toSeconds(1h);
        waste.span = {std::max(waste.span.from, stretch.span.from), std::min(waste.span.to, stretch.span.to)};
        waste.earliestStart = std::max(
            waste.earliestStart, stretch.mayBeOlder ? pod->started.value_or(Timestamp()) : stretch.span.from);
    }
    return waste;
}

std::vector<Waste> wastesOf(const JobIndex &index, const Snapshot &snapshot)
{
    std::vector<Waste> wastes;
    QHash<const Job *, std::vector<const PodRecord *>> idlePods;
    for (auto uid = snapshot.trends.idlePods.keyBegin(); uid != snapshot.trends.idlePods.keyEnd(); ++uid) {
        const PodRecord *pod = snapshot.pods.records().value(*uid).get();
        if (!pod || pod->phase == PodPhase::Ended)
            continue;
        if (const Job *job = index.ownerOf(*pod))
            idlePods[job].push_back(pod);
        else
            wastes.push_back(wasteOf({.holder = pod, .node = pod->node}, {&pod, 1}, snapshot.trends));
    }
    for (const auto &[job, pods] : std::as_const(idlePods).asKeyValueRange()) {
        if (std::ssize(pods) == job->gpuHolders)
            wastes.push_back(wasteOf({job, job->record.get()}, pods, snapshot.trends));
    }
    return wastes;
}

Finding idleFinding(const Waste &waste, const QStringList &successors, const LoadRules &rules)
{
    const QString held =
        waste.gpus == 1 ? tr("Its GPU has") : tr("Its %1 GPUs have").arg(formatDecimal(waste.gpus));
    QString message = tr("%1 stayed under %2 for %3, which wasted %4.")
                          .arg(held, formatPercent(rules.idlePercent),
                               formatAge(waste.span.to - waste.span.from), formatGpuHours(waste.gpuHours));
    if (!waste.job)
        message += tr(" This pod is on the node %1, and belongs to no job.").arg(plainLine(waste.node));
    if (!successors.isEmpty())
        message += tr(" That would be room to start %1.").arg(shortList(successors));
    return {.kind = FindingKind::IdleGpus,
            .subject = waste.holder->qualifiedName(),
            .message = message,
            .nextStep = tr("Ask its owner whether it is stuck, or stop it."),
            .gpus = qint64(std::ceil(waste.gpus)),
            .since = waste.span.from,
            .job = waste.job ? waste.holder->uid : Uid(),
            .node = waste.node,
            .otherJobs = successors};
}

} // namespace

IdleGpus findIdleGpus(const std::function<std::vector<ExaminedJob>()> &listWaiting,
                      const Diagnosis &diagnosis, const LoadRules &rules)
{
    const Timestamp now = diagnosis.now();
    const Duration longEnough = std::max<Duration>(rules.idleFor, 1ms);
    std::vector<Waste> wastes = wastesOf(diagnosis.jobs(), diagnosis.snapshot());
    std::erase_if(wastes, [now](const Waste &one) { return now - one.span.to > oldestUsableSample; });
    const auto isTooShort = [&](const Waste &one) { return one.span.to - one.span.from < longEnough; };
    IdleGpus idle{.isUndecided = std::ranges::any_of(wastes, [&](const Waste &one) {
                      return isTooShort(one) && one.span.to - one.earliestStart >= longEnough;
                  })};
    std::erase_if(wastes, isTooShort);
    if (wastes.empty())
        return idle;

    std::ranges::sort(wastes, {}, [](const Waste &one) { return std::pair(-one.gpus, one.holder->uid); });
    Successors successors(diagnosis, listWaiting());
    for (const Waste &waste : wastes) {
        const Finding finding =
            idleFinding(waste, waste.job ? successors.takeFor(*waste.job) : QStringList(), rules);
        idle.count += finding.gpus;
        if (waste.job)
            idle.ofJobs.insert(waste.job, finding);
        else
            idle.ofOtherPods.push_back(finding);
    }
    return idle;
}

} // namespace batchscope
