#include "widgets/charts/figures/stackedbars.h"

#include "models/support/format.h"

#include <QBarSet>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QHorizontalStackedBarSeries>
#include <QPainter>
#include <QValueAxis>

#include <ranges>

namespace batchscope {
namespace {

/// 1, 2 or 5 times a power of ten.
qint64 tickStep(qint64 largest, double width)
{
    const qint64 mostTicks = std::clamp(qint64(width / 70), qint64(2), qint64(8));
    for (qint64 power = 1;; power *= 10) {
        for (const qint64 step : {power, 2 * power, 5 * power}) {
            if (step * mostTicks >= largest)
                return step;
        }
    }
}

qint64 longestBar(const std::vector<BarSegments> &stack, size_t rows)
{
    qint64 longest = 1;
    for (size_t row = 0; row < rows; ++row) {
        qint64 total = 0;
        for (const BarSegments &segments : stack)
            total += segments.values[row];
        longest = std::max(longest, total);
    }
    return longest;
}

} // namespace

QRectF BarGeometry::row(size_t index) const
{
    const double height = plot.height() / double(rows);
    return {plot.left(), plot.top() + height * double(index), plot.width(), height};
}

BarGeometry drawStackedBars(Canvas &canvas, const QRectF &plot, const std::vector<BarSegments> &stack,
                            size_t rows)
{
    const Theme &theme = canvas.theme();
    const qint64 longest = longestBar(stack, rows);
    const qint64 step = tickStep(longest, plot.width());
    const BarGeometry geometry{plot, longest, rows};

    for (qint64 tick = 0; tick <= longest; tick += step) {
        const double x = geometry.xOf(tick);
        canvas.painter().setPen(QPen(theme.border, 1));
        canvas.painter().drawLine(QLineF(x, plot.top(), x, plot.bottom()));
        canvas.text({x - 30, plot.bottom() + 2, 60, 16}, formatCount(tick),
                    {theme.muted, Qt::AlignHCenter, 11});
    }

    auto *series = new QHorizontalStackedBarSeries;
    series->setBarWidth(0.66);
    for (const BarSegments &segments : stack) {
        auto *set = new QBarSet({});
        for (const qint64 value : segments.values | std::views::reverse)
            set->append(double(value));
        set->setBrush(segments.colour);
        set->setPen(QPen(Qt::transparent, 0));
        series->append(set);
    }

    QGraphicsScene scene;
    auto *chart = new QChart;
    scene.addItem(chart);
    chart->addSeries(series);
    const auto addAxis = [&](Qt::Alignment side, double from, double to) {
        auto *axis = new QValueAxis;
        chart->addAxis(axis, side);
        series->attachAxis(axis);
        axis->setRange(from, to);
        axis->setVisible(false);
    };
    addAxis(Qt::AlignBottom, 0, double(longest));
    addAxis(Qt::AlignLeft, -0.5, double(rows) - 0.5);
    chart->legend()->hide();
    chart->setBackgroundVisible(false);
    const QRectF inChart({}, plot.size());
    chart->resize(plot.size());
    chart->setPlotArea(inChart);
    chart->layout()->activate();
    scene.render(&canvas.painter(), plot, inChart, Qt::IgnoreAspectRatio);
    return geometry;
}

} // namespace batchscope
