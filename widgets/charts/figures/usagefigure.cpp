#include "widgets/charts/figures/usagefigure.h"

#include "models/support/format.h"

#include <ranges>

namespace batchscope {

QString UsageFigure::subtitle(const Analysis &analysis) const
{
    if (!analysis.usage || !analysis.usage->problem.isEmpty())
        return {};
    return tr("%1 · %2").arg(formatRange(analysis.usage->query.period.range),
                             analysis.usage->describeCoverage());
}

void UsageFigure::draw(Canvas &canvas, QRectF area, const Analysis &analysis) const
{
    if (!analysis.usage || !analysis.usage->problem.isEmpty()) {
        canvas.notice(area, analysis.usage ? tr("No figures for this period") : tr("Loading…"),
                      analysis.usage ? analysis.usage->problem : QString());
        return;
    }
    const Usage &usage = *analysis.usage;
    const Theme &theme = canvas.theme();
    std::vector<const UsageRow *> rows;
    double longest = 0;
    double widestName = 0;
    for (const UsageRow &row : usage.rows) {
        if (!(row.now.gpuHours > 0 || row.before.gpuHours > 0))
            continue;
        rows.push_back(&row);
        longest = std::max({longest, row.now.gpuHours.value_or(0), row.before.gpuHours.value_or(0)});
        widestName = std::max(widestName, canvas.widthOf(usage.labelOf(row)));
    }
    if (rows.empty()) {
        canvas.notice(area, tr("No GPU was held in the time recorded"), {});
        return;
    }

    const size_t shown = std::min(rows.size(), size_t(std::max((area.height() - 26) / 18, 1.0)));
    const QColor held = theme.colour(JobState::Running);
    const auto drawTick = [&](const QRectF &rect) {
        canvas.box({rect.center().x() - 1, rect.top(), 2, rect.height()}, theme.text, 0);
    };
    std::vector legend{canvas.swatch(tr("Held"), held)};
    if (usage.total.now.idleGpuHours)
        legend.push_back(canvas.swatch(
            tr("Held idle (%1 of the period read)").arg(formatShare(usage.total.now.idleCovered)),
            theme.warning));
    if (usage.total.before.covered > 0)
        legend.push_back({tr("The period before"), drawTick});
    if (shown < rows.size())
        legend.push_back(canvas.swatch(tr("%1 smaller not shown").arg(rows.size() - shown), Qt::transparent));
    canvas.legend(area, legend);

    const double nameWidth = std::min(widestName + 14, area.width() * 0.3);
    QRectF line(area.topLeft(), QSizeF(area.width(), std::min(area.height() / double(shown), 44.0)));
    for (const UsageRow *row : rows | std::views::take(shown)) {
        const QRectF track = line.adjusted(nameWidth, line.height() * 0.2, -76, -line.height() * 0.2);
        const auto xOf = [&](std::optional<double> hours) {
            return track.left() + track.width() * hours.value_or(0) / longest;
        };
        const double end = xOf(row->now.gpuHours);
        const double earlier = row->before.covered > 0 ? xOf(row->before.gpuHours) : end;
        canvas.text({line.topLeft(), QSizeF(nameWidth - 10, line.height())}, usage.labelOf(*row),
                    {theme.text, Qt::AlignRight});
        canvas.box({track.topLeft(), QPointF(end, track.bottom())}, held, 0);
        canvas.box({QPointF(end - xOf(row->now.idleGpuHours) + track.left(), track.top()),
                    QPointF(end, track.bottom())},
                   theme.warning, 0);
        if (row->before.covered > 0)
            drawTick({earlier, track.top() - 2, 0, track.height() + 4});
        canvas.text({std::max(end, earlier) + 8, line.top(), 70, line.height()},
                    formatDecimal(row->now.gpuHours), {theme.text, Qt::AlignLeft, 12, QFont::DemiBold});
        const QString explanation =
            tr("%1\n%2 GPU-hours held, %3 idle\n%4 in the period before")
                .arg(usage.labelOf(*row), formatDecimal(row->now.gpuHours),
                     formatDecimal(row->now.idleGpuHours), formatDecimal(row->before.gpuHours));
        canvas.addHitArea({line, [explanation] { return QString(explanation); }});
        line.translate(0, line.height());
    }
}

} // namespace batchscope
