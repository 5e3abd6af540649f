#include "widgets/charts/plot/chartscene.h"

#include <QBarSet>
#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QGraphicsTextItem>
#include <QHorizontalStackedBarSeries>
#include <QLineSeries>
#include <QPaintEngine>
#include <QPainter>
#include <QScatterSeries>
#include <QStackedBarSeries>
#include <QValueAxis>

#include <cmath>

namespace batchscope {
namespace {

/// Qt Charts reads a label as HTML, and drops a label that equals an earlier one. So the text is escaped, and
/// a comment with its index makes it unique.
QString labelHtml(const QString &text, size_t index)
{
    return u"<span style='white-space: pre'>%1</span><!--%2-->"_s.arg(text.toHtmlEscaped(),
                                                                      QString::number(index));
}

/// The stretches of known values.
std::vector<QList<QPointF>> knownRunsOf(const std::vector<double> &values, double start, double step)
{
    std::vector<QList<QPointF>> runs;
    for (size_t i = 0; i < values.size(); ++i) {
        if (!std::isfinite(values[i]))
            continue;
        if (i == 0 || !std::isfinite(values[i - 1]))
            runs.emplace_back();
        runs.back().append({start + step * double(i), values[i]});
    }
    return runs;
}

} // namespace

struct ChartScene::Parts {
    QGraphicsScene scene;
    // The scene owns the chart, and the chart owns its axes and series.
    QChart *chart = new QChart;
    QValueAxis *horizontal = new QValueAxis;
    QValueAxis *vertical = new QValueAxis;

    QValueAxis &axis(Qt::Orientation orientation) const
    {
        return orientation == Qt::Horizontal ? *horizontal : *vertical;
    }

    void add(QAbstractSeries *series) const
    {
        chart->addSeries(series);
        series->attachAxis(horizontal);
        series->attachAxis(vertical);
    }
};

ChartScene::ChartScene(Canvas &canvas, const QRectF &plot, Span horizontal, Span vertical)
    : m_canvas(canvas), m_plot(plot), m_parts(std::make_unique<Parts>())
{
    QChart *chart = m_parts->chart;
    m_parts->scene.setItemIndexMethod(QGraphicsScene::NoIndex);
    m_parts->scene.addItem(chart);
    chart->legend()->hide();
    chart->setBackgroundVisible(false);

    // These axes give the scale and the grid. They take the far sides, so that labels come next to the plot.
    const auto addScale = [chart](QValueAxis *axis, Span span, Qt::Alignment side) {
        axis->setRange(span.from, span.to);
        axis->setTickCount(2);
        axis->setLabelsVisible(false);
        axis->setTruncateLabels(false);
        axis->setLineVisible(false);
        chart->addAxis(axis, side);
        axis->hide();
    };
    addScale(m_parts->horizontal, horizontal, Qt::AlignTop);
    addScale(m_parts->vertical, vertical, Qt::AlignRight);
}

ChartScene::~ChartScene() = default;

void ChartScene::addGrid(Qt::Orientation axis)
{
    QValueAxis &scale = m_parts->axis(axis);
    scale.setTickType(QValueAxis::TicksDynamic);
    scale.setTickAnchor(0);
    scale.setTickInterval(1);
    scale.setGridLinePen(QPen(m_canvas.theme().border, 1));
    scale.show();
}

void ChartScene::addLabels(Qt::Orientation axis, const std::vector<Label> &labels, const LabelStyle &style)
{
    if (labels.empty())
        return;
    const QValueAxis &scale = m_parts->axis(axis);
    auto *named = new QCategoryAxis;
    named->setRange(scale.min(), scale.max());
    // A label stands at the end of its category, so the first category must start outside the plot.
    named->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    named->setStartValue(scale.min() - 1);
    // Qt Charts has no setting for the gap between labels and plot, which is too narrow beside a bar.
    const QString gap = axis == Qt::Vertical ? QString(QChar::Nbsp) : QString();
    for (size_t i = 0; i < labels.size(); ++i)
        named->append(labelHtml(labels[i].text + gap, i), labels[i].at);
    // Qt Charts would shorten a label in the middle of its HTML.
    named->setTruncateLabels(false);
    named->setLabelsFont(figureFont(style.pixels));
    named->setLabelsBrush(style.colour);
    named->setGridLineVisible(false);
    named->setLinePen(QPen(mix(m_canvas.theme().card, style.colour, 0.35), 1));
    named->setLineVisible(style.hasRuler);
    m_parts->chart->addAxis(named, axis == Qt::Horizontal ? Qt::AlignBottom : Qt::AlignLeft);
}

void ChartScene::addBars(Qt::Orientation direction, const std::vector<PlotSeries> &stack, double thickness)
{
    QList<QBarSet *> sets;
    for (const PlotSeries &segments : stack) {
        // A set skips a value that is not finite, which would move the later values to the wrong rows.
        QList<qreal> lengths;
        for (const double value : segments.values)
            lengths.append(std::isfinite(value) ? std::max(value, 0.0) : 0);
        if (std::ranges::none_of(std::as_const(lengths), [](double length) { return length > 0; }))
            continue;
        auto *set = new QBarSet({});
        set->append(lengths);
        set->setBrush(segments.colour);
        set->setPen(Qt::NoPen);
        sets.append(set);
    }
    if (sets.isEmpty())
        return;
    QAbstractBarSeries *series = nullptr;
    if (direction == Qt::Horizontal)
        series = new QHorizontalStackedBarSeries;
    else
        series = new QStackedBarSeries;
    series->setBarWidth(thickness);
    series->append(sets);
    m_parts->add(series);
}

void ChartScene::addLine(const PlotSeries &line, double start, double step)
{
    // A point that is not a number breaks a line, at far less cost than a series for each stretch. An SVG
    // file cannot hold such a point.
    const bool breaksAtNan = m_canvas.painter().paintEngine()->type() == QPaintEngine::Raster;
    std::vector<QList<QPointF>> strokes;
    QList<QPointF> dots;
    for (const QList<QPointF> &run : knownRunsOf(line.values, start, step)) {
        if (run.size() == 1)
            dots.append(run);
        else if (breaksAtNan && !strokes.empty())
            strokes.back() << QPointF(qQNaN(), qQNaN()) << run;
        else
            strokes.push_back(run);
    }
    for (const QList<QPointF> &points : strokes) {
        auto *series = new QLineSeries;
        series->setPen(QPen(line.colour, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        m_parts->add(series);
        series->replace(points);
    }
    if (dots.isEmpty())
        return;
    auto *series = new QScatterSeries;
    series->setMarkerSize(4);
    series->setBrush(line.colour);
    series->setPen(Qt::NoPen);
    m_parts->add(series);
    series->replace(dots);
}

void ChartScene::draw()
{
    if (!m_plot.isValid())
        return;
    // Qt Charts squeezes an axis that takes much of the chart, so the chart gets ample room on every side.
    constexpr double margin = 2000;
    QChart *chart = m_parts->chart;
    const QRectF onCanvas = m_plot.adjusted(-margin, -margin, margin, margin);
    const QRectF inChart({}, onCanvas.size());
    // The plot area comes first, because it is the change of size that lays the axes out.
    chart->setPlotArea({QPointF(margin, margin), m_plot.size()});
    chart->resize(inChart.size());
    chart->layout()->activate();
    // Qt Charts hides a label whose padding touches the next one, which would leave low rows without names.
    for (QGraphicsItem *item : m_parts->scene.items()) {
        if (item->type() == QGraphicsTextItem::Type)
            item->show();
    }
    m_parts->scene.render(&m_canvas.painter(), onCanvas, inChart, Qt::IgnoreAspectRatio);
}

} // namespace batchscope
