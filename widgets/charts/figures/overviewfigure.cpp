#include "widgets/charts/figures/overviewfigure.h"

#include "models/simulation/forecastwording.h"
#include "models/support/format.h"

#include <QPainter>

#include <ranges>

namespace batchscope {

namespace {

constexpr double overviewGap = 12;

void drawAttention(Canvas &canvas, const QRectF &area, const std::vector<AttentionItem> &items)
{
    constexpr double rowHeight = 58;
    const Theme &theme = canvas.theme();
    if (items.empty())
        canvas.notice(area, {}, tr("Nothing needs attention."));
    const size_t shown = std::min(items.size(), size_t(std::max((area.height() - 16) / rowHeight, 0.0)));
    QRectF line(area.left() + 16, area.top(), area.width() - 16, 18);
    for (const AttentionItem &item : items | std::views::take(shown)) {
        canvas.box({area.left(), line.center().y() - 4, 8, 8},
                   item.severity == AttentionItem::Severity::Fault ? theme.fault : theme.warning, 4);
        canvas.text(line.adjusted(0, 0, -canvas.widthOf(item.tag) - 8, 0), item.title,
                    {theme.text, Qt::AlignLeft, figureTextPixels, QFont::Medium});
        canvas.text(line, item.tag, {theme.muted, Qt::AlignRight});
        canvas.text(line.translated(0, 17), item.subject, {theme.text, Qt::AlignLeft, 12});
        canvas.text(line.translated(0, item.subject.isEmpty() ? 17 : 33), item.detail,
                    {theme.muted, Qt::AlignLeft, 12});
        line.translate(0, rowHeight);
    }
    if (shown < items.size())
        canvas.text(line, tr("%1 more not shown").arg(items.size() - shown),
                    {theme.muted, Qt::AlignLeft, 12});
}

/// Draws a panel at the bottom of `area`, and takes its room from `area`.
void drawLongestWaits(Canvas &canvas, QRectF &area, const std::vector<ForecastWait> &waits, Timestamp now)
{
    constexpr double rowHeight = 24;
    constexpr double aroundRows = 62;
    if (waits.empty())
        return;
    QRectF panel = area;
    panel.setTop(area.bottom() - aroundRows - rowHeight * double(waits.size()));
    area.setBottom(panel.top() - overviewGap);
    QRectF line = canvas.panel(panel, tr("Longest forecast waits"), {});
    line.setHeight(18);
    for (const auto &[job, forecast] : waits) {
        const QString start = describeAsEstimate(*forecast, now);
        canvas.text(line.adjusted(0, 0, -canvas.widthOf(start) - 8, 0), job->qualifiedName(),
                    {canvas.theme().text, Qt::AlignLeft});
        canvas.text(line, start, {canvas.theme().muted, Qt::AlignRight});
        line.translate(0, rowHeight);
    }
}

} // namespace

OverviewFigure::OverviewFigure(const Analysis &analysis, const HeadlineTrends &trends)
    : Figure(analysis.scope()),
      m_headlines(analysis.scope(), headlinesOf(analysis), trends),
      m_sheet(HeadlinesFigure(analysis.scope(), allHeadlinesOf(analysis), trends).sheet()),
      m_jobs(analysis.jobSums()),
      m_integrations(analysis.jobSums(), analysis.integrations),
      m_nodeLoad(analysis.nodeSurvey(), {usualMeasureFor(analysis.nodeTotals)}),
      m_attention(analysis.attention),
      m_longestWaits(analysis.longestWaits)
{
}

void OverviewFigure::draw(Canvas &canvas, QRectF area) const
{
    m_headlines.draw(canvas, {area.topLeft(), QSizeF(area.width(), HeadlinesFigure::height)});
    area.setTop(area.top() + HeadlinesFigure::height + overviewGap);

    QRectF attention(area.topLeft(), QSizeF(area.width() * 0.36, area.height()));
    const QRectF map(attention.right() + overviewGap, area.top(),
                     area.width() - attention.width() - overviewGap, (area.height() - overviewGap) * 0.54);
    const QRectF jobs(QPointF(map.left(), map.bottom() + overviewGap),
                      QPointF(map.center().x() - overviewGap / 2, area.bottom()));
    const auto panel = [&](const Figure &figure, const QRectF &rect) {
        figure.draw(canvas, canvas.panel(rect, figure.title(), figure.subtitle()));
    };
    drawLongestWaits(canvas, attention, m_longestWaits, scope().at);
    drawAttention(canvas, canvas.panel(attention, tr("Needs attention"), {}), m_attention);
    panel(m_nodeLoad, map);
    panel(m_jobs, jobs);
    panel(m_integrations, jobs.translated(jobs.width() + overviewGap, 0));
    canvas.setBlank(false);
}

} // namespace batchscope
