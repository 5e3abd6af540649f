#include "widgets/charts/figures/overviewfigure.h"

#include "models/support/format.h"

#include <QPainter>

#include <ranges>

namespace batchscope {

namespace {

void drawAttention(Canvas &canvas, const QRectF &area, const std::vector<AttentionItem> &items)
{
    constexpr double rowHeight = 41;
    const Theme &theme = canvas.theme();
    if (items.empty())
        canvas.notice(area, {}, tr("No finding, failing source, troubled node or long wait."));
    const size_t shown = std::min(items.size(), size_t(std::max((area.height() - 16) / rowHeight, 0.0)));
    QRectF line(area.left() + 16, area.top(), area.width() - 16, 18);
    for (const AttentionItem &item : items | std::views::take(shown)) {
        canvas.box({area.left(), line.center().y() - 4, 8, 8},
                   item.severity == AttentionItem::Severity::Fault ? theme.fault : theme.warning, 4);
        canvas.text(line.adjusted(0, 0, -canvas.widthOf(item.tag) - 8, 0), item.title,
                    {theme.text, Qt::AlignLeft, figureTextPixels, QFont::Medium});
        canvas.text(line, item.tag, {theme.accent, Qt::AlignRight});
        canvas.text(line.translated(0, 17), item.detail, {theme.muted, Qt::AlignLeft, 12});
        line.translate(0, rowHeight);
    }
    if (shown < items.size())
        canvas.text(line, tr("%1 more not shown").arg(items.size() - shown),
                    {theme.muted, Qt::AlignLeft, 12});
}

} // namespace

OverviewFigure::OverviewFigure(const Analysis &analysis)
    : Figure(analysis.scope()),
      m_headlines(headlinesOf(analysis)),
      m_jobs(analysis.jobSums()),
      m_integrations(analysis.jobSums(), analysis.integrations),
      m_nodeLoad(analysis.nodeSurvey()),
      m_attention(analysis.attention)
{
}

void OverviewFigure::draw(Canvas &canvas, QRectF area) const
{
    QRectF cell(area.topLeft(), QSizeF(area.width() / double(m_headlines.size()), 28));
    for (const Headline &headline : m_headlines) {
        canvas.text(cell, headline.value, {canvas.theme().text, Qt::AlignLeft, 23, QFont::DemiBold});
        canvas.text(cell.translated(0, 24), headline.caption, {canvas.theme().muted});
        cell.translate(cell.width(), 0);
    }
    area.setTop(area.top() + 62);

    constexpr double gap = 12;
    const QRectF left(area.topLeft(), QSizeF((area.width() - gap) * 4 / 7, (area.height() - gap) / 2));
    const QRectF right(QPointF(left.right() + gap, left.top()), QPointF(area.right(), left.bottom()));
    const auto panel = [&](const Figure &figure, const QRectF &rect) {
        figure.draw(canvas, canvas.panel(rect, figure.title(), figure.subtitle()));
    };
    panel(m_jobs, left);
    panel(m_integrations, right);
    panel(m_nodeLoad, left.translated(0, left.height() + gap));
    drawAttention(canvas, canvas.panel(right.translated(0, left.height() + gap), tr("Needs attention"), {}),
                  m_attention);
    canvas.setBlank(false);
}

Sheet OverviewFigure::sheet() const
{
    Sheet sheet{{{tr("Figure"), tr("Value")}}};
    for (const Headline &headline : m_headlines)
        sheet.rows.push_back(
            {headline.caption, headline.value == unknownMark() ? SortKey() : SortKey(headline.value)});
    return sheet;
}

} // namespace batchscope
