#include "widgets/charts/figures/nodebarsfigure.h"

#include "models/support/format.h"
#include "widgets/charts/plot/barplot.h"

#include <ranges>

namespace batchscope {

namespace {

constexpr double lowestNodeBarRow = 30;
/// The plot lies lower than the rows, since each bar has a heading above it.
constexpr double axisRoom = barAxisHeight + 6;

struct NodeBar {
    QString name;
    Drilldown drilldown;
    Gauge gauge{0, 0};
    qint64 unsampled = 0;
};

Gauge gaugeOf(const NodeRow &node, const NodeView &view)
{
    return view.isAboutGpus() ? node.wholeGpus() : view.measure == Measure::Memory ? node.memory : node.cpu;
}

std::vector<NodeBar> barsOf(const NodeSurvey &survey, const NodeView &view, size_t mostNodes)
{
    const std::vector<NodeView::Group> groups = view.groupsIn(survey.nodes.rows);
    size_t nodes = 0;
    for (const NodeView::Group &group : groups)
        nodes += group.nodes.size();

    std::vector<NodeBar> bars;
    for (const NodeView::Group &group : groups) {
        NodeBar sum{group.name, {.page = Drilldown::Page::Nodes, .text = group.filter}};
        for (const NodeRow *node : group.nodes) {
            const Gauge one = gaugeOf(*node, view);
            if (nodes <= mostNodes)
                bars.push_back({node->name, Drilldown::toNode(node->name), one});
            *sum.gauge.allocatable += one.allocatable.value_or(0);
            sum.gauge.requested = sum.gauge.requested && one.requested
                                      ? std::optional(*sum.gauge.requested + *one.requested)
                                      : std::nullopt;
            if (one.used)
                sum.gauge.used = sum.gauge.used.value_or(0) + *one.used;
            else
                ++sum.unsampled;
        }
        if (nodes > mostNodes)
            bars.push_back(sum);
    }
    std::erase_if(bars, [](const NodeBar &bar) { return bar.gauge.allocatable == 0; });
    return bars;
}

} // namespace

QString NodeBarsFigure::subtitle() const
{
    const QString unit = view().isAboutGpus()                ? tr("Whole GPUs; a busy one counts as 1 used")
                         : view().measure == Measure::Memory ? tr("Memory")
                                                             : tr("CPU, in cores");
    return qualified(
        unit, view().isAboutGpus() && survey().totals.lacksDevices ? Coverage::Some : survey().nodes.coverage,
        {&survey().from.source(sources::nodes), &survey().from.source(sources::pods)});
}

double NodeBarsFigure::heightForAllRows() const
{
    return legendLineHeight + axisRoom + lowestNodeBarRow * double(barsOf(survey(), view(), 0).size());
}

void NodeBarsFigure::draw(Canvas &canvas, QRectF area) const
{
    if (survey().nodes.coverage == Coverage::None) {
        canvas.sourceNotice(area, tr("Nodes"), survey().from.source(sources::nodes));
        return;
    }

    constexpr double headingHeight = 16;
    const Theme &theme = canvas.theme();
    const auto room = size_t(std::max((area.height() - 26 - axisRoom) / lowestNodeBarRow, 1.0));
    const std::vector<NodeBar> bars = barsOf(survey(), view(), room);
    if (bars.empty()) {
        canvas.notice(area, view().isAboutGpus() ? tr("No node has whole GPUs") : tr("No nodes"),
                      NodeView::noteOfVirtualIn(survey().nodes.rows));
        return;
    }
    const QColor track = mix(theme.card, theme.muted, 0.17);
    const QColor pale = theme.scale(0.3);
    std::vector legend{canvas.swatch(tr("Used"), theme.colour(JobState::Running)),
                       canvas.swatch(tr("Requested"), pale), canvas.swatch(tr("Allocatable"), track)};
    if (bars.size() > room)
        legend.push_back(canvas.swatch(tr("%1 more not shown").arg(bars.size() - room), Qt::transparent));
    noteVirtualNodes(legend, canvas);
    canvas.legend(area, legend);

    BarPlot plot{.rows = std::min(bars.size(), room),
                 .end = 0,
                 .axis = BarPlot::Axis::Ruler,
                 .unit = view().measure == Measure::Memory ? AmountUnit::Bytes : AmountUnit::Plain,
                 .countsWholes = view().isAboutGpus()};
    for (const NodeBar &bar : bars)
        plot.end = std::max({plot.end, bar.gauge.allocatable.value_or(0), bar.gauge.requested.value_or(0),
                             bar.gauge.used.value_or(0)});
    PlotSeries allocatable{track};
    PlotSeries requested{pale};
    PlotSeries used{theme.colour(JobState::Running)};
    for (const NodeBar &bar : bars | std::views::take(room)) {
        allocatable.values.push_back(bar.gauge.allocatable.value_or(qQNaN()));
        requested.values.push_back(bar.gauge.requested.value_or(qQNaN()));
        used.values.push_back(bar.gauge.used.value_or(qQNaN()));
    }
    QRectF row(area.topLeft(),
               QSizeF(area.width(),
                      std::max(canvas.rowHeight(area.height() - axisRoom, plot.rows, 52), lowestNodeBarRow)));
    const double barHeight =
        std::min(row.height() - headingHeight - 5, std::clamp(row.height() / 2 - 8, 18.0, 90.0));

    plot.rect = {row.left(), row.top() + headingHeight + 1 + (barHeight - row.height()) / 2, row.width(),
                 row.height() * double(plot.rows)};
    // Draw usage as a thinner bar, so that the requests show behind it whichever is longer.
    const double thickness = barHeight / plot.barRoom();
    plot.layers = {{thickness, {allocatable}}, {thickness, {requested}}, {thickness / 2, {used}}};
    drawBarPlot(canvas, plot);

    const auto format = [this](std::optional<double> amount) {
        return amount && view().measure == Measure::Memory ? formatBytes(*amount) : formatDecimal(amount);
    };
    for (const NodeBar &bar : bars | std::views::take(room)) {
        const Gauge &gauge = bar.gauge;
        const QString whole =
            tr("%1 used, %2 requested, of %3")
                .arg(format(gauge.used), format(gauge.requested), format(gauge.allocatable));
        // Leave the requests out if the name would have too little room. The tooltip has all three figures.
        const QString figures = canvas.widthOf(whole, {.pixels = 11}) < row.width() * 0.78
                                    ? whole
                                    : tr("%1 used of %2").arg(format(gauge.used), format(gauge.allocatable));
        const TextStyle small{theme.muted, Qt::AlignRight, 11};
        const QRectF line(row.topLeft(), QSizeF(row.width(), headingHeight));
        canvas.text(line.adjusted(0, 0, -canvas.widthOf(figures, small) - 8, 0), bar.name,
                    {theme.text, Qt::AlignLeft, 12});
        canvas.text(line, figures, small);

        QString explanation = tr("%1\n%2 used, %3 requested, of %4 allocatable")
                                  .arg(plainLine(bar.name), format(gauge.used), format(gauge.requested),
                                       format(gauge.allocatable));
        if (bar.unsampled > 0)
            explanation += tr("\nUsage is unknown on %1").arg(countOf(bar.unsampled, "node", "nodes"));
        canvas.addHitArea({row, [explanation] { return QString(explanation); }, bar.drilldown});
        row.translate(0, row.height());
    }
}

Sheet NodeBarsFigure::sheet() const
{
    Sheet sheet{
        {{tr("Group"), tr("Used"), tr("Requested"), tr("Allocatable"), tr("Nodes with unknown usage")}}};
    for (const NodeBar &bar : barsOf(survey(), view(), 0))
        sheet.rows.push_back({bar.name, numberKey(bar.gauge.used), numberKey(bar.gauge.requested),
                              numberKey(bar.gauge.allocatable), double(bar.unsampled)});
    return sheet;
}

} // namespace batchscope
