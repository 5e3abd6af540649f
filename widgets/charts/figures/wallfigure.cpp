#include "widgets/charts/figures/wallfigure.h"

#include "models/support/format.h"

namespace batchscope {

WallFigure::WallFigure(const Analysis &analysis, const SeriesSet *failures)
    : Figure(analysis.scope()),
      m_headlines(headlinesOf(analysis)),
      m_attention(analysis.attention),
      m_isSettled(analysis.isSettled())
{
    for (Headline &headline : m_headlines) {
        const bool countsFailures = headline.of == Headline::Of::FailedJobs;
        if (countsFailures && failures)
            headline = withDeletedFailures(headline, *failures);
        headline.caption = countsFailures ? tr("%1 in %2").arg(headline.shownCaption(), formatAge(recentTime))
                                          : headline.shownCaption();
    }
}

void WallFigure::draw(Canvas &canvas, QRectF area) const
{
    const Theme &theme = canvas.theme();
    constexpr double gap = 8;
    constexpr double tileHeight = 80;
    const size_t inFirstLine = (m_headlines.size() + 1) / 2;
    for (size_t i = 0; i < m_headlines.size(); ++i) {
        const Headline &headline = m_headlines[i];
        const bool isFirstLine = i < inFirstLine;
        const double width =
            (area.width() + gap) / double(isFirstLine ? inFirstLine : m_headlines.size() - inFirstLine);
        const QRectF tile(area.left() + width * double(isFirstLine ? i : i - inFirstLine),
                          area.top() + (isFirstLine ? 0 : tileHeight + gap), width - gap, tileHeight);
        canvas.box(tile, theme.window, 8);
        const QRectF inside = tile.adjusted(14, 6, -8, 0);
        const QString value =
            headline.isPartial && headline.amount ? tr("%1+").arg(headline.value()) : headline.value();
        canvas.text({inside.topLeft(), QSizeF(inside.width(), 46)}, value,
                    {theme.text, Qt::AlignLeft, 38, QFont::DemiBold});
        canvas.text({inside.left(), inside.top() + 46, inside.width(), 20}, headline.caption,
                    {theme.muted, Qt::AlignLeft, 14});
    }
    drawAttention(canvas, area.adjusted(0, 2 * (tileHeight + gap) + 4, 0, 0));
}

void WallFigure::drawAttention(Canvas &canvas, const QRectF &area) const
{
    const Theme &theme = canvas.theme();
    if (m_attention.empty()) {
        canvas.text(area, m_isSettled ? tr("Nothing needs attention.") : tr("Loading…"),
                    {theme.muted, Qt::AlignHCenter, 22});
        return;
    }
    constexpr double lineHeight = 27;
    const auto lines = size_t(std::max(area.height() / lineHeight, 1.0));
    const size_t shown = m_attention.size() > lines ? lines - 1 : m_attention.size();
    const TextStyle title{theme.text, Qt::AlignLeft, 17, QFont::Medium};
    QRectF line(area.left() + 24, area.top(), area.width() - 24, lineHeight);
    for (const AttentionItem &item : m_attention | std::views::take(shown)) {
        canvas.box({area.left() + 4, line.center().y() - 5, 10, 10},
                   item.severity == AttentionItem::Severity::Fault ? theme.fault : theme.warning, 5);
        canvas.text(line, item.title, title);
        canvas.text(line.adjusted(canvas.widthOf(item.title, title) + 16, 0, 0, 0),
                    item.subject.isEmpty() ? item.detail : item.subject, {theme.muted, Qt::AlignRight, 14});
        line.translate(0, lineHeight);
    }
    if (shown < m_attention.size())
        canvas.text(line, tr("and %1 more").arg(m_attention.size() - shown),
                    {theme.muted, Qt::AlignLeft, 15});
}

Sheet WallFigure::sheet() const
{
    Sheet sheet{{{u"Figure"_s, u"Value"_s}}};
    for (const Headline &headline : m_headlines)
        sheet.rows.push_back({headline.caption, numberKey(headline.amount)});
    return sheet;
}

} // namespace batchscope
