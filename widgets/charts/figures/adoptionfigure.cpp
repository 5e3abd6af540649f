#include "widgets/charts/figures/adoptionfigure.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "models/support/text.h"
#include "widgets/charts/figures/adoptionmatrix.h"
#include "widgets/charts/plot/barplot.h"
#include "widgets/charts/plot/trendplot.h"

#include <QPainter>

#include <numeric>
#include <ranges>

namespace batchscope {

namespace {

constexpr double lowestAdoptionRow = 22;
constexpr double noteHeight = 16;
constexpr qsizetype mostNotes = 6;
constexpr double gapBeforeMatrix = 14;

using DrawnRows = std::vector<const AdoptionRow *>;

DrawnRows rowsToDraw(const Adoption &adoption)
{
    DrawnRows rows{&adoption.total};
    for (const AdoptionRow &row : adoption.rows) {
        if (adoption.isInPlay(row))
            rows.push_back(&row);
    }
    return rows;
}

bool hasMatrix(const Adoption &adoption)
{
    return adoption.clusters.size() > 1;
}

/// The columns of totals, from left to right.
class TotalsColumns
{
public:
    enum Column { Name, Enabled, Jobs, Share, Bar, Before, Change, Trend, Count };

    /// The bar and the trend take any width beyond the least.
    TotalsColumns(const Adoption &adoption, double left, double width)
        : m_left(left), m_widths(leastWidths(adoption))
    {
        const double spare = width - leastWidth(adoption);
        m_widths[Bar] += adoption.period ? spare * 0.4 : spare;
        m_widths[Trend] += adoption.period ? spare * 0.6 : 0;
    }

    static double leastWidth(const Adoption &adoption)
    {
        const std::array<double, Count> widths = leastWidths(adoption);
        return std::accumulate(widths.begin(), widths.end(), 0.0);
    }

    QRectF cell(Column column, const QRectF &row) const
    {
        return {std::accumulate(m_widths.begin(), m_widths.begin() + column, m_left), row.top(),
                m_widths.at(column), row.height()};
    }

private:
    static std::array<double, Count> leastWidths(const Adoption &adoption)
    {
        double name = 0;
        for (const AdoptionRow *row : rowsToDraw(adoption))
            name = std::max(
                name,
                QFontMetricsF(figureFont(figureTextPixels, QFont::DemiBold)).horizontalAdvance(row->label));
        const double ofPeriod = adoption.period ? 1 : 0;
        return {std::min(name, 200.0) + 6, 66, 50, 62, 70, 46 * ofPeriod, 76 * ofPeriod, 130 * ofPeriod};
    }

    double m_left;
    std::array<double, Count> m_widths;
};

struct NoteList {
    QString heading;
    QStringList lines;
};

std::vector<NoteList> notesOf(const Adoption &adoption)
{
    QStringList missing;
    for (const ClusterAdoption &cluster : adoption.clusters) {
        if (!cluster.problem.isEmpty())
            missing.append(hasMatrix(adoption)
                               ? tr("%1: %2").arg(cluster.context.shortName(), cluster.problem)
                               : cluster.problem);
    }
    std::vector<NoteList> lists{{tr("Changes of configuration"), adoption.describeChanges()},
                                {tr("Unlike the rest of its group"), adoption.describeDifferences()},
                                {adoption.period ? tr("Not recorded") : tr("Not read"), missing}};
    std::erase_if(lists, [](const NoteList &list) { return list.lines.isEmpty(); });
    return lists;
}

double heightOf(const std::vector<NoteList> &lists)
{
    qsizetype lines = 0;
    for (const NoteList &list : lists)
        lines = std::max(lines, std::min(list.lines.size(), mostNotes));
    return lists.empty() ? 0 : noteHeight * double(lines + 1) + 10;
}

/// Draws the lists side by side along the bottom of `area`, and takes that room from `area`.
void drawNotes(Canvas &canvas, QRectF &area, const std::vector<NoteList> &lists)
{
    const double height = heightOf(lists);
    area.setBottom(area.bottom() - height);
    QRectF column(area.left(), area.bottom() + 10, area.width() / double(std::max(lists.size(), size_t(1))),
                  height - 10);
    for (const auto &[heading, lines] : lists) {
        QRectF line(column.topLeft(), QSizeF(column.width() - 12, noteHeight));
        canvas.text(line, heading, {canvas.theme().text, Qt::AlignLeft, 11, QFont::DemiBold});
        const QStringList shown = lines.size() <= mostNotes
                                      ? lines
                                      : lines.first(mostNotes - 1)
                                            << tr("%1 more not listed").arg(lines.size() - mostNotes + 1);
        for (const QString &text : shown) {
            line.translate(0, noteHeight);
            canvas.text(line, text, {canvas.theme().muted, Qt::AlignLeft, 11});
        }
        canvas.addHitArea({column, [text = lines.join(u'\n')] { return withControlsEscaped(text); }});
        column.translate(column.width(), 0);
    }
}

enum class ChangeMark { On, Off, Version };

void drawChangeMark(Canvas &canvas, QPointF centre, ChangeMark mark)
{
    const Theme &theme = canvas.theme();
    const double tip = mark == ChangeMark::Off ? 4 : -4;
    const QPolygonF shape = mark == ChangeMark::Version
                                ? QPolygonF{{0, -4}, {4, 0}, {0, 4}, {-4, 0}}
                                : QPolygonF{{0, tip}, {4, -tip * 0.7}, {-4, -tip * 0.7}};
    canvas.painter().setPen(QPen(theme.card, 0.8));
    canvas.painter().setBrush(mark == ChangeMark::Off  ? theme.fault
                              : mark == ChangeMark::On ? theme.accent
                                                       : theme.text);
    canvas.painter().drawPolygon(shape.translated(centre));
}

std::vector<Canvas::LegendEntry> legendOfChanges(Canvas &canvas, const Adoption &adoption)
{
    std::vector<Canvas::LegendEntry> legend;
    const auto add = [&](bool isThere, const QString &label, ChangeMark mark) {
        if (isThere)
            legend.push_back({label, [&canvas, mark](const QRectF &rect) {
                                  drawChangeMark(canvas, rect.center(), mark);
                              }});
    };
    add(std::ranges::count(adoption.changes, true, &IntegrationChange::enabled) > 0, tr("Turned on"),
        ChangeMark::On);
    add(std::ranges::count(adoption.changes, false, &IntegrationChange::enabled) > 0, tr("Turned off"),
        ChangeMark::Off);
    add(!adoption.upgrades.empty(), tr("New version"), ChangeMark::Version);
    return legend;
}

void drawTrends(Canvas &canvas, const QRectF &rect, const Adoption &adoption, const DrawnRows &rows)
{
    const Theme &theme = canvas.theme();
    TrendPlot plot{rect};
    for (const AdoptionRow *row : rows) {
        PlotSeries &line =
            plot.rows.emplace_back(PlotSeries{theme.good, std::vector(adoption.total.trend.size(), qQNaN())});
        std::ranges::transform(row->trend, line.values.begin(),
                               [](const JobTally &jobs) { return jobs.share().value_or(qQNaN()); });
    }
    for (size_t i = 0; i < rows.size(); ++i) {
        const QRectF band = plot.band(i);
        canvas.box(band, mix(theme.card, theme.track, 0.45), 0);
        canvas.box(band.adjusted(band.width() / 2, 0, 0, 0), theme.track, 0);
    }
    drawTrendPlot(canvas, plot);

    const TimeAxis axis{rect.adjusted(rect.width() / 2, 0, 0, 0), adoption.period->range};
    for (const VersionChange &upgrade : adoption.upgrades)
        drawChangeMark(canvas, {axis.xOf(upgrade.at), plot.band(0).bottom()}, ChangeMark::Version);
    for (const IntegrationChange &change : adoption.changes) {
        const auto row = size_t(std::ranges::find(rows, change.name, &AdoptionRow::name) - rows.begin());
        if (row < rows.size())
            drawChangeMark(canvas, {axis.xOf(change.at), plot.band(row).bottom()},
                           change.enabled ? ChangeMark::On : ChangeMark::Off);
    }
}

void drawShareBars(Canvas &canvas, const QRectF &rect, const DrawnRows &rows)
{
    PlotSeries managed{canvas.theme().good};
    PlotSeries unmanaged{mix(canvas.theme().card, canvas.theme().muted, 0.25)};
    for (const AdoptionRow *row : rows) {
        managed.values.push_back(row->jobs.value_or(JobTally()).share().value_or(qQNaN()));
        unmanaged.values.push_back(100 - managed.values.back());
    }
    drawBarPlot(canvas,
                {.rect = rect, .rows = rows.size(), .end = 100, .layers = {{0.45, {managed, unmanaged}}}});
}

QString describeEnabled(const Adoption &adoption, const AdoptionRow &row)
{
    const qint64 known = std::ssize(adoption.clusters) - row.unknownIn;
    if (known == 0)
        return unknownMark();
    return hasMatrix(adoption) ? tr("%1 of %2").arg(row.enabledIn).arg(known)
                               : formatYesNo(row.enabledIn > 0);
}

QString explainRow(const Adoption &adoption, const AdoptionRow &row)
{
    const auto describe = [](const std::optional<JobTally> &jobs, const QString &otherwise) {
        return jobs && jobs->isTold()
                   ? tr("%1 managed by Kueue, %2 not")
                         .arg(countOf(jobs->managed, "job", "jobs"), formatCount(jobs->unmanaged))
                   : otherwise;
    };
    QStringList lines{row.name.isEmpty() ? row.label : plainLine(row.name),
                      describe(row.jobs, tr("Its use is unknown"))};
    if (adoption.period)
        lines.append(tr("The period before: %1")
                         .arg(describe(row.before, tr("too little of it was recorded to compare"))));
    if (row.unknownIn > 0)
        lines.append(tr("It is not known whether it is enabled in %1")
                         .arg(countOf(row.unknownIn, "cluster", "clusters")));
    return lines.join(u'\n');
}

void drawTotalsHeader(Canvas &canvas, const QRectF &line, const TotalsColumns &columns,
                      const Adoption &adoption)
{
    const auto put = [&](const QRectF &cell, const QString &text, Qt::Alignment side) {
        canvas.text(cell, text, {canvas.theme().muted, side, 11});
    };
    put(columns.cell(TotalsColumns::Enabled, line), hasMatrix(adoption) ? tr("Enabled in") : tr("Enabled"),
        Qt::AlignRight);
    put(columns.cell(TotalsColumns::Jobs, line), tr("Jobs"), Qt::AlignRight);
    put(columns.cell(TotalsColumns::Share, line), tr("Managed"), Qt::AlignRight);
    if (!adoption.period)
        return;
    put(columns.cell(TotalsColumns::Before, line), tr("Before"), Qt::AlignRight);
    put(columns.cell(TotalsColumns::Change, line), tr("Change"), Qt::AlignRight);
    const QRectF trend = columns.cell(TotalsColumns::Trend, line).adjusted(gapBeforeMatrix, 0, 0, 0);
    put(trend.adjusted(0, 0, -trend.width() / 2, 0), tr("Before"), Qt::AlignHCenter);
    put(trend.adjusted(trend.width() / 2, 0, 0, 0), tr("This period"), Qt::AlignHCenter);
}

void drawTotals(Canvas &canvas, const QRectF &line, const TotalsColumns &columns, const Adoption &adoption,
                const AdoptionRow &row)
{
    const Theme &theme = canvas.theme();
    const QFont::Weight weight = row.name.isEmpty() ? QFont::DemiBold : QFont::Normal;
    const auto put = [&](TotalsColumns::Column column, const QString &text, const QColor &colour) {
        canvas.text(columns.cell(column, line), text, {colour, Qt::AlignRight, 12, weight});
    };
    canvas.text(columns.cell(TotalsColumns::Name, line), row.label,
                {theme.text, Qt::AlignLeft, figureTextPixels, weight});
    put(TotalsColumns::Enabled, describeEnabled(adoption, row), theme.text);
    put(TotalsColumns::Jobs, row.jobs ? formatRoughCount(row.jobs->total()) : unknownMark(), theme.text);
    put(TotalsColumns::Share, formatManagedShare(row.jobs.value_or(JobTally()).share()), theme.text);
    if (adoption.period) {
        put(TotalsColumns::Before, formatManagedShare(row.before.value_or(JobTally()).share()), theme.muted);
        put(TotalsColumns::Change, formatPoints(row.change),
            row.change >= 0.5                   ? theme.good
            : row.change && *row.change <= -0.5 ? theme.fault
                                                : theme.muted);
    }
    canvas.addHitArea({line, [&adoption, &row] { return explainRow(adoption, row); },
                       hasMatrix(adoption)
                           ? std::nullopt
                           : std::optional(Drilldown{.framework = row.name.isEmpty() ? QString() : row.label,
                                                     .context = adoption.clusters.front().context.name})});
}

/// What was recorded, and what the figure leaves out.
QString describeBasis(const Adoption &adoption, size_t rowsDrawn)
{
    QStringList parts{adoption.describeCoverage()};
    if (adoption.comparedIn > 0 && adoption.comparedIn < adoption.clustersWithFigures())
        parts.append(tr("the change counts only the %1 recorded in both periods")
                         .arg(countOf(adoption.comparedIn, "cluster", "clusters")));
    if (const size_t idle = adoption.rows.size() + 1 - rowsDrawn; idle > 0)
        parts.append(
            tr("%1 not shown").arg(countOf(qint64(idle), "unused integration", "unused integrations")));
    parts.removeAll(QString());
    return capitalised(parts.join(u" · "_s));
}

constexpr double basisHeight = 20;
constexpr double totalsHeaderHeight = 20;

} // namespace

AdoptionFigure::AdoptionFigure(AdoptionPtr adoption, Of of)
    : Figure(adoption ? adoption->scope() : Scope()), m_adoption(std::move(adoption)), m_of(of)
{
}

AdoptionFigure AdoptionFigure::ofPresent(const FleetPtr &fleet)
{
    return {fleet ? std::make_shared<const Adoption>(Adoption::of(*fleet)) : nullptr, Of::Present};
}

QString AdoptionFigure::title() const
{
    return m_of == Of::Period ? tr("Adoption of Kueue's integrations") : tr("Kueue integrations by cluster");
}

QString AdoptionFigure::subtitle() const
{
    return m_adoption && m_adoption->problem.isEmpty() ? m_adoption->describeTotal() : QString();
}

std::optional<TimeRange> AdoptionFigure::period() const
{
    return m_adoption && m_adoption->period ? std::optional(m_adoption->period->range) : std::nullopt;
}

QSizeF AdoptionFigure::leastArea() const
{
    if (!m_adoption || !m_adoption->problem.isEmpty())
        return {400, 130};
    const Adoption &adoption = *m_adoption;
    const double matrix = hasMatrix(adoption) ? AdoptionMatrix::wantedWidth(adoption) : 0;
    const double header =
        hasMatrix(adoption) ? AdoptionMatrix(adoption, matrix).headerHeight() : totalsHeaderHeight;
    return {TotalsColumns::leastWidth(adoption) + gapBeforeMatrix + matrix,
            basisHeight + header + lowestAdoptionRow * double(rowsToDraw(adoption).size()) +
                heightOf(notesOf(adoption)) + legendLineHeight};
}

void AdoptionFigure::draw(Canvas &canvas, QRectF area) const
{
    if (!m_adoption || !m_adoption->problem.isEmpty()) {
        canvas.notice(area, m_adoption ? tr("No figures") : tr("Loading…"),
                      m_adoption ? m_adoption->problem : QString());
        return;
    }
    const Adoption &adoption = *m_adoption;
    const DrawnRows rows = rowsToDraw(adoption);
    // The totals and the clusters share what is left over.
    const double spare = area.width() - leastArea().width();
    const double matrixWidth =
        hasMatrix(adoption) ? AdoptionMatrix::wantedWidth(adoption) + (spare > 0 ? spare / 2 : spare) : 0;
    const double totalsWidth = area.width() - (hasMatrix(adoption) ? matrixWidth + gapBeforeMatrix : 0);
    const AdoptionMatrix matrix(adoption, matrixWidth);
    const TotalsColumns columns(adoption, area.left(), totalsWidth);

    area.setBottom(area.bottom() - basisHeight);
    canvas.text({area.bottomLeft(), QSizeF(area.width(), basisHeight)}, describeBasis(adoption, rows.size()),
                {canvas.theme().muted, Qt::AlignLeft, 11});
    drawNotes(canvas, area, notesOf(adoption));
    std::vector<Canvas::LegendEntry> legend =
        hasMatrix(adoption) ? matrix.legend(canvas, rows) : std::vector<Canvas::LegendEntry>();
    std::ranges::move(legendOfChanges(canvas, adoption), std::back_inserter(legend));
    if (!legend.empty())
        canvas.legend(area, legend);

    const QRectF header(area.topLeft(), QSizeF(area.width(), hasMatrix(adoption) ? matrix.headerHeight()
                                                                                 : totalsHeaderHeight));
    drawTotalsHeader(canvas, header.adjusted(0, header.height() - totalsHeaderHeight, 0, 0), columns,
                     adoption);
    if (hasMatrix(adoption))
        matrix.drawHeader(canvas, header.adjusted(totalsWidth + gapBeforeMatrix, 0, 0, 0));

    QRectF line(header.bottomLeft(),
                QSizeF(area.width(), canvas.rowHeight(area.height() - header.height(), rows.size(), 40)));
    const QRectF body(line.topLeft(), QSizeF(line.width(), line.height() * double(rows.size())));
    for (const AdoptionRow *row : rows) {
        canvas.box({line.topLeft(), QSizeF(line.width(), 1)},
                   row == rows.front() || row == rows[1] ? canvas.theme().border : canvas.theme().track, 0);
        if (hasMatrix(adoption))
            matrix.drawRow(canvas, line.adjusted(totalsWidth + gapBeforeMatrix, 0, 0, 0), *row);
        drawTotals(canvas, line, columns, adoption, *row);
        line.translate(0, line.height());
    }
    drawShareBars(canvas, columns.cell(TotalsColumns::Bar, body).adjusted(8, 0, 0, 0), rows);
    if (adoption.period)
        drawTrends(canvas, columns.cell(TotalsColumns::Trend, body).adjusted(gapBeforeMatrix, 0, 0, 0),
                   adoption, rows);
}

Sheet AdoptionFigure::sheet() const
{
    const Adoption adoption = m_adoption ? *m_adoption : Adoption();
    if (m_of == Of::Period)
        return Sheet::of(adoptionTable(adoption));
    Sheet sheet{
        {{tr("Cluster"), tr("Integration"), tr("Enabled"), tr("Managed jobs"), tr("Unmanaged jobs")}}};
    std::vector<AdoptionRow> rows = adoption.rows;
    std::ranges::sort(rows, {}, &AdoptionRow::name);
    for (const ClusterAdoption &cluster : adoption.clusters) {
        for (const AdoptionRow &row : rows) {
            const IntegrationUse use = cluster.use(row.name);
            if (adoption.isInPlay(row))
                sheet.rows.push_back({cluster.context.shortName(), row.name,
                                      use.enabled ? SortKey(formatYesNo(use.enabled)) : SortKey(),
                                      use.jobs ? SortKey(double(use.jobs->managed)) : SortKey(),
                                      use.jobs ? SortKey(double(use.jobs->unmanaged)) : SortKey()});
        }
    }
    return sheet;
}

} // namespace batchscope
