#include "widgets/charts/figures/fleetfigure.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/charts/plot/barplot.h"

#include <QPainter>

#include <algorithm>
#include <ranges>

namespace batchscope {

namespace {

using Member = Fleet::Member;
using State = ClusterSummary::State;

constexpr double fleetRowHeight = 28;
constexpr double lowestFleetRow = 16;
constexpr double headerHeight = 22;
constexpr double legendHeight = 46;

QRectF part(const QRectF &row, double from, double to)
{
    return {row.left() + row.width() * from, row.top(), row.width() * (to - from), row.height()};
}

void drawName(Canvas &canvas, const QRectF &cell, const Member &member)
{
    const ContextLabel &context = member.summary().context;
    canvas.box({cell.left(), cell.center().y() - 7, 4, 14}, canvas.theme().colour(context), 2);
    canvas.text(cell.adjusted(11, 0, -6, 0), context.shortName(),
                {member.hasAnswered() ? canvas.theme().text : canvas.theme().muted});
}

/// Draws why a cluster has not answered, in place of its figures.
void drawTrouble(Canvas &canvas, const QRectF &cell, const Member &member)
{
    const ClusterSummary &summary = member.summary();
    const QString word = summary.state == State::Loading     ? tr("Loading…")
                         : summary.state == State::SignedOut ? tr("Signed out")
                                                             : tr("Not reached");
    canvas.text(
        cell, !summary.problem.isEmpty() ? tr("%1: %2").arg(word, summary.problem) : word,
        {summary.state == State::Loading ? canvas.theme().muted : canvas.theme().fault, Qt::AlignLeft, 12});
}

/// The frameworks of the whole fleet, the busiest first.
QStringList frameworksOf(const Fleet &fleet)
{
    QStringList names = fleet.totals.byFramework.keys();
    std::ranges::stable_sort(names, std::greater(),
                             [&](const QString &name) { return fleet.totals.byFramework[name].total(); });
    return names;
}

struct Column {
    double from;
    double to;
};
constexpr Column nameColumn{0, 0.25}, kueueColumn{0.25, 0.37}, jobsColumn{0.37, 0.74}, gpusColumn{0.74, 0.89},
    findingsColumn{0.89, 1};

void drawClusterHeader(Canvas &canvas, const QRectF &line)
{
    const auto put = [&](Column column, const QString &text, Qt::Alignment side) {
        canvas.text(part(line, column.from, column.to), text, {canvas.theme().muted, side, 11});
    };
    put(kueueColumn, tr("Kueue"), Qt::AlignLeft);
    put(jobsColumn, tr("Jobs per framework"), Qt::AlignLeft);
    put(gpusColumn, tr("Free GPUs"), Qt::AlignRight);
    put(findingsColumn, tr("Findings"), Qt::AlignRight);
}

/// The clusters' rows fill `rows`.
BarPlot jobBarsOf(const Fleet &fleet, const QRectF &rows, const Theme &theme)
{
    constexpr double totalWidth = 44;
    BarPlot plot{.rect = part(rows, jobsColumn.from, jobsColumn.to).adjusted(0, 0, -totalWidth, 0),
                 .rows = fleet.clusters.size()};
    for (const Member &member : fleet.clusters)
        plot.end = std::max(plot.end, double(member.counts.jobs.total()));
    BarPlot::Layer &layer = plot.layers.emplace_back(BarPlot::Layer{.thickness = 0.52});
    for (const QString &name : frameworksOf(fleet)) {
        PlotSeries &jobs = layer.stack.emplace_back(PlotSeries{theme.frameworkColour(name)});
        for (const Member &member : fleet.clusters)
            jobs.values.push_back(member.hasAnswered() ? double(member.counts.byFramework.value(name).total())
                                                       : qQNaN());
    }
    return plot;
}

void drawCluster(Canvas &canvas, const QRectF &row, const Member &member, const BarPlot &jobBars)
{
    const Theme &theme = canvas.theme();
    const ClusterSummary &summary = member.summary();
    const auto cell = [&](Column column) { return part(row, column.from, column.to); };
    canvas.text(cell(kueueColumn), summary.describeKueue(), {theme.muted, Qt::AlignLeft, 12});
    const QString total = formatCount(member.counts.jobs.total());
    canvas.text({jobBars.xOf(double(member.counts.jobs.total())) + 6, row.top(), 52, row.height()},
                summary.jobs.coverage == Coverage::None   ? unknownMark()
                : summary.jobs.coverage == Coverage::Some ? total + u'+'
                                                          : total,
                {theme.text, Qt::AlignLeft, 12});
    canvas.text(cell(gpusColumn),
                summary.gpus
                    ? tr("%1 of %2").arg(formatDecimal(summary.freeGpus), formatDecimal(summary.gpus))
                    : unknownMark(),
                {theme.text, Qt::AlignRight, 12});
    canvas.text(cell(findingsColumn), formatCount(summary.findings), {theme.text, Qt::AlignRight, 12});
}

QString explain(const Member &member)
{
    const ClusterSummary &summary = member.summary();
    QStringList lines{plainLine(summary.context.name), member.counts.describeFrameworks(),
                      plainLine(member.note()),
                      member.hasAnswered() ? tr("Read at %1").arg(formatTime(summary.at)) : QString()};
    lines.removeAll(QString());
    return lines.join(u'\n');
}

std::vector<Canvas::LegendEntry> legendOfFrameworks(Canvas &canvas, const Fleet &fleet)
{
    std::vector<Canvas::LegendEntry> legend;
    for (const QString &name : frameworksOf(fleet))
        legend.push_back(canvas.swatch(name, canvas.theme().frameworkColour(name)));
    return legend;
}

} // namespace

FleetFigure::FleetFigure(FleetPtr fleet) : Figure(fleet ? fleet->scope() : Scope()), m_fleet(std::move(fleet))
{
}

QString FleetFigure::subtitle() const
{
    return m_fleet ? m_fleet->describeTotals() : QString();
}

QSizeF FleetFigure::leastArea() const
{
    const double rows = lowestFleetRow * double(m_fleet ? m_fleet->clusters.size() : 0);
    return {0, headerHeight + legendHeight + rows};
}

double FleetFigure::wantedHeight() const
{
    return headerHeight + legendHeight + fleetRowHeight * double(m_fleet ? m_fleet->clusters.size() : 0);
}

void FleetFigure::draw(Canvas &canvas, QRectF area) const
{
    if (!m_fleet || m_fleet->clusters.empty()) {
        canvas.notice(area, m_fleet ? tr("No contexts") : tr("Loading…"), {});
        return;
    }
    const Fleet &fleet = *m_fleet;
    canvas.legend(area, legendOfFrameworks(canvas, fleet));
    const QRectF header(area.topLeft(), QSizeF(area.width(), headerHeight));
    drawClusterHeader(canvas, header);
    const size_t count = fleet.clusters.size();
    QRectF row(header.bottomLeft(),
               QSizeF(area.width(), canvas.rowHeight(area.height() - headerHeight, count, 40)));
    const BarPlot jobBars =
        jobBarsOf(fleet, {row.topLeft(), QSizeF(row.width(), row.height() * double(count))}, canvas.theme());
    drawBarPlot(canvas, jobBars);
    for (const Member &member : fleet.clusters) {
        canvas.box({row.topLeft(), QSizeF(row.width(), 1)}, canvas.theme().track, 0);
        drawName(canvas, part(row, 0, nameColumn.to), member);
        if (!member.hasAnswered())
            drawTrouble(canvas, part(row, nameColumn.to, 1), member);
        else
            drawCluster(canvas, row, member, jobBars);
        canvas.addHitArea(
            {row, [&member] { return explain(member); },
             Drilldown{.page = Drilldown::Page::Overview, .context = member.summary().context.name}});
        row.translate(0, row.height());
    }
}

Sheet FleetFigure::sheet() const
{
    return Sheet::of(fleetTable(m_fleet));
}

} // namespace batchscope
