#include "widgets/charts/figures/jobusefigure.h"

#include "models/analysis/usewording.h"
#include "models/support/format.h"
#include "widgets/charts/plot/trendplot.h"

#include <ranges>

namespace batchscope {

void JobUseFigure::draw(Canvas &canvas, QRectF area) const
{
    if (!m_use) {
        canvas.notice(area, tr("No samples"),
                      m_problem.isEmpty()
                          ? tr("Batchscope samples a job about once a minute while its pods run.")
                          : m_problem);
        return;
    }
    const Theme &theme = canvas.theme();
    const TextStyle small{theme.muted, Qt::AlignLeft, 11};
    const std::vector<UseLine> lines = linesOf(*m_use);
    constexpr double footHeight = 16;
    const double textWidth = std::min(area.width() * 0.42, 210.0);
    area.adjust(8, 4, -4, -footHeight);
    TrendPlot plot{{area.left() + textWidth, area.top(), area.width() - textWidth,
                    canvas.rowHeight(area.height(), lines.size(), 70) * double(lines.size())}};
    plot.rows.resize(lines.size());

    for (size_t row = 0; const UseLine &line : lines) {
        const double top = std::max({double(line.use->requested), line.use->busiest(), 1e-9});
        PlotSeries &series =
            plot.rows[row] = {theme.colour(line.use == &m_use->gpus ? Use::Busy : Use::Held)};
        for (const float mean : line.use->means | std::views::take(m_use->slotsInUse()))
            series.values.push_back(100 * mean / top);

        const QRectF band = plot.band(row++);
        const double requestedAt = band.bottom() - band.height() * line.use->requested / top;
        canvas.box({QPointF(band.left(), requestedAt), band.bottomRight()}, mix(theme.card, theme.track, 0.8),
                   0);
        canvas.box({band.bottomLeft(), QSizeF(band.width(), 1)}, theme.border, 0);
        const QRectF name(area.left(), band.center().y() - 17, textWidth - 8, 18);
        canvas.text(name, line.name, {theme.text, Qt::AlignLeft, figureTextPixels, QFont::Medium});
        canvas.text(name.translated(0, 16), line.summary.section(u", "_s, 0, 0), small);
        canvas.addHitArea({{area.left(), band.top(), area.width(), band.height()},
                           [text = tr("%1: %2.").arg(line.name, line.summary)] { return text; }});
    }
    drawTrendPlot(canvas, plot);

    const QRectF foot(plot.rect.left(), plot.rect.bottom(), plot.rect.width(), footHeight);
    canvas.text(foot, tr("Start"), small);
    canvas.text(foot, formatAge(m_use->life.to - m_use->life.from), {theme.muted, Qt::AlignRight, 11});
    const QRectF note(area.left(), foot.top(), textWidth - 8, footHeight);
    canvas.text(note, m_problem.isEmpty() ? tr("The band is its request") : tr("CPU and memory are not read"),
                small);
    if (!m_problem.isEmpty())
        canvas.addHitArea({note, [text = m_problem] { return text; }});
}

Sheet JobUseFigure::sheet() const
{
    Sheet sheet{{{tr("Resource"), tr("Requested"), tr("Mean")}}};
    for (const UseLine &line : m_use ? linesOf(*m_use) : std::vector<UseLine>())
        sheet.rows.push_back({line.name, double(line.use->requested), numberKey(line.use->mean())});
    return sheet;
}

} // namespace batchscope
