#include "models/fleet/fleet.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/charts/figures/imageexport.h"
#include "widgets/charts/figures/rebalancefigure.h"
#include "widgets/charts/figures/timefigure.h"
#include "widgets/charts/figures/usagefigure.h"

#include <QPainter>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Counts the pixels of marks where the figure explains itself, which leaves out its legend. A mark is a
/// patch of one colour. Text, grid lines and hatching are grey.
int markedPixelsOf(const Figure &figure, const Analysis &analysis)
{
    constexpr int scale = 2;
    QImage image(figure.smallestPage().toSize() * scale, QImage::Format_RGB32);
    image.fill(Theme::light().card);
    QPainter painter(&image);
    painter.scale(scale, scale);
    Canvas canvas(painter, Theme::light());
    figure.draw(canvas, QRectF({}, figure.smallestPage()), analysis);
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
        const AnalysisPtr cluster = session.analysis();
        const Analysis fleet = analysisOf(fleetOf({cluster}), cluster->at);
        const TimeGrid grid = TimeGrid::covering({cluster->at - 1h, cluster->at}, 1min);
        const SeriesSet series{
            grid,
            {{{{"resource", "pytorchjobs.kubeflow.org"}}, std::vector<double>(grid.count, 2.7)}},
            std::vector<double>(grid.count, 60)};

        QStringList blank;
        for (const auto &figure : allFigures()) {
            Analysis analysis = figure->spansClusters() ? fleet : *cluster;
            if (auto *overTime = dynamic_cast<TimeFigure *>(figure.get()))
                overTime->setData(series);
            if (auto *rebalance = dynamic_cast<RebalanceFigure *>(figure.get()))
                rebalance->setPreview(Rebalance{.shifts = {{"hot", {90, 10}, {50, 10}, true}}});
            if (dynamic_cast<UsageFigure *>(figure.get()))
                analysis.usage = std::make_shared<Usage>(Usage{.rows = {{"vision", {.gpuHours = 8}}}});
            if (markedPixelsOf(*figure, analysis) < 200)
                blank.append(figure->id());
        }
        QCOMPARE(blank.join(' '), QString());
    }
};

BATCHSCOPE_TEST_MAIN(TestMarks)
#include "tst_marks.moc"
