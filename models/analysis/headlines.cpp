#include "models/analysis/headlines.h"

#include "models/support/format.h"

#include <algorithm>

namespace batchscope {

namespace {

Headline ofJobs(const Analysis &analysis, JobState state, const QString &caption)
{
    const Coverage coverage = analysis.jobs.coverage;
    // Jobs whose Workloads cannot be read may well be queued.
    const bool isLowerBound = coverage == Coverage::Some ||
                              (state == JobState::Queued && analysis.jobTotals[JobState::Unknown] > 0);
    return {keyOf(state), coverage == Coverage::None ? unknownMark() : formatCount(analysis.jobTotals[state]),
            isLowerBound ? tr("%1 (partial)").arg(caption) : caption};
}

Headline ofGpus(const NodeTotals &totals)
{
    QStringList byResource;
    for (const DeviceGauge &one : totals.devices)
        byResource.append(plainLine(one.describe()));
    if (totals.usesDra)
        byResource.append(tr("Devices handed out through DRA are not counted."));
    const bool hasParts = std::ranges::any_of(
        totals.devices, [](const DeviceGauge &one) { return one.kind != DeviceKind::Whole; });
    return {u"gpus"_s,
            totals.gpu.allocatable
                ? u"%1 / %2"_s.arg(formatDecimal(totals.gpu.requested), formatDecimal(totals.gpu.allocatable))
                : unknownMark(),
            totals.usesDra ? tr("GPUs held (partial)")
            : hasParts     ? tr("whole GPUs held")
                           : tr("GPUs held"),
            byResource.join(u'\n')};
}

Headline ofIdleGpus(const Analysis &analysis)
{
    const LoadRules &rules = analysis.settings.load;
    return {u"idle"_s, formatCount(analysis.idleGpus),
            analysis.idleGpus && !analysis.knowsAll(FindingKind::IdleGpus) ? tr("held idle (partial)")
                                                                           : tr("GPUs held idle"),
            analysis.idleGpus ? tr("By jobs whose GPUs have all stayed under %1 for %2")
                                    .arg(formatPercent(rules.idlePercent), formatAge(rules.idleFor))
                              : analysis.source(sources::gpus).detail};
}

} // namespace

std::vector<Headline> headlinesOf(const Analysis &analysis)
{
    const NodeTotals &totals = analysis.nodeTotals;
    const QString sampled = totals.sampled == 0 ? QString()
                                                : tr("Over the %1 with a recent sample, of %2")
                                                      .arg(countOf(totals.sampled, "node", "nodes"),
                                                           formatCount(std::ssize(analysis.nodes.rows)));
    return {ofJobs(analysis, JobState::Running, tr("jobs running")),
            ofJobs(analysis, JobState::Queued, tr("jobs queued")),
            ofJobs(analysis, JobState::Pending, tr("jobs pending")),
            ofGpus(totals),
            ofIdleGpus(analysis),
            {u"cpu"_s, formatPercent(totals.cpu.usedPercent()),
             totals.cpu.allocatable ? tr("of %1 cores used").arg(formatDecimal(*totals.cpu.allocatable))
                                    : tr("CPU used"),
             sampled},
            {u"memory"_s, formatPercent(totals.memory.usedPercent()),
             totals.memory.allocatable ? tr("of %1 memory used").arg(formatBytes(*totals.memory.allocatable))
                                       : tr("memory used"),
             sampled}};
}

} // namespace batchscope
