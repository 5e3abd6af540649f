#include "widgets/charts/figures/usagefigure.h"

#include "models/support/format.h"
#include "widgets/charts/plot/barplot.h"

namespace batchscope {

namespace {

constexpr double lowestUsageRow = 18;

} // namespace

std::optional<TimeRange> UsageFigure::period() const
{
    return m_usage ? std::optional(m_usage->query.period.range) : std::nullopt;
}

double UsageFigure::heightForAllRows() const
{
    return legendLineHeight + barAxisHeight + lowestUsageRow * double(m_usage ? m_usage->rows.size() : 0);
}

QString UsageFigure::subtitle() const
{
    if (!m_usage || !m_usage->problem.isEmpty())
        return {};
    return tr("%1 · %2").arg(formatRange(m_usage->query.period.range), m_usage->describeCoverage());
}

void UsageFigure::draw(Canvas &canvas, QRectF area) const
{
    if (!m_usage || !m_usage->problem.isEmpty()) {
        canvas.notice(area, m_usage ? tr("No figures for this period") : tr("Loading…"),
                      m_usage ? m_usage->problem : QString());
        return;
    }
    const Usage &usage = *m_usage;
    const Theme &theme = canvas.theme();
    std::vector<const UsageRow *> rows;
    double longest = 0;
    for (const UsageRow &row : usage.rows) {
        if (!(row.now.gpuHours > 0 || row.before.gpuHours > 0))
            continue;
        rows.push_back(&row);
        longest = std::max({longest, row.now.gpuHours.value_or(0), row.before.gpuHours.value_or(0)});
    }
    if (rows.empty()) {
        canvas.notice(area, tr("No GPU was held in the time recorded"), {});
        return;
    }

    const size_t shown =
        std::min(rows.size(), size_t(std::max((area.height() - 26 - barAxisHeight) / lowestUsageRow, 1.0)));
    const QColor held = theme.colour(Use::Held);
    const auto drawTick = [&](const QRectF &rect) {
        canvas.box({rect.center().x() - 1, rect.top(), 2, rect.height()}, theme.text, 0);
    };
    std::vector legend{canvas.swatch(tr("Held"), held)};
    if (usage.total.now.idleGpuHours)
        legend.push_back(canvas.swatch(tr("Held idle (GPU use recorded for %1 of the period)")
                                           .arg(formatShare(usage.total.now.idleCovered)),
                                       theme.colour(Use::Idle)));
    if (usage.total.before.covered > 0)
        legend.push_back({tr("The period before"), drawTick});
    if (shown < rows.size())
        legend.push_back(canvas.swatch(tr("%1 smaller not shown").arg(rows.size() - shown), Qt::transparent));
    if (rows.size() < usage.rows.size())
        legend.push_back(canvas.swatch(tr("%1 without GPUs not shown").arg(usage.rows.size() - rows.size()),
                                       Qt::transparent));
    canvas.legend(area, legend);

    rows.resize(shown);
    BarPlot plot{.rows = shown, .end = longest, .axis = BarPlot::Axis::Grid};
    PlotSeries busy{held};
    PlotSeries idle{theme.colour(Use::Idle)};
    for (const UsageRow *row : rows) {
        plot.names.append(usage.labelOf(*row));
        busy.values.push_back(row->now.gpuHours.value_or(qQNaN()) - row->now.idleGpuHours.value_or(0));
        idle.values.push_back(row->now.idleGpuHours.value_or(qQNaN()));
    }
    constexpr double thickness = 0.6;
    constexpr double figureWidth = 76;
    plot.layers = {{thickness, {busy, idle}}};
    plot.namesWidth = std::min(widthOfBarNames(canvas, plot.names), area.width() * 0.3);
    plot.rect = area.adjusted(plot.namesWidth, 0, -figureWidth, -barAxisHeight);
    plot.rect.setHeight(canvas.rowHeight(plot.rect.height(), shown, 44) * double(shown));
    drawBarPlot(canvas, plot);

    for (size_t i = 0; i < shown; ++i) {
        const UsageRow *row = rows[i];
        const QRectF line(area.left(), plot.row(i).top(), area.width(), plot.row(i).height());
        double end = plot.xOf(row->now.gpuHours.value_or(0));
        if (row->before.covered > 0) {
            const double earlier = plot.xOf(row->before.gpuHours.value_or(0));
            const double height = plot.barRoom() * thickness + 4;
            drawTick({earlier, line.center().y() - height / 2, 0, height});
            end = std::max(end, earlier);
        }
        canvas.text({end + 8, line.top(), figureWidth - 6, line.height()}, formatHours(row->now.gpuHours),
                    {theme.text, Qt::AlignLeft, 12, QFont::DemiBold});
        const QString explanation =
            tr("%1\n%2 GPU-hours held, %3 idle\n%4 in the period before")
                .arg(usage.labelOf(*row), formatHours(row->now.gpuHours), formatHours(row->now.idleGpuHours),
                     formatHours(row->before.gpuHours));
        canvas.addHitArea({line, [explanation] { return QString(explanation); }, usage.linkOf(*row)});
    }
}

} // namespace batchscope
