#include "widgets/charts/figures/fleetfigures.h"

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
constexpr double headerHeight = 54;
constexpr double legendHeight = 46;
constexpr double matrixStart = 0.28; ///< As a share of the width. The names take the rest.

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

/// In place of the figures of a cluster that has none.
void drawTrouble(Canvas &canvas, const QRectF &cell, const Member &member, bool inFull)
{
    const ClusterSummary &summary = member.summary();
    const QString word = summary.state == State::Loading     ? tr("Loading…")
                         : summary.state == State::SignedOut ? tr("Signed out")
                                                             : tr("Not reached");
    canvas.text(cell, inFull && !summary.problem.isEmpty() ? tr("%1: %2").arg(word, summary.problem) : word,
                {summary.state == State::Loading || !inFull ? canvas.theme().muted : canvas.theme().fault,
                 Qt::AlignLeft, 12});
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

/// The bars of the first `shown` clusters, whose rows fill `rows`.
BarPlot jobBarsOf(const Fleet &fleet, size_t shown, const QRectF &rows, const Theme &theme)
{
    constexpr double totalWidth = 44;
    BarPlot plot{.rect = part(rows, jobsColumn.from, jobsColumn.to).adjusted(0, 0, -totalWidth, 0),
                 .rows = shown};
    for (const Member &member : fleet.clusters)
        plot.end = std::max(plot.end, double(member.counts.jobs.total()));
    BarPlot::Layer &layer = plot.layers.emplace_back(BarPlot::Layer{.thickness = 0.52});
    for (const QString &name : frameworksOf(fleet)) {
        PlotSeries &jobs = layer.stack.emplace_back(PlotSeries{theme.seriesColour(name, {})});
        for (const Member &member : fleet.clusters | std::views::take(shown))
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

enum class Mark { Used, Enabled, Outside, Off, Unknown };

void drawMark(Canvas &canvas, const QRectF &rect, Mark mark, const QString &count = {})
{
    const Theme &theme = canvas.theme();
    if (mark == Mark::Off || mark == Mark::Unknown) {
        canvas.text(rect, mark == Mark::Off ? u"·"_s : u"?"_s, {theme.muted, Qt::AlignHCenter, 12});
        return;
    }
    const QColor fill = mark == Mark::Used      ? theme.good
                        : mark == Mark::Enabled ? mix(theme.card, theme.good, 0.22)
                                                : mix(theme.card, theme.muted, 0.25);
    canvas.box(rect, fill, std::min(rect.height() / 4, 4.0));
    canvas.text(rect, count, {readableOn(fill), Qt::AlignHCenter, 11});
}

double cellWidthOf(const QRectF &area, const Fleet &fleet)
{
    // The last heading leans out to the right.
    return std::min((area.width() * (1 - matrixStart) - 24) /
                        double(std::max(fleet.integrations.size(), qsizetype(1))),
                    64.0);
}

void drawMatrixHeader(Canvas &canvas, const QRectF &header, const Fleet &fleet)
{
    const double width = cellWidthOf(header, fleet);
    for (double x = header.left() + header.width() * matrixStart + width / 2 - 6;
         const auto &[name, label] : fleet.integrations) {
        canvas.painter().save();
        canvas.painter().translate(std::exchange(x, x + width), header.bottom() - 7);
        canvas.painter().rotate(-38);
        canvas.text({0, -7, 76, 14}, label, {canvas.theme().muted, Qt::AlignLeft, 11});
        canvas.painter().restore();
    }
}

Mark markOf(std::optional<bool> enabled, const Fleet::Use &use)
{
    if (use.managed > 0)
        return Mark::Used;
    if (!enabled)
        return Mark::Unknown;
    if (*enabled)
        return Mark::Enabled;
    return use.unmanaged > 0 ? Mark::Outside : Mark::Off;
}

void drawMatrixRow(Canvas &canvas, const QRectF &row, const Member &member, const Fleet &fleet)
{
    if (fleet.integrations.empty())
        canvas.text(part(row, matrixStart, 1), tr("Kueue: %1").arg(member.summary().describeKueue()),
                    {canvas.theme().muted, Qt::AlignLeft, 12});
    QRectF cell(row.left() + row.width() * matrixStart, row.top(), cellWidthOf(row, fleet), row.height());
    for (const auto &[name, label] : fleet.integrations) {
        const ClusterSummary::Integration integration = member.integration(name);
        const Fleet::Use use = member.byIntegration.value(name);
        const Mark mark = markOf(integration.enabled, use);
        const qint64 count = mark == Mark::Used ? use.managed : mark == Mark::Outside ? use.unmanaged : 0;
        const QString shown = count >= 1000              ? tr("%1k").arg(count / 1000)
                              : count > 0                ? formatCount(count)
                              : integration.usesAreKnown ? QString()
                                                         : u"?"_s;
        drawMark(canvas, cell.adjusted(2, row.height() * 0.14, -2, -row.height() * 0.14), mark, shown);
        const QString explanation =
            tr("%1 in %2\nEnabled: %3\n%4")
                .arg(plainLine(name), member.summary().context.shortName(), formatYesNo(integration.enabled),
                     integration.usesAreKnown
                         ? tr("%1 managed by Kueue, %2 not")
                               .arg(countOf(use.managed, "job", "jobs"), formatCount(use.unmanaged))
                         : tr("Its use is unknown"));
        canvas.addHitArea(
            {cell, [explanation] { return QString(explanation); },
             Drilldown{.page = Drilldown::Page::Overview, .context = member.summary().context.name}});
        cell.translate(cell.width(), 0);
    }
}

std::vector<Canvas::LegendEntry> legendOfMatrix(Canvas &canvas)
{
    const auto entry = [&canvas](const QString &label, Mark mark) {
        return Canvas::LegendEntry{label,
                                   [&canvas, mark](const QRectF &rect) { drawMark(canvas, rect, mark); }};
    };
    return {entry(tr("In use"), Mark::Used), entry(tr("Enabled, unused"), Mark::Enabled),
            entry(tr("Off, with jobs"), Mark::Outside), entry(tr("Off"), Mark::Off)};
}

std::vector<Canvas::LegendEntry> legendOfFrameworks(Canvas &canvas, const Fleet &fleet)
{
    std::vector<Canvas::LegendEntry> legend;
    for (const QString &name : frameworksOf(fleet))
        legend.push_back(canvas.swatch(name, canvas.theme().seriesColour(name, {})));
    return legend;
}

} // namespace

FleetFigure::FleetFigure(FleetPtr fleet, Part part)
    : Figure(fleet ? fleet->scope() : Scope()), m_fleet(std::move(fleet)), m_part(part)
{
}

QString FleetFigure::subtitle() const
{
    if (!m_fleet)
        return {};
    return m_part == Part::Clusters ? m_fleet->describeTotals()
                                    : tr("Enabled, and jobs managed · %1").arg(m_fleet->describeCoverage());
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
    const bool isMatrix = m_part == Part::Integrations;
    const double rowsHeight = area.height() - headerHeight - legendHeight;
    const size_t shown = std::min(fleet.clusters.size(), size_t(std::max(rowsHeight / 13, 1.0)));

    std::vector<Canvas::LegendEntry> legend =
        isMatrix ? legendOfMatrix(canvas) : legendOfFrameworks(canvas, fleet);
    if (shown < fleet.clusters.size())
        legend.push_back(
            canvas.swatch(tr("%1 more not shown").arg(fleet.clusters.size() - shown), Qt::transparent));
    canvas.legend(area, legend);

    const QRectF header(area.topLeft(), QSizeF(area.width(), headerHeight));
    if (isMatrix)
        drawMatrixHeader(canvas, header, fleet);
    else
        drawClusterHeader(canvas, header.adjusted(0, headerHeight - 20, 0, 0));

    QRectF row(header.bottomLeft(), QSizeF(area.width(), std::min(rowsHeight / double(shown), 40.0)));
    const BarPlot jobBars = jobBarsOf(
        fleet, shown, {row.topLeft(), QSizeF(row.width(), row.height() * double(shown))}, canvas.theme());
    if (!isMatrix)
        drawBarPlot(canvas, jobBars);
    for (const Member &member : fleet.clusters | std::views::take(shown)) {
        const double nameEnd = isMatrix ? matrixStart : nameColumn.to;
        canvas.box({row.topLeft(), QSizeF(row.width(), 1)}, canvas.theme().track, 0);
        drawName(canvas, part(row, 0, nameEnd), member);
        if (!member.hasAnswered())
            drawTrouble(canvas, part(row, nameEnd, 1), member, !isMatrix);
        else if (isMatrix)
            drawMatrixRow(canvas, row, member, fleet);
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
    if (m_part == Part::Clusters || !m_fleet)
        return Sheet::of(fleetTable(m_fleet));
    Sheet sheet{
        {{tr("Cluster"), tr("Integration"), tr("Enabled"), tr("Managed jobs"), tr("Unmanaged jobs")}}};
    for (const Member &member : m_fleet->clusters) {
        for (const auto &[name, label] : m_fleet->integrations) {
            const ClusterSummary::Integration integration = member.integration(name);
            const Fleet::Use use = member.byIntegration.value(name);
            sheet.rows.push_back({member.summary().context.shortName(), name,
                                  integration.enabled ? SortKey(formatYesNo(integration.enabled)) : SortKey(),
                                  integration.usesAreKnown ? SortKey(double(use.managed)) : SortKey(),
                                  integration.usesAreKnown ? SortKey(double(use.unmanaged)) : SortKey()});
        }
    }
    return sheet;
}

} // namespace batchscope
