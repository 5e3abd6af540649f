#include "tests/fixtures/openwindow.h"
#include "tests/widgets/givencharts.h"

#include <QPainter>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Counts the pixels of marks where the figure explains itself, which leaves out its legend. A mark is a
/// patch of one colour. Text, grid lines and hatching are grey.
int markedPixelsOf(const Figure &figure)
{
    constexpr int scale = 2;
    QImage image(figure.smallestPage().toSize() * scale, QImage::Format_RGB32);
    image.fill(Theme::light().card);
    QPainter painter(&image);
    painter.scale(scale, scale);
    Canvas canvas(painter, Theme::light());
    figure.draw(canvas, QRectF({}, figure.smallestPage()));
    painter.end();

    int marked = 0;
    for (const HitArea &area : canvas.takeHitAreas()) {
        const QRect rect =
            QRectF(area.rect.topLeft() * scale, area.rect.size() * scale).toRect() & image.rect();
        for (int y = rect.top(); y < rect.bottom(); ++y) {
            for (int x = rect.left(); x < rect.right(); x += scale) {
                const QRgb pixel = image.pixel(x, y);
                const auto [least, most] = std::minmax({qRed(pixel), qGreen(pixel), qBlue(pixel)});
                if (most - least > 50 && pixel == image.pixel(x + 1, y) && pixel == image.pixel(x, y + 1))
                    ++marked;
            }
        }
    }
    return marked;
}

} // namespace

class TestMarks : public QObject
{
    Q_OBJECT

private slots:
    void everyChartHasMarksInItsPlot()
    {
        resetHome();
        OpenWindow ui(Workspace{.demo = std::make_shared<Demo>(), .demoOnly = true});
        Session &session = ui.session();
        EVENTUALLY(session.analysis() && session.analysis()->isSettled() &&
                   std::ranges::any_of(session.analysis()->nodes.rows,
                                       [](const NodeRow &node) { return node.gpuUtilization > 0; }));
        GivenCharts source(session.analysis());
        QStringList blank;
        for (const Chart &chart : allCharts()) {
            if (markedPixelsOf(*chart.load(source).result()) < 200)
                blank.append(chart.id);
        }
        QCOMPARE(blank.join(' '), QString());
    }
};

BATCHSCOPE_TEST_MAIN(TestMarks)
#include "tst_marks.moc"
