#include "widgets/headlinestrip.h"

#include "models/support/format.h"
#include "widgets/controls.h"

#include <QHBoxLayout>

#include <algorithm>

namespace batchscope {

HeadlineStrip::HeadlineStrip()
{
    setProperty("role", u"card"_s);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 10, 16, 12);
    layout->setSpacing(16);
    m_running = addHeadline(u"running"_s);
    m_queued = addHeadline(u"queued"_s);
    m_pending = addHeadline(u"pending"_s);
    m_gpus = addHeadline(u"gpus"_s);
    m_idle = addHeadline(u"idle"_s);
    m_cpu = addHeadline(u"cpu"_s);
    m_memory = addHeadline(u"memory"_s);
}

HeadlineStrip::Headline HeadlineStrip::addHeadline(const QString &objectName)
{
    const Headline headline{makeLabel({}, "figure"), new ElidedLabel("muted")};
    headline.value->setObjectName(objectName);
    headline.caption->setObjectName(objectName + u"Caption"_s);
    auto *column = new QVBoxLayout;
    column->setSpacing(0);
    column->addWidget(headline.value);
    column->addWidget(headline.caption);
    static_cast<QHBoxLayout *>(layout())->addLayout(column, 1);
    return headline;
}

void HeadlineStrip::setAnalysis(const Analysis &analysis)
{
    const auto show = [](const Headline &headline, const QString &value, const QString &caption) {
        headline.value->setText(value);
        headline.caption->setText(caption);
    };
    const auto showJobs = [&](const Headline &headline, JobState state, const QString &caption) {
        const Coverage coverage = analysis.jobs.coverage;
        // Jobs whose Workloads cannot be read may well be queued.
        const bool isLowerBound = coverage == Coverage::Some ||
                                  (state == JobState::Queued && analysis.jobTotals[JobState::Unknown] > 0);
        show(headline, coverage == Coverage::None ? unknownMark() : formatCount(analysis.jobTotals[state]),
             isLowerBound ? tr("%1 (partial)").arg(caption) : caption);
    };
    showJobs(m_running, JobState::Running, tr("jobs running"));
    showJobs(m_queued, JobState::Queued, tr("jobs queued"));
    showJobs(m_pending, JobState::Pending, tr("jobs pending"));

    const auto &[cpu, memory, gpu, sampled, devices, usesDra, freeGpus] = analysis.nodeTotals;
    const bool hasParts =
        std::ranges::any_of(devices, [](const DeviceGauge &one) { return one.kind != DeviceKind::Whole; });
    show(m_gpus,
         gpu.allocatable ? u"%1 / %2"_s.arg(formatDecimal(gpu.requested), formatDecimal(gpu.allocatable))
                         : unknownMark(),
         usesDra    ? tr("GPUs held (partial)")
         : hasParts ? tr("whole GPUs held")
                    : tr("GPUs held"));
    QStringList byResource;
    for (const DeviceGauge &one : devices)
        byResource.append(plainLine(one.describe()));
    if (usesDra)
        byResource.append(tr("Devices handed out through DRA are not counted."));
    m_gpus.value->setToolTip(asTooltip(byResource.join(u'\n')));
    const Source &readings = analysis.source(sources::gpus);
    show(m_idle, formatCount(analysis.idleGpus),
         analysis.idleGpus && !analysis.knowsAll(FindingKind::IdleGpus) ? tr("held idle (partial)")
                                                                        : tr("GPUs held idle"));
    m_idle.value->setToolTip(asTooltip(analysis.idleGpus
                                           ? tr("By jobs whose GPUs have all stayed under %1 for %2")
                                                 .arg(formatPercent(analysis.settings.load.idlePercent),
                                                      formatAge(analysis.settings.load.idleFor))
                                           : readings.detail));

    show(m_cpu, formatPercent(cpu.usedPercent()),
         cpu.allocatable ? tr("of %1 cores in use").arg(formatDecimal(*cpu.allocatable)) : tr("CPU in use"));
    show(m_memory, formatPercent(memory.usedPercent()),
         memory.allocatable ? tr("of %1 memory in use").arg(formatBytes(*memory.allocatable))
                            : tr("memory in use"));
    const QString basis =
        tr("Over the %1 with a recent sample, of %2")
            .arg(countOf(sampled, "node", "nodes"), formatCount(std::ssize(analysis.nodes.rows)));
    for (const Headline &headline : {m_cpu, m_memory})
        headline.value->setToolTip(sampled > 0 ? basis : QString());
}

} // namespace batchscope
