#include "widgets/charts/figures/headlinesfigure.h"

#include "models/support/format.h"
#include "widgets/charts/plot/trendplot.h"

namespace batchscope {

namespace {

using Of = Headline::Of;

QColor colourOf(Of of, const Theme &theme)
{
    if (of < Of::Cpu)
        return theme.colour(
            std::array{Use::Held, Use::Busy, Use::Idle, Use::Free, Use::Unavailable}.at(size_t(of)));
    return theme.colour(of == Of::WaitingJobs  ? JobState::Queued
                        : of == Of::FailedJobs ? JobState::Failed
                                               : JobState::Running);
}

/// Returns a value for each bucket. Without a series, the count of failed jobs is zero wherever it was
/// recorded, and other values are unknown.
std::vector<double> valuesOf(const SeriesSet &trend, Of of)
{
    if (!trend.series.empty())
        return trend.series.front().values;
    std::vector<double> values;
    values.reserve(trend.recordedSeconds.size());
    for (const double seconds : trend.recordedSeconds)
        values.push_back(of == Of::FailedJobs && seconds > 0 ? 0 : qQNaN());
    return values;
}

QString describeTrend(const Headline &headline, const SeriesSet &trend)
{
    const std::vector<double> values = valuesOf(trend, headline.of);
    std::vector<double> known;
    std::ranges::copy_if(values, std::back_inserter(known),
                         [](double value) { return std::isfinite(value); });
    if (known.empty())
        return tr("No trend has been recorded yet.");
    const auto [least, most] = std::ranges::minmax(known);
    const QString text =
        headline.of == Of::FailedJobs
            ? tr("The line has the failures in each %1 of the last %2, from history: %3 to %4.")
            : tr("The line has the mean of each %1 of the last %2, from history: %3 to %4.");
    return text.arg(formatAge(trend.grid.step), formatAge(recentTime), headline.format(least),
                    headline.format(most));
}

QString noteOf(const Headline &headline)
{
    if (!headline.amount || !headline.isPartial)
        return headline.note;
    return headline.note.isEmpty() ? tr("partial") : tr("%1 · partial").arg(headline.note);
}

} // namespace

HeadlinesFigure::HeadlinesFigure(Scope scope, std::vector<Headline> headlines, HeadlineTrends trends)
    : Figure(std::move(scope)), m_headlines(std::move(headlines)), m_trends(std::move(trends))
{
    std::erase_if(m_trends, [](const auto &entry) { return !entry.second; });
    for (Headline &headline : m_headlines) {
        if (headline.of == Of::FailedJobs && m_trends.contains(headline.of))
            headline = withDeletedFailures(headline, *m_trends.at(headline.of));
    }
}

QString HeadlinesFigure::subtitle() const
{
    QStringList parts;
    std::ranges::transform(m_headlines, std::back_inserter(parts), &Headline::describe);
    return parts.join(u" · "_s);
}

void HeadlinesFigure::draw(Canvas &canvas, QRectF area) const
{
    constexpr double padding = 12;
    const Theme &theme = canvas.theme();
    std::vector<Sparkline> lines;
    QRectF tile(area.left() - padding, area.top(), (area.width() + 2 * padding) / double(m_headlines.size()),
                height);
    for (const Headline &headline : m_headlines) {
        const QRectF inner = tile.adjusted(padding, 0, -padding, 0);
        if (&headline != &m_headlines.front())
            canvas.box({tile.left(), tile.top() + 2, 1, height - 4},
                       headline.of == Of::WaitingJobs ? mix(theme.card, theme.muted, 0.45) : theme.border, 0);
        const TextStyle large{theme.text, Qt::AlignLeft, 24, QFont::DemiBold};
        canvas.text({inner.topLeft(), QSizeF(inner.width(), 31)}, headline.value(), large);
        canvas.box({inner.left(), inner.top() + 36, 8, 8}, colourOf(headline.of, theme), 4);
        canvas.text({inner.left() + 13, inner.top() + 31, inner.width() - 5, 18}, headline.shownCaption(),
                    {theme.text});
        canvas.text({inner.left(), inner.top() + 49, inner.width() + 8, 17}, noteOf(headline),
                    {theme.muted, Qt::AlignLeft, 12});

        QStringList explanation{headline.describe(), headline.basis};
        if (const auto trend = m_trends.find(headline.of); trend != m_trends.end()) {
            const double left = std::max(canvas.widthOf(headline.value(), large) + 10, inner.width() * 0.4);
            const QRectF band(inner.left() + left, inner.top() + 5, inner.width() - left, 21);
            canvas.box({band.bottomLeft(), QSizeF(band.width(), 1)}, mix(theme.card, theme.muted, 0.3), 0);
            lines.push_back({band, {colourOf(headline.of, theme), valuesOf(*trend->second, headline.of)}});
            explanation.append(describeTrend(headline, *trend->second));
        }
        canvas.addHitArea(
            {tile.intersected(area), [text = explanation.join(u'\n')] { return text; }, headline.link});
        tile.translate(tile.width(), 0);
    }
    drawSparklines(canvas, area, lines);
}

Sheet HeadlinesFigure::sheet() const
{
    Sheet sheet{{{tr("Figure"), tr("Value")}}};
    for (const Headline &headline : m_headlines)
        sheet.rows.push_back({headline.amount && headline.isPartial ? tr("%1 (partial)").arg(headline.caption)
                                                                    : headline.caption,
                              headline.amount ? SortKey(headline.value()) : SortKey()});
    return sheet;
}

} // namespace batchscope
