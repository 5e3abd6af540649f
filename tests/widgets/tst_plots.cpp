#include "tests/fixtures/testing.h"
#include "widgets/charts/plot/barplot.h"
#include "widgets/charts/plot/ticks.h"
#include "widgets/charts/plot/timeplot.h"

#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>
#include <QXmlStreamReader>

using namespace batchscope;
using namespace batchscope::test;

namespace {

using Draw = std::function<void(Canvas &)>;
constexpr QRect page(0, 0, 600, 300);
const QColor red(Qt::red);
const QColor blue(Qt::blue);

void drawOn(QPaintDevice &device, const Draw &draw)
{
    QPainter painter(&device);
    painter.fillRect(page, Qt::white);
    Canvas canvas(painter, Theme::light());
    draw(canvas);
}

QImage imageOf(const Draw &draw)
{
    QImage image(page.size(), QImage::Format_RGB32);
    drawOn(image, draw);
    return image;
}

QByteArray svgOf(const Draw &draw)
{
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(page.size());
    drawOn(svg, draw);
    return buffer.data();
}

/// Each piece of text that is drawn.
QStringList textsOf(const Draw &draw)
{
    QStringList texts;
    for (QXmlStreamReader svg(svgOf(draw)); !svg.atEnd();) {
        if (svg.readNext() == QXmlStreamReader::StartElement && svg.name() == u"text")
            texts.append(svg.readElementText().trimmed());
    }
    return texts;
}

/// A plot of buckets of six hours from a local midnight on.
TimePlot plotOf(TimePlot::Marks marks, const std::vector<PlotSeries> &series)
{
    const Timestamp start(Duration(QDate(2026, 1, 12).startOfDay().toMSecsSinceEpoch()));
    const size_t count = series.front().values.size();
    return {{{start, start + 6h * qint64(count)}, start, 6h, count}, series, marks};
}

/// How many pixels above one another are about red or blue, as asked, at that place in buckets from the
/// start.
int heightOf(const QColor &colour, const QImage &image, const TimeAxis &axis, double buckets)
{
    const int x = int(axis.xOf(axis.range.from + std::chrono::duration_cast<Duration>(6h * buckets)));
    int height = 0;
    for (int y = 0; y < image.height(); ++y) {
        const QColor pixel = image.pixelColor(x, y);
        height += pixel.hsvSaturation() > 150 && (pixel.red() > pixel.blue()) == (colour == red) ? 1 : 0;
    }
    return height;
}

} // namespace

class TestPlots : public QObject
{
    Q_OBJECT

private slots:
    void daysBeginAtMidnightAfterTheClocksChange()
    {
        qputenv("TZ", "Europe/Berlin");
        const auto restore = qScopeGuard([] { qunsetenv("TZ"); });
        const Timestamp from = *parseRfc3339("2026-10-10T12:00:00Z");
        const std::vector<TimeTick> ticks = roundTimes({from, from + 30 * 24h}, 8);
        QCOMPARE(ticks.size(), 6);
        for (const TimeTick &tick : ticks)
            QCOMPARE(toDateTime(tick.time).time(), QTime(0, 0));
    }

    void namesAreDrawnAsTheyAreWritten()
    {
        const QStringList names{"<none>", "<b>a</b> &amp; b", "<img src=x>", "twin", "twin", "%1 --> %2"};
        const BarPlot plot{.rect = {200, 0, 300, 280},
                           .rows = size_t(names.size()),
                           .layers = {{}},
                           .names = names,
                           .namesWidth = 200};
        // Ligatures and fallback fonts may split a name into several pieces.
        QString drawn =
            textsOf([&](Canvas &canvas) { drawBarPlot(canvas, plot); }).join(QString()).remove(' ');
        for (QString name : names) {
            VERIFY_CONTAINS(drawn, name.remove(' '));
            drawn.remove(drawn.indexOf(name), name.size());
        }
        QCOMPARE(drawn, QString());
    }

    void everyRowKeepsItsNameHoweverLow()
    {
        for (const double height : {15.0, 16.0, 16.4, 17.5, 19.0, 30.0}) {
            const QStringList names{"a", "b", "c", "d", "e", "f", "g", "h", "i"};
            const BarPlot plot{.rect = {100, 0.3, 300, 9 * height},
                               .rows = 9,
                               .layers = {{}},
                               .names = names,
                               .namesWidth = 100};
            QStringList drawn = textsOf([&](Canvas &canvas) { drawBarPlot(canvas, plot); });
            drawn.sort();
            QCOMPARE(drawn, names);
        }
    }

    void anUnknownValueLeavesItsRowEmptyAndLayersOverlap()
    {
        const BarPlot plot{.rect = page,
                           .rows = 3,
                           .end = 10,
                           .layers = {{0.8, {{red, {10, qQNaN(), 4}}}}, {0.4, {{blue, {5, qQNaN(), 0}}}}}};
        const QImage image = imageOf([&](Canvas &canvas) { drawBarPlot(canvas, plot); });
        const auto colourAt = [&](size_t row, double value) {
            return image.pixelColor(int(plot.xOf(value)), int(plot.row(row).center().y()));
        };
        QCOMPARE(colourAt(0, 4.9), blue);
        QCOMPARE(colourAt(0, 5.1), red);
        QCOMPARE(colourAt(1, 0.1), QColor(Qt::white));
        QCOMPARE(colourAt(2, 3.9), red);
        QCOMPARE(colourAt(2, 4.1), QColor(Qt::white));
    }

    void columnsAreStackedInTheirBuckets()
    {
        const TimePlot plot =
            plotOf(TimePlot::Marks::Columns, {{red, {1, qQNaN(), 4, 0}}, {blue, {3, 2, 0, qQNaN()}}});
        TimeAxis axis;
        const QImage image = imageOf([&](Canvas &canvas) { axis = drawTimePlot(canvas, page, plot); });
        QList<int> counts;
        for (const QColor &colour : {red, blue}) {
            for (const double bucket : {0.5, 1.5, 2.5, 3.5})
                counts.append(qRound(4 * heightOf(colour, image, axis, bucket) / axis.plot.height()));
        }
        QCOMPARE(counts, (QList{1, 0, 4, 0, 3, 2, 0, 0}));
    }

    void aLineBreaksWhereNothingIsKnown()
    {
        const double unknown = qQNaN();
        const TimePlot plot = plotOf(TimePlot::Marks::Lines, {{red, {0, 0, unknown, 2, unknown, 4, 4, 1}}});
        TimeAxis axis;
        const Draw draw = [&](Canvas &canvas) { axis = drawTimePlot(canvas, page, plot); };
        const QImage image = imageOf(draw);
        for (const double known : {1.0, 3.5, 6.0, 7.0})
            QVERIFY2(heightOf(red, image, axis, known) > 0, qPrintable(QString::number(known)));
        for (const double gap : {0.2, 2.0, 3.0, 4.0, 5.0})
            QCOMPARE(heightOf(red, image, axis, gap), 0);
        QVERIFY(!svgOf(draw).contains("nan"));
    }

    void axesNameRoundAmountsAndTimesEvenIfTheyRepeat()
    {
        TimePlot plot = plotOf(TimePlot::Marks::Lines, {{red, std::vector<double>(8, 590)}});
        plot.unit = AmountUnit::Seconds;
        const QStringList texts = textsOf([&](Canvas &canvas) { drawTimePlot(canvas, page, plot); });
        QVERIFY(texts.contains("0") && texts.contains("2 min") && texts.contains("10 min"));
        QCOMPARE(texts.count("06:00"), 2);
        QCOMPARE(texts.count("13 Jan"), 1);
    }

    void extremeValuesStayOnTheAxis()
    {
        for (const double value : {1.7e308, -1.7e308, 1e-200, 0.0}) {
            const TimePlot plot = plotOf(TimePlot::Marks::Lines, {{red, {value, value}}});
            TimeAxis axis;
            const QImage image = imageOf([&](Canvas &canvas) { axis = drawTimePlot(canvas, page, plot); });
            QVERIFY2(heightOf(red, image, axis, 1) > 0, qPrintable(QString::number(value)));
        }
    }

    void theWidestValueOfAnAxisHasRoom()
    {
        TimePlot plot = plotOf(TimePlot::Marks::Lines, {{red, {600, 7200}}});
        plot.unit = AmountUnit::Seconds;
        const Draw draw = [&](Canvas &canvas) { drawTimePlot(canvas, page, plot); };
        QVERIFY(textsOf(draw).contains("30 min"));
        const QImage edge = imageOf(draw).copy(0, 0, 1, page.height());
        for (int y = 0; y < edge.height(); ++y)
            QCOMPARE(edge.pixelColor(0, y), Qt::white);
    }

    void stepsAreRoundInTheirUnit()
    {
        QCOMPARE(roundStep(13, AmountUnit::Plain), 20);
        QCOMPARE(roundStep(700, AmountUnit::Seconds), 900);
        QCOMPARE(roundStep(1.3 * 1024 * 1024, AmountUnit::Bytes), 2 * 1024 * 1024);
    }
};

BATCHSCOPE_TEST_MAIN(TestPlots)
#include "tst_plots.moc"
