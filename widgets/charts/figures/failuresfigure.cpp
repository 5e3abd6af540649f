#include "widgets/charts/figures/failuresfigure.h"

#include "models/support/format.h"
#include "models/support/period.h"
#include "widgets/charts/plot/barplot.h"

#include <ranges>

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

constexpr double lowestFailureRow = 16;

QString legendFor(Blame blame)
{
    return std::array{tr("The job's fault"), tr("The cluster's fault"), tr("Unknown")}.at(size_t(blame));
}

QString describeLoss(const FailureGroup &group)
{
    if (group.lacksHours && group.allLostGpuHours() == 0)
        return tr("GPU-hours unknown");
    return (group.lacksHours ? tr("at least %1 GPU-hours") : tr("%1 GPU-hours"))
        .arg(formatHours(group.allLostGpuHours()));
}

QString describeJobs(const FailureGroup &group)
{
    return countOf(qRound64(group.allJobs()), "job", "jobs");
}

} // namespace

FailuresFigure::FailuresFigure(FailureReportPtr report, FailuresView view)
    : Figure(report ? report->scope : Scope()),
      m_report(std::move(report)),
      m_view(view),
      m_groups(m_report ? m_report->groups.at(size_t(view.by)) : std::vector<FailureGroup>())
{
    std::ranges::stable_sort(m_groups, std::greater(),
                             [this](const FailureGroup &group) { return lengthOf(group); });
}

QString FailuresFigure::id() const
{
    return (m_view.countsHours ? u"lost-gpu-hours-by-"_s : u"failures-by-"_s) +
           failureGroupingKeys().at(int(m_view.by));
}

QString FailuresFigure::title() const
{
    if (m_view.by == FailureGrouping::Preemptor)
        return m_view.countsHours ? tr("GPU-hours lost to preemption") : tr("Who was preempted by whom");
    return (m_view.countsHours ? tr("GPU-hours lost by %1") : tr("Failures by %1"))
        .arg(failureGroupingKeys().at(int(m_view.by)));
}

QString FailuresFigure::subtitle() const
{
    const bool hasPeriod = m_report && m_report->range.to > m_report->range.from;
    return hasPeriod
               ? qualified(tr("%1 · %2").arg(formatRange(m_report->range), m_report->describeCoverage()),
                           m_report->present == Coverage::All ? Coverage::All : Coverage::Some, {})
               : QString();
}

QString FailuresFigure::basis() const
{
    return tr("The jobs with an attempt that failed or was preempted in the period, from history and from "
              "the jobs that exist. "
              "The GPU-hours are all that those attempts had held, and checkpoints may have saved some of "
              "that work.");
}

double FailuresFigure::heightForAllRows() const
{
    return legendLineHeight + lowestFailureRow * double(m_groups.size());
}

std::optional<TimeRange> FailuresFigure::period() const
{
    return m_report ? std::optional(m_report->range) : std::nullopt;
}

std::optional<Error> FailuresFigure::problem() const
{
    return m_report && !m_report->problem.isEmpty()
               ? std::optional(Error{ErrorKind::Unavailable, m_report->problem})
               : std::nullopt;
}

void FailuresFigure::draw(Canvas &canvas, QRectF area) const
{
    if (m_groups.empty()) {
        const QString title = !m_report                ? tr("Loading…")
                              : m_report->rows.empty() ? tr("No failure is known in this period")
                              : m_view.by == FailureGrouping::Preemptor
                                  ? tr("No preemption is known in this period")
                                  : tr("No failure of this period has a known node");
        canvas.notice(area, title, m_report ? m_report->problem : QString());
        return;
    }
    const Theme &theme = canvas.theme();
    const size_t shown = std::min(
        m_groups.size(), size_t(std::max((area.height() - legendLineHeight) / lowestFailureRow, 1.0)));
    std::vector<Canvas::LegendEntry> legend;
    BarPlot plot{.rows = shown, .end = std::max(lengthOf(m_groups.front()), 1e-9), .layers = {{}}};
    for (const Blame blame : allBlames) {
        legend.push_back(canvas.swatch(legendFor(blame), theme.colour(blame)));
        PlotSeries &series = plot.layers.front().stack.emplace_back(PlotSeries{theme.colour(blame)});
        for (const FailureGroup &group : m_groups | std::views::take(shown))
            series.values.push_back(amountsOf(group).at(size_t(blame)));
    }
    if (shown < m_groups.size())
        legend.push_back(canvas.swatch(
            tr("%1 smaller not shown").arg(formatCount(qint64(m_groups.size() - shown))), Qt::transparent));
    canvas.legend(area, legend);

    for (const FailureGroup &group : m_groups | std::views::take(shown))
        plot.names.append(group.name);
    const double figuresWidth = std::min(230.0, area.width() * 0.35);
    plot.namesWidth = std::min(widthOfBarNames(canvas, plot.names), area.width() * 0.35);
    plot.rect = area.adjusted(plot.namesWidth, 0, -figuresWidth, 0);
    plot.rect.setHeight(canvas.rowHeight(plot.rect.height(), shown, 40) * double(shown));
    drawBarPlot(canvas, plot);

    for (size_t i = 0; i < shown; ++i) {
        const FailureGroup &group = m_groups[i];
        const QRectF row(area.left(), plot.row(i).top(), area.width(), plot.row(i).height());
        const QRectF figures(QPointF(plot.xOf(lengthOf(group)) + 8, row.top()), row.bottomRight());
        const TextStyle strong{theme.text, Qt::AlignLeft, 12, QFont::DemiBold};
        const QString first = m_view.countsHours ? describeLoss(group) : describeJobs(group);
        canvas.text(figures, first, strong);
        canvas.text(figures.adjusted(canvas.widthOf(first, strong) + 8, 0, 0, 0),
                    m_view.countsHours ? describeJobs(group) : describeLoss(group),
                    {theme.muted, Qt::AlignLeft, 12});
        canvas.addHitArea({row,
                           [text = tr("%1\n%2\n%3 lost")
                                       .arg(plainLine(group.name), describeJobs(group),
                                            describeLoss(group))] { return text; },
                           Drilldown{.page = Drilldown::Page::Failures, .text = group.filterWord}});
    }
}

Sheet FailuresFigure::sheet() const
{
    Sheet sheet{{{capitalised(failureGroupingKeys().at(int(m_view.by))), u"Jobs"_s, u"Job's fault"_s,
                  u"Cluster's fault"_s, u"Unknown fault"_s, u"GPU-hours lost"_s}}};
    for (const FailureGroup &group : m_groups)
        sheet.rows.push_back({group.name, group.allJobs(), group.jobs[0], group.jobs[1], group.jobs[2],
                              group.lacksHours && group.allLostGpuHours() == 0
                                  ? SortKey()
                                  : SortKey(group.allLostGpuHours())});
    return sheet;
}

} // namespace batchscope
