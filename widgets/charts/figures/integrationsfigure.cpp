#include "widgets/charts/figures/integrationsfigure.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/charts/plot/barplot.h"

#include <QPainter>

#include <ranges>

namespace batchscope {
namespace {

constexpr double matrixHeaderHeight = 20;
constexpr double shortestMatrixRow = 17;
constexpr double tallestMatrixRow = 40;

qint64 jobsOf(const IntegrationRow &row)
{
    return row.managedJobs.value_or(0) + row.unmanagedJobs.value_or(0);
}

/// Sorts the integrations with the most jobs first. It leaves out a disabled integration that is not
/// installed, or that has no jobs and is of a kind that every cluster has.
std::vector<IntegrationRow> rowsWorthShowing(std::vector<IntegrationRow> rows)
{
    std::erase_if(rows, [](const IntegrationRow &row) {
        const bool everyClusterHasIt = row.framework && row.framework->onlyWhenManaged && jobsOf(row) == 0;
        return row.enabled != true && (row.installed != true || everyClusterHasIt);
    });
    std::ranges::stable_sort(rows, std::greater(), [](const IntegrationRow &row) {
        return std::tuple(jobsOf(row), row.enabled == true, row.installed == true);
    });
    return rows;
}

QColor unmanagedColour(const Theme &theme)
{
    return mix(theme.card, theme.muted, 0.5);
}

void drawAnswer(Canvas &canvas, const QRectF &cell, std::optional<bool> answer)
{
    const Theme &theme = canvas.theme();
    if (answer != true) {
        canvas.text(cell, answer ? tr("no") : u"?"_s, {theme.muted, Qt::AlignHCenter, 12});
        return;
    }
    const QPointF centre = cell.center();
    canvas.painter().setPen(QPen(theme.good, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    canvas.painter().drawPolyline(
        QPolygonF{centre + QPointF(-4.5, 0.5), centre + QPointF(-1.5, 3.5), centre + QPointF(4.5, -3.5)});
}

/// The last column of the first `shown` rows: a bar of each integration's jobs, and how many are managed.
void drawUses(Canvas &canvas, const QRectF &column, const std::vector<IntegrationRow> &rows, size_t shown)
{
    const Theme &theme = canvas.theme();
    const TextStyle muted{theme.muted, Qt::AlignLeft, 12};
    const auto fraction = [](qint64 part, qint64 whole) {
        return tr("%1 of %2").arg(formatCount(part), formatCount(whole));
    };
    qint64 most = 1;
    for (const IntegrationRow &row : rows | std::views::take(shown))
        most = std::max(most, jobsOf(row));
    BarPlot plot{.rect = column, .rows = shown, .end = double(most)};
    plot.rect.setWidth(std::max(column.width() - canvas.widthOf(fraction(most, most), muted) - 8, 8.0));

    // A few jobs beside thousands still get a bar of two pixels.
    const double shortest = 2 * plot.end / plot.rect.width();
    PlotSeries managed{theme.good, std::vector<double>(shown)};
    PlotSeries unmanaged{unmanagedColour(theme), std::vector<double>(shown)};
    for (size_t i = 0; i < shown; ++i) {
        const IntegrationRow &row = rows[i];
        QRectF cell(column.left(), plot.row(i).top(), column.width(), plot.row(i).height());
        if (!row.managedJobs || jobsOf(row) == 0) {
            canvas.text(cell, row.managedJobs ? tr("no jobs") : tr("unknown"), muted);
            continue;
        }
        const double length = std::max(double(jobsOf(row)), shortest);
        managed.values[i] = length * double(*row.managedJobs) / double(jobsOf(row));
        unmanaged.values[i] = length - managed.values[i];
        cell.setLeft(plot.xOf(length) + 7);
        canvas.text(cell, fraction(*row.managedJobs, jobsOf(row)), muted);
    }
    plot.layers = {{plot.row(0).height() > tallestMatrixRow ? 0.45 : std::min(0.6, 18 / plot.row(0).height()),
                    {managed, unmanaged}}};
    drawBarPlot(canvas, plot);
}

QString explain(const IntegrationRow &row)
{
    return tr("%1\nEnabled in Kueue: %2\nInstalled: %3\nJobs with a Workload: %4\nJobs without: %5")
        .arg(plainLine(row.name), formatYesNo(row.enabled), formatYesNo(row.installed),
             formatCount(row.managedJobs), formatCount(row.unmanagedJobs));
}

} // namespace

QString IntegrationsFigure::subtitle() const
{
    const Source &configuration = m_jobs.from.integrationsSource();
    std::vector<const Source *> drawnFrom = m_jobs.sources();
    drawnFrom.push_back(&configuration);

    QString text = tr("Enabled, installed and in use");
    if (configuration.state == SourceState::Absent)
        text = tr("Kueue is not installed, so none is enabled");
    else if (configuration.hasFailed() && configuration.coverage == Coverage::None)
        text = tr("Kueue's configuration is %1; see Sources").arg(labelOf(configuration.state).toLower());
    return qualified(text, m_integrations.coverage, drawnFrom);
}

double IntegrationsFigure::heightForAllRows() const
{
    return legendLineHeight + matrixHeaderHeight +
           shortestMatrixRow * double(rowsWorthShowing(m_integrations.rows.all()).size());
}

bool IntegrationsFigure::drawsLike(const Figure &other) const
{
    const auto *same = dynamic_cast<const IntegrationsFigure *>(&other);
    return same && m_integrations == same->m_integrations &&
           m_jobs.from.equalsApartFromTime(same->m_jobs.from);
}

void IntegrationsFigure::draw(Canvas &canvas, QRectF area) const
{
    const Theme &theme = canvas.theme();
    if (m_integrations.coverage == Coverage::None) {
        canvas.sourceNotice(area, tr("Discovery"), m_jobs.from.source(sources::discovery));
        return;
    }
    const std::vector<IntegrationRow> rows = rowsWorthShowing(m_integrations.rows.all());
    std::vector legend{canvas.swatch(tr("Managed by Kueue"), theme.good),
                       canvas.swatch(tr("Not managed"), unmanagedColour(theme))};
    if (rows.size() < m_integrations.rows.size() && canvas.fillsFrame())
        legend.push_back(canvas.swatch(
            tr("%1 unused not shown").arg(m_integrations.rows.size() - rows.size()), Qt::transparent));
    canvas.legend(area, legend);
    const auto room = size_t(std::max(2.0, (area.height() - matrixHeaderHeight) / shortestMatrixRow));
    const size_t shown = rows.size() <= room ? rows.size() : room - 1;
    const double height =
        canvas.rowHeight(area.height() - matrixHeaderHeight, std::min(rows.size(), room), tallestMatrixRow);

    double nameWidth = 70;
    for (const IntegrationRow &row : rows | std::views::take(shown))
        nameWidth = std::max(nameWidth, canvas.widthOf(row.label()) + 6);
    nameWidth = std::min(nameWidth, area.width() / 3);
    const double answerWidth = std::clamp(area.width() / 8, 58.0, 100.0);
    const std::array edges{0.0, nameWidth, nameWidth + answerWidth, nameWidth + 2 * answerWidth + 6,
                           area.width()};
    QRectF line(area.topLeft(), QSizeF(area.width(), matrixHeaderHeight));
    const auto cell = [&](size_t column) {
        return QRectF(line.left() + edges.at(column), line.top(), edges.at(column + 1) - edges.at(column),
                      line.height());
    };

    canvas.text(cell(1), tr("Enabled"), {theme.muted, Qt::AlignHCenter, 11});
    canvas.text(cell(2), tr("Installed"), {theme.muted, Qt::AlignHCenter, 11});
    canvas.text(cell(3), tr("Jobs managed"), {theme.muted, Qt::AlignLeft, 11});
    if (shown > 0)
        drawUses(canvas, {cell(3).bottomLeft(), QSizeF(cell(3).width(), height * double(shown))}, rows,
                 shown);
    for (const IntegrationRow &row : rows | std::views::take(shown)) {
        line = {line.bottomLeft(), QSizeF(area.width(), height)};
        canvas.painter().setPen(QPen(theme.track, 1));
        canvas.painter().drawLine(QLineF(line.topLeft(), line.topRight()));
        canvas.text(cell(0), row.label(), {theme.text, Qt::AlignLeft, height < 19 ? 12 : figureTextPixels});
        drawAnswer(canvas, cell(1), row.enabled);
        drawAnswer(canvas, cell(2), row.installed);
        canvas.addHitArea(
            {line, [row] { return explain(row); },
             jobsOf(row) > 0 ? std::optional(Drilldown{.framework = row.label()}) : std::nullopt});
    }
    if (shown < rows.size()) {
        QStringList names;
        QStringList details;
        for (const IntegrationRow &row : rows | std::views::drop(shown)) {
            names.append(row.label());
            details.append(tr("%1: enabled %2, installed %3")
                               .arg(row.label(), formatYesNo(row.enabled), formatYesNo(row.installed)));
        }
        line.translate(0, height);
        canvas.text(line, tr("%1 more: %2").arg(QString::number(names.size()), names.join(u", ")),
                    {theme.muted, Qt::AlignLeft, 12});
        canvas.addHitArea({line, [details] { return details.join(u'\n'); }});
    }
}

Sheet IntegrationsFigure::sheet() const
{
    return Sheet::of(integrationsTable(m_jobs.from, m_integrations.rows));
}

} // namespace batchscope
