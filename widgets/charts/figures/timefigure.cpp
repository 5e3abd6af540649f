#include "widgets/charts/figures/timefigure.h"

#include "models/metrics/metricnature.h"
#include "models/support/format.h"
#include "widgets/charts/plot/timeplot.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/namecolours.h"

#include <cmath>
#include <ranges>

namespace batchscope {
namespace {

constexpr size_t mostSeries = 8;

struct Plotted {
    QString name;
    QColor colour;
    Series series;
    std::optional<Drilldown> link;
};

QString nameOf(const Series &series, const TimeChart &chart)
{
    const Aggregation how = aggregationOf(chart.query);
    Labels labels = series.labels;
    // Leave these labels out of the name. They are the same for most series, and would push out the labels
    // that tell series apart.
    for (const QString &common : {u"scraped_from"_s, u"__name__"_s}) {
        if (how == Aggregation::None && labels.size() > 1)
            labels.remove(common);
    }
    QStringList parts;
    for (const auto &[label, value] : labels.asKeyValueRange())
        parts.append(value.isEmpty() ? tr("no %1").arg(label == u"job_namespace" ? tr("namespace") : label)
                     : label == u"resource" ? frameworkNameOf(value)
                                            : value);
    if (!parts.isEmpty())
        return plainLine(parts.join(u", "));
    if (chart.query.mode == SeriesQuery::Mode::Quantile)
        return tr("All");
    return how == Aggregation::Sum ? tr("Total") : how == Aggregation::None ? tr("Value") : labelOf(how);
}

QString amountIn(const TimeChart &chart, double value)
{
    return QString(formatAmount(value, chart.unit) + u' ' + chart.unitName).trimmed();
}

std::optional<Drilldown> linkOf(const Labels &labels)
{
    if (labels.size() != 1 || labels.first().isEmpty())
        return std::nullopt;
    const QString &label = labels.firstKey();
    if (label == u"job_namespace" || label == u"namespace")
        return Drilldown::toNamespace(labels.first());
    if (label == u"resource" && Catalogue::builtIn().findResource(labels.first()))
        return Drilldown{.framework = frameworkNameOf(labels.first())};
    if (label == u"cluster_queue")
        return Drilldown{.page = Drilldown::Page::Queues, .text = u"queue:"_s + labels.first()};
    if (label == u"pool")
        return Drilldown{.page = Drilldown::Page::Nodes, .text = u"pool:"_s + labels.first()};
    return label == u"node" ? std::optional(Drilldown::toNode(labels.first())) : std::nullopt;
}

/// Colours each series. A job state or a framework has a fixed colour, and any other name keeps the colour
/// that it was first given.
void giveColours(std::vector<Plotted> &plotted, const Theme &theme)
{
    if (plotted.empty())
        return;
    const QString kind =
        plotted.front().series.labels.keys().join(u',').replace(u"job_namespace"_s, u"namespace"_s);
    QStringList names;
    for (Plotted &one : plotted) {
        if (const std::optional<JobState> state = kind == u"state" ? jobStateFromKey(one.name) : std::nullopt)
            one.colour = theme.colour(*state);
        else if (one.link && !one.link->framework.isEmpty())
            one.colour = theme.frameworkColour(one.name);
        else if (kind.isEmpty())
            one.colour = theme.accent;
        else
            names.append(one.name);
    }
    QList<int> indexes = names.isEmpty() ? QList<int>() : nameColoursOf(kind, names);
    for (Plotted &one : plotted) {
        if (!one.colour.isValid())
            one.colour = theme.nameColour(indexes.takeFirst());
    }
}

/// Returns the largest series. For counts, the remaining series are added up into one more, so that the
/// columns have their true height.
std::vector<Plotted> choose(const SeriesSet &set, const TimeChart &chart, const Theme &theme)
{
    std::vector<Plotted> plotted;
    for (const Series &series : set.series | std::views::take(mostSeries))
        plotted.push_back({nameOf(series, chart), {}, series, linkOf(series.labels)});
    giveColours(plotted, theme);
    if (set.series.size() <= mostSeries || chart.query.mode != SeriesQuery::Mode::Increase)
        return plotted;
    Plotted rest{countOf(qint64(set.series.size() - mostSeries), "other", "others"),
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

SeriesSet inBaseUnit(SeriesSet set, double factor)
{
    for (Series &series : set.series) {
        series.overall *= factor;
        for (double &value : series.values)
            value *= factor;
    }
    return set;
}

void drawWithoutData(Canvas &canvas, const QRectF &area, const SeriesSet &set, const SeriesQuery &query)
{
    if (!query.expression.isEmpty())
        canvas.notice(area,
                      set.problem ? tr("The query failed") : tr("The query gives no series in this range"),
                      set.problem ? set.problem->message : QString());
    else
        canvas.notice(area, tr("Nothing was recorded in this range"),
                      tr("It is recorded while the window or \"batchscope serve\" runs and its source "
                         "answers. See Sources."));
}

QString explainLegend(Aggregation how)
{
    return how == Aggregation::Maximum   ? tr("(highest in the range)")
           : how == Aggregation::Minimum ? tr("(lowest in the range)")
                                         : tr("(mean over the range)");
}

enum class Recording { Whole, InPart, None };

Recording recordingOf(const SeriesSet &set, size_t bucket, bool counts)
{
    const TimeGrid &grid = set.grid;
    // The newest bucket may still be waiting for its first sample, so it does not count as a gap.
    if (set.recordedSeconds[bucket] <= 0)
        return bucket + 1 == grid.count && grid.secondsIn(bucket) <= 60 ? Recording::Whole : Recording::None;
    // Mark a partly recorded bucket only for counts. A count is too low in such a bucket, and a mean is not.
    return counts && set.recordedSeconds[bucket] < 0.9 * toSeconds(grid.step) ? Recording::InPart
                                                                              : Recording::Whole;
}

std::vector<TimeRange> spansThatAre(Recording wanted, const SeriesSet &set, bool counts)
{
    const TimeGrid &grid = set.grid;
    std::vector<TimeRange> spans;
    for (size_t bucket = 0; bucket < grid.count; ++bucket) {
        if (recordingOf(set, bucket, counts) != wanted)
            continue;
        if (spans.empty() || spans.back().to != grid.startOf(bucket))
            spans.push_back({grid.startOf(bucket), {}});
        spans.back().to = grid.startOf(bucket + 1);
    }
    return spans;
}

QString explain(const std::vector<Plotted> &plotted, const SeriesSet &set, size_t bucket,
                const TimeChart &chart)
{
    QStringList lines{tr("%1, for %2").arg(formatTime(set.grid.startOf(bucket)), formatAge(set.grid.step))};
    if (set.recordedSeconds[bucket] <= 0)
        lines.append(tr("Not recorded"));
    else if (recordingOf(set, bucket, true) == Recording::InPart)
        lines.append(tr("This covers only %1 of that time")
                         .arg(formatShare(100 * set.recordedSeconds[bucket] / toSeconds(set.grid.step))));
    for (const Plotted &one : plotted) {
        if (const double value = one.series.values[bucket]; std::isfinite(value))
            lines.append(tr("%1: %2").arg(one.name, amountIn(chart, value)));
    }
    lines.append(tr("Click to see the cluster as it was then."));
    return lines.join(u'\n');
}

} // namespace

QString TimeFigure::subtitle() const
{
    if (!m_data || (!m_chart.query.expression.isEmpty() && m_data->series.empty()))
        return m_chart.basis;
    const bool counts = m_chart.query.mode == SeriesQuery::Mode::Increase;
    return tr("%1 · %2").arg(counts ? tr("%1, per %2").arg(m_chart.basis, formatAge(m_data->grid.step))
                                    : m_chart.basis,
                             describeRecording(*m_data));
}

void TimeFigure::draw(Canvas &canvas, QRectF area) const
{
    if (!m_data) {
        canvas.notice(area, tr("Loading…"), {});
        return;
    }
    if (m_data->series.empty() && (m_data->recordedShare() == 0 || !m_chart.query.expression.isEmpty())) {
        drawWithoutData(canvas, area, *m_data, m_chart.query);
        return;
    }
    const auto plotted = std::make_shared<const std::vector<Plotted>>(
        choose(inBaseUnit(*m_data, m_chart.toBaseUnit), m_chart, canvas.theme()));
    const TimeGrid &grid = m_data->grid;
    const bool counts = m_chart.query.mode == SeriesQuery::Mode::Increase;
    TimePlot plot{.grid = grid,
                  .marks = counts ? TimePlot::Marks::Columns : TimePlot::Marks::Lines,
                  .unit = m_chart.unit,
                  .gaps = spansThatAre(Recording::None, *m_data, counts),
                  .incomplete = spansThatAre(Recording::InPart, *m_data, counts)};
    for (const Plotted &one : *plotted)
        plot.series.push_back({one.colour, one.series.values});

    QStringList names;
    std::ranges::transform(*plotted, std::back_inserter(names), &Plotted::name);
    std::vector<Canvas::LegendEntry> legend;
    for (const Plotted &one : *plotted) {
        const QString name =
            elided(QFontMetricsF(figureFont(12)), one.name, std::max(area.width() * 0.36, 150.0), names);
        legend.emplace_back(canvas.swatch(name + u": "_s + amountIn(m_chart, one.series.overall), one.colour))
            .link = one.link;
    }
    if (m_chart.query.mode == SeriesQuery::Mode::Value && !plotted->empty())
        legend.push_back(canvas.swatch(explainLegend(aggregationOf(m_chart.query)), Qt::transparent));
    if (plotted->size() < m_data->series.size() && !counts)
        legend.push_back(canvas.swatch(tr("%1 smaller not shown").arg(m_data->series.size() - mostSeries),
                                       Qt::transparent));
    if (!plot.gaps.empty())
        legend.push_back({tr("Not recorded"), [&canvas](const QRectF &rect) { canvas.hatch(rect); }});
    if (!plot.incomplete.empty())
        legend.push_back({tr("Incomplete"), [&canvas](const QRectF &rect) { canvas.hatchInPart(rect); }});
    canvas.legend(area, legend);

    const TimeAxis time = drawTimePlot(canvas, area, plot);
    canvas.setBlank(plotted->empty());
    if (plotted->empty())
        canvas.text(time.plot, tr("None in the time recorded"), {canvas.theme().muted, Qt::AlignHCenter});

    canvas.setTimeAxis(time);
    for (size_t i = 0; i < grid.count; ++i) {
        const TimeRange step{grid.startOf(i), grid.startOf(i + 1)};
        canvas.addHitArea({time.columnOf(step),
                           [this, plotted, i] { return explain(*plotted, *m_data, i, m_chart); },
                           Drilldown::toMoment(step, grid.range)});
    }
}

std::optional<TimeRange> TimeFigure::period() const
{
    return m_data ? std::optional(m_data->grid.range) : std::nullopt;
}

Pin TimeFigure::asPin() const
{
    const bool isBuiltIn = std::ranges::count(builtInTimeCharts(), m_chart.id, &TimeChart::id) > 0;
    return {.chart = isBuiltIn ? m_chart.id : QString(), .query = m_chart.query};
}

Sheet TimeFigure::sheet() const
{
    const SeriesSet set = m_data ? *m_data : SeriesSet();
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
