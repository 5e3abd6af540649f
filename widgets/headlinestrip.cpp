#include "widgets/headlinestrip.h"

#include "models/support/format.h"
#include "widgets/controls.h"

#include <QHBoxLayout>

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

    const auto &[cpu, memory, gpu, sampled] = analysis.nodeTotals;
    const auto amount = [](std::optional<double> value) {
        return value ? formatDecimal(*value) : unknownMark();
    };
    show(m_gpus,
         gpu.allocatable ? u"%1 / %2"_s.arg(amount(gpu.requested), amount(gpu.allocatable)) : unknownMark(),
         tr("GPUs held"));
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
