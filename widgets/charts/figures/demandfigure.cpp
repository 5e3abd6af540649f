#include "widgets/charts/figures/demandfigure.h"

#include "models/support/format.h"
#include "widgets/charts/plot/timeplot.h"

namespace batchscope {

namespace {

constexpr QSizeF leastPanel(330, 150);
constexpr double demandGap = 18;

struct DemandLine {
    QString name;
    QColor colour;
    double (*valueOf)(const GpuSplit &);
};

std::array<DemandLine, 3> demandLines(const Theme &theme)
{
    return {DemandLine{tr("Held and waiting"), theme.warning,
                       [](const GpuSplit &gpus) { return gpus.held + gpus.waiting; }},
            {tr("Held"), theme.colour(Use::Held), [](const GpuSplit &gpus) { return gpus.held; }},
            {tr("Usable GPUs"), theme.text, [](const GpuSplit &gpus) { return gpus.held + gpus.free; }}};
}

/// The steps whose share of recorded time passes the test, with neighbours joined.
std::vector<TimeRange> stepsWhere(const Capacity &capacity, const std::function<bool(double)> &holds)
{
    std::vector<TimeRange> steps;
    for (size_t i = 0; i < capacity.grid.count; ++i) {
        if (holds(capacity.coveredShares[i]))
            steps.push_back({capacity.grid.startOf(i), capacity.grid.startOf(i + 1)});
    }
    return TimeSet(steps).spans();
}

} // namespace

double DemandFigure::heightAt(double width) const
{
    constexpr double roomyPanel = 200;
    const size_t columns = width >= 3 * leastPanel.width() || rows().size() > 4 ? 2 : 1;
    const size_t lines = (std::min(rows().size(), size_t(8)) + columns - 1) / columns;
    return legendLineHeight + roomyPanel * double(lines);
}

void DemandFigure::draw(Canvas &canvas, QRectF area) const
{
    const Capacity *capacity = capacityOrNotice(canvas, area);
    if (!capacity)
        return;

    std::vector<const ModelCapacity *> shown = rows();
    const auto mostLines = size_t(std::max((area.height() - legendLineHeight) / leastPanel.height(), 1.0));
    const auto mostColumns = size_t(std::max(area.width() / leastPanel.width(), 1.0));
    const size_t columns = std::min((shown.size() + mostLines - 1) / mostLines, mostColumns);
    const size_t lines = std::min((shown.size() + columns - 1) / columns, mostLines);

    std::vector<Canvas::LegendEntry> legend;
    for (const DemandLine &line : demandLines(canvas.theme()))
        legend.insert(legend.begin(), canvas.swatch(line.name, line.colour));
    if (std::ranges::count(capacity->coveredShares, 0) > 0)
        legend.push_back({tr("Not recorded"), [&canvas](const QRectF &rect) { canvas.hatch(rect); }});
    if (shown.size() > columns * lines)
        legend.push_back(
            canvas.swatch(tr("%1 smaller not shown").arg(shown.size() - columns * lines), Qt::transparent));
    canvas.legend(area, legend);

    shown.resize(std::min(shown.size(), columns * lines));
    const QSizeF cell((area.width() + demandGap) / double(columns),
                      (area.height() + demandGap) / double(lines));
    for (size_t i = 0; i < shown.size(); ++i) {
        const size_t line = i / columns;
        drawModel(canvas,
                  {area.topLeft() + QPointF(cell.width() * double(i % columns), cell.height() * double(line)),
                   cell - QSizeF(demandGap, demandGap)},
                  *shown[i]);
    }
}

void DemandFigure::drawModel(Canvas &canvas, QRectF area, const ModelCapacity &model) const
{
    const Theme &theme = canvas.theme();
    const Capacity &capacity = usage()->capacity;
    canvas.text({area.topLeft(), QSizeF(area.width(), 18)}, model.label(),
                {theme.text, Qt::AlignLeft, 13, QFont::DemiBold});
    area.setTop(area.top() + 19);
    area.setTop(area.top() +
                canvas.paragraph(area, model.describeDemand(), {theme.muted, Qt::AlignLeft, 12}) + 2);

    // Where only some clusters were recorded, the sum is low for that reason alone.
    const bool isFleet = usage()->clusters.size() > 1;
    TimePlot plot{.grid = capacity.grid,
                  .gaps = stepsWhere(capacity, [](double share) { return share <= 0; }),
                  .incomplete = stepsWhere(
                      capacity, [isFleet](double share) { return isFleet && share > 0 && share < 0.9; })};
    for (const DemandLine &line : demandLines(theme)) {
        PlotSeries &series = plot.series.emplace_back(PlotSeries{line.colour});
        for (const std::optional<GpuSplit> &mean : model.means)
            series.values.push_back(mean ? line.valueOf(*mean) : qQNaN());
    }
    const TimeAxis axis = drawTimePlot(canvas, area, plot);

    for (size_t i = 0; i < capacity.grid.count; ++i) {
        const TimeRange step{capacity.grid.startOf(i), capacity.grid.startOf(i + 1)};
        const auto explain = [step, mean = model.means[i]] {
            const QString time = tr("%1, for %2").arg(formatTime(step.from), formatAge(step.to - step.from));
            return mean ? tr("%1\n%2 held\n%3 waiting\n%4 free")
                              .arg(time, formatDecimal(mean->held), formatDecimal(mean->waiting),
                                   formatDecimal(mean->free))
                        : tr("%1\nNot recorded").arg(time);
        };
        canvas.addHitArea(
            {axis.columnOf(step), explain,
             isFleet ? std::nullopt : std::optional(Drilldown::toMoment(step, capacity.grid.range))});
    }
}

Sheet DemandFigure::sheet() const
{
    Sheet sheet{{{u"From"_s, u"GPU model"_s, u"Held"_s, u"Free"_s, u"Unavailable"_s, u"Waiting"_s}}};
    for (const ModelCapacity *row : rows()) {
        for (size_t i = 0; i < row->means.size(); ++i) {
            if (const std::optional<GpuSplit> &mean = row->means[i])
                sheet.rows.push_back({toRfc3339(usage()->capacity.grid.startOf(i)), row->label(), mean->held,
                                      mean->free, mean->unavailable, mean->waiting});
        }
    }
    return sheet;
}

} // namespace batchscope
