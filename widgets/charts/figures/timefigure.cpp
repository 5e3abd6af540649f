#include "widgets/charts/figures/timefigure.h"

#include "models/support/format.h"
#include "widgets/charts/figures/axes.h"

#include <QPainter>
#include <QPainterPath>

#include <cmath>
#include <ranges>

namespace batchscope {
namespace {

constexpr size_t mostSeries = 8;

struct Plotted {
    QString name;
    QColor colour;
    Series series;
};

QString nameOf(const Series &series, const TimeChart &chart)
{
    QStringList parts;
    for (const auto &[label, value] : series.labels.asKeyValueRange())
        parts.append(value.isEmpty() ? tr("no %1").arg(label == u"job_namespace" ? tr("namespace") : label)
                     : label == u"resource" ? frameworkNameOf(value)
                                            : value);
    return plainLine(parts.isEmpty()
                         ? (chart.query.mode == SeriesQuery::Mode::Quantile ? tr("All") : tr("Total"))
                         : parts.join(u", "),
                     40);
}

/// The largest series. Counts keep the rest as one, so that columns have their true height.
std::vector<Plotted> choose(const SeriesSet &set, const TimeChart &chart, const Theme &theme)
{
    std::vector<Plotted> plotted;
    QList<QColor> taken;
    for (const Series &series : set.series | std::views::take(mostSeries)) {
        const QString name = nameOf(series, chart);
        taken.append(theme.seriesColour(name, taken));
        plotted.push_back({name, taken.last(), series});
    }
    if (set.series.size() <= mostSeries || chart.query.mode != SeriesQuery::Mode::Increase)
        return plotted;
    Plotted rest{tr("%1 others").arg(set.series.size() - mostSeries),
                 theme.colour(JobState::Unknown),
                 {{}, std::vector<double>(set.grid.count)}};
    for (const Series &series : set.series | std::views::drop(mostSeries)) {
        rest.series.overall += series.overall;
        for (size_t i = 0; i < set.grid.count; ++i)
            rest.series.values[i] += std::isnan(series.values[i]) ? 0 : series.values[i];
    }
    plotted.push_back(rest);
    return plotted;
}

std::pair<double, double> extentOf(const std::vector<Plotted> &plotted, size_t buckets, bool stacked)
{
    double low = 0;
    double high = 0;
    for (size_t i = 0; i < buckets; ++i) {
        double sum = 0;
        for (const Plotted &one : plotted) {
            const double value = std::isfinite(one.series.values[i]) ? one.series.values[i] : 0;
            sum += value;
            low = std::min(low, value);
            high = std::max(high, stacked ? sum : value);
        }
    }
    return {low, high};
}

QRectF columnOf(const TimeAxis &axis, const TimeGrid &grid, size_t bucket)
{
    return {QPointF(axis.xOf(grid.startOf(bucket)), axis.plot.top()),
            QPointF(axis.xOf(grid.startOf(bucket + 1)), axis.plot.bottom())};
}

void hatch(Canvas &canvas, const QRectF &rect)
{
    canvas.painter().fillRect(rect, mix(canvas.theme().card, canvas.theme().track, 0.55));
    canvas.painter().fillRect(rect,
                              QBrush(mix(canvas.theme().card, canvas.theme().muted, 0.25), Qt::BDiagPattern));
}

void drawColumns(Canvas &canvas, const std::vector<Plotted> &plotted, const TimeGrid &grid,
                 const TimeAxis &time, const ValueAxis &values)
{
    for (size_t i = 0; i < grid.count; ++i) {
        const QRectF column = columnOf(time, grid, i);
        const double gap = std::min(column.width() * 0.1, 2.0);
        double below = 0;
        for (const Plotted &one : plotted) {
            const double value = one.series.values[i];
            if (!(value > 0))
                continue;
            canvas.box({QPointF(column.left() + gap, values.yOf(below + value)),
                        QPointF(column.right() - gap, values.yOf(below))},
                       one.colour, 0);
            below += value;
        }
    }
}

void drawLine(Canvas &canvas, const Plotted &one, const TimeGrid &grid, const TimeAxis &time,
              const ValueAxis &values)
{
    const auto isKnown = [&](size_t bucket) {
        return bucket < grid.count && std::isfinite(one.series.values[bucket]);
    };
    QPainterPath path;
    for (size_t i = 0; i < grid.count; ++i) {
        if (!isKnown(i))
            continue;
        const QPointF point(columnOf(time, grid, i).center().x(), values.yOf(one.series.values[i]));
        if (isKnown(i - 1))
            path.lineTo(point);
        else
            path.moveTo(point);
        // A point between two gaps has no line to show it.
        if (!isKnown(i - 1) && !isKnown(i + 1))
            canvas.box({point - QPointF(2, 2), QSizeF(4, 4)}, one.colour, 2);
    }
    canvas.painter().strokePath(path, QPen(one.colour, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
}

QString explain(const std::vector<Plotted> &plotted, const SeriesSet &set, size_t bucket,
                TimeChart::Unit unit)
{
    QStringList lines{tr("%1, for %2").arg(formatTime(set.grid.startOf(bucket)), formatAge(set.grid.step))};
    if (set.recordedSeconds[bucket] <= 0)
        lines.append(tr("Not recorded"));
    for (const Plotted &one : plotted) {
        if (const double value = one.series.values[bucket]; std::isfinite(value))
            lines.append(tr("%1: %2").arg(one.name, formatAmount(value, unit)));
    }
    return lines.join(u'\n');
}

} // namespace

SeriesQuery TimeFigure::queryFor(const QStringList &namespaces) const
{
    SeriesQuery query = m_chart.query;
    if (m_chart.followsNamespaceFilter)
        query.namespaces = namespaces;
    return query;
}

QString TimeFigure::subtitle(const Analysis & /*analysis*/) const
{
    if (!m_data)
        return m_chart.basis;
    const bool counts = m_chart.query.mode == SeriesQuery::Mode::Increase;
    return tr("%1 · %2").arg(counts ? tr("%1, per %2").arg(m_chart.basis, formatAge(m_data->grid.step))
                                    : m_chart.basis,
                             describeRecording(*m_data));
}

void TimeFigure::draw(Canvas &canvas, QRectF area, const Analysis & /*analysis*/) const
{
    if (!m_data || (m_data->series.empty() && m_data->recordedShare() == 0)) {
        canvas.notice(area, m_data ? tr("Nothing was recorded in this range") : tr("Loading…"),
                      m_data ? tr("It is recorded while the window or \"batchscope serve\" runs and its "
                                  "source answers. See Sources.")
                             : QString());
        return;
    }
    const auto set = std::make_shared<const SeriesSet>(*m_data);
    const auto plotted = std::make_shared<const std::vector<Plotted>>(choose(*set, m_chart, canvas.theme()));
    const TimeGrid &grid = set->grid;
    const bool counts = m_chart.query.mode == SeriesQuery::Mode::Increase;
    // The newest bucket waits for its first sample, and is no gap.
    const auto isGap = [&](size_t bucket) {
        return set->recordedSeconds[bucket] <= 0 && (bucket + 1 < grid.count || grid.secondsIn(bucket) > 60);
    };

    std::vector<Canvas::LegendEntry> legend;
    for (const Plotted &one : *plotted)
        legend.push_back(canvas.swatch(
            one.name + u": "_s +
                formatAmount(counts ? std::round(one.series.overall) : one.series.overall, m_chart.unit),
            one.colour));
    if (plotted->size() < set->series.size() && !counts)
        legend.push_back(
            canvas.swatch(tr("%1 smaller not shown").arg(set->series.size() - mostSeries), Qt::transparent));
    if (std::ranges::any_of(std::views::iota(size_t(0), grid.count), isGap))
        legend.push_back({tr("Not recorded"), [&canvas](const QRectF &rect) { hatch(canvas, rect); }});
    canvas.legend(area, legend);

    const auto [low, high] = extentOf(*plotted, grid.count, counts);
    const ValueAxis values = ValueAxis::fit(
        canvas, area.adjusted(0, 8, -4, -18), low,
        m_chart.unit == TimeChart::Unit::Percent ? std::max(high, 100.0) : high, m_chart.unit, counts);
    const TimeAxis time{values.plot, {grid.start, grid.startOf(grid.count)}};
    for (size_t i = 0; i < grid.count; ++i) {
        const size_t first = i;
        while (i < grid.count && isGap(i))
            ++i;
        if (i > first)
            hatch(canvas, columnOf(time, grid, first).united(columnOf(time, grid, i - 1)));
    }
    values.draw(canvas);
    drawTimeAxis(canvas, time);
    if (counts)
        drawColumns(canvas, *plotted, grid, time, values);
    for (const Plotted &one : *plotted | std::views::take(counts ? 0 : plotted->size()))
        drawLine(canvas, one, grid, time, values);
    if (plotted->empty())
        canvas.text(values.plot, tr("None in the time recorded"), {canvas.theme().muted, Qt::AlignHCenter});

    canvas.setTimeAxis(time);
    for (size_t i = 0; i < grid.count; ++i)
        canvas.addHitArea({columnOf(time, grid, i), [plotted, set, i, unit = m_chart.unit] {
                               return explain(*plotted, *set, i, unit);
                           }});
}

Sheet TimeFigure::sheet(const Analysis & /*analysis*/) const
{
    const SeriesSet set = m_data.value_or(SeriesSet());
    Sheet sheet{{{tr("From"), tr("Seconds recorded")}}};
    for (const Series &series : set.series)
        sheet.rows.front().emplace_back(nameOf(series, m_chart));
    for (size_t i = 0; i < set.recordedSeconds.size(); ++i) {
        std::vector<SortKey> &row = sheet.rows.emplace_back(
            std::vector<SortKey>{toRfc3339(set.grid.startOf(i)), set.recordedSeconds[i]});
        for (const Series &series : set.series)
            row.emplace_back(series.values[i]);
    }
    return sheet;
}

} // namespace batchscope
