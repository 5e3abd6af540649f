#include "widgets/charts/figures/overviewfigure.h"

#include "models/support/format.h"

#include <QPainter>

#include <ranges>

namespace batchscope {

namespace {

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

} // namespace

OverviewFigure::OverviewFigure(const Analysis &analysis, const HeadlineTrends &trends)
    : Figure(analysis.scope()),
      m_headlines(analysis.scope(), headlinesOf(analysis), trends),
      m_sheet(HeadlinesFigure(analysis.scope(), allHeadlinesOf(analysis), trends).sheet()),
      m_jobs(analysis.jobSums()),
      m_integrations(analysis.jobSums(), analysis.integrations),
      m_nodeLoad(analysis.nodeSurvey(), {usualMeasureFor(analysis.nodeTotals)}),
      m_attention(analysis.attention)
{
}

void OverviewFigure::draw(Canvas &canvas, QRectF area) const
{
    constexpr double gap = 12;
    m_headlines.draw(canvas, {area.topLeft(), QSizeF(area.width(), HeadlinesFigure::height)});
    area.setTop(area.top() + HeadlinesFigure::height + gap);

    const QRectF attention(area.topLeft(), QSizeF(area.width() * 0.36, area.height()));
    const QRectF map(attention.right() + gap, area.top(), area.width() - attention.width() - gap,
                     (area.height() - gap) * 0.54);
    const QRectF jobs(QPointF(map.left(), map.bottom() + gap),
                      QPointF(map.center().x() - gap / 2, area.bottom()));
    const auto panel = [&](const Figure &figure, const QRectF &rect) {
        figure.draw(canvas, canvas.panel(rect, figure.title(), figure.subtitle()));
    };
    drawAttention(canvas, canvas.panel(attention, tr("Needs attention"), {}), m_attention);
    panel(m_nodeLoad, map);
    panel(m_jobs, jobs);
    panel(m_integrations, jobs.translated(jobs.width() + gap, 0));
    canvas.setBlank(false);
}

} // namespace batchscope
