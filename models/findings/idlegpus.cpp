#include "models/findings/idlegpus.h"

#include "models/findings/successors.h"
#include "models/support/format.h"

namespace batchscope {

namespace {

struct Waste {
    size_t row = 0;
    const Job *job = nullptr;
    double gpus = 0;
    double gpuHours = 0;
    TimeRange span{Timestamp::min(), Timestamp::max()}; ///< In which all of its pods were idle.
};

Waste wasteOf(size_t row, const Job &job, const Trends &trends)
{
    Waste waste{.row = row, .job = &job};
    for (const PodRecord *pod : job.idlePods) {
        const IdleStretch stretch = trends.idlePods.value(pod->uid);
        waste.gpus += stretch.gpus;
        waste.gpuHours += stretch.gpus * toSeconds(stretch.span.to - stretch.span.from) / toSeconds(1h);
        waste.span = {std::max(waste.span.from, stretch.span.from), std::min(waste.span.to, stretch.span.to)};
    }
    return waste;
}

Finding idleFinding(const Waste &waste, const QStringList &successors, const LoadRules &rules)
{
    const QString held =
        waste.gpus == 1 ? tr("Its GPU has") : tr("Its %1 GPUs have").arg(formatDecimal(waste.gpus));
    QString message = tr("%1 stayed under %2 for %3, which wasted %4 GPU-hours.")
                          .arg(held, formatPercent(rules.idlePercent),
                               formatAge(waste.span.to - waste.span.from), formatDecimal(waste.gpuHours));
    if (!successors.isEmpty())
        message += tr(" That would be room to start %1.").arg(shortList(successors));
    return {.kind = FindingKind::IdleGpus,
            .subject = waste.job->record->qualifiedName(),
            .message = message,
            .nextStep = tr("Ask its owner whether it is stuck, or stop it."),
            .gpus = qint64(std::ceil(waste.gpus)),
            .since = waste.span.from};
}

} // namespace

std::map<size_t, Finding> findIdleGpus(const std::vector<ExaminedJob> &jobs, const Snapshot &snapshot,
                                       const Diagnosis &diagnosis, const LoadRules &rules, Timestamp now)
{
    std::vector<Waste> wastes;
    for (size_t row = 0; row < jobs.size(); ++row) {
        if (jobs[row].job->idlePods.empty())
            continue;
        const Waste waste = wasteOf(row, *jobs[row].job, snapshot.trends);
        if (waste.span.to - waste.span.from >= std::max<Duration>(rules.idleFor, 1ms) &&
            now - waste.span.to <= oldestUsableSample)
            wastes.push_back(waste);
    }
    if (wastes.empty())
        return {};

    std::ranges::sort(wastes, {},
                      [](const Waste &one) { return std::pair(-one.gpus, one.job->record->uid); });
    Successors successors(diagnosis, jobs);
    std::map<size_t, Finding> findings;
    for (const Waste &waste : wastes)
        findings.emplace(waste.row, idleFinding(waste, successors.takeFor(*waste.job), rules));
    return findings;
}

} // namespace batchscope
