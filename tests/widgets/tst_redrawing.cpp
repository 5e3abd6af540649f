#include "models/analysis/analyser.h"
#include "tests/fixtures/restlesscluster.h"
#include "tests/widgets/givencharts.h"
#include "widgets/charts/figureview.h"

#include <QPainter>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// All that a view keeps of a figure.
struct Drawing {
    QImage picture;
    QStringList tooltips;
    std::vector<std::optional<Drilldown>> links;

    static Drawing of(const Figure &figure)
    {
        Drawing drawing{QImage(figure.smallestPage().toSize(), QImage::Format_RGB32)};
        drawing.picture.fill(Theme::light().card);
        QPainter painter(&drawing.picture);
        Canvas canvas(painter, Theme::light());
        figure.draw(canvas, QRectF({}, figure.smallestPage()));
        for (const HitArea &area : canvas.takeHitAreas()) {
            drawing.tooltips.append(area.explain ? area.explain() : QString());
            drawing.links.push_back(area.drilldown);
        }
        return drawing;
    }
};

} // namespace

class TestRedrawing : public QObject
{
    Q_OBJECT

private slots:
    void aFigureThatIsNotDrawnAgainWouldLookTheSame_data()
    {
        QTest::addColumn<quint32>("seed");
        for (int seed = 1; seed <= 3; ++seed)
            QTest::addRow("seed %d", seed) << quint32(seed);
    }

    void aFigureThatIsNotDrawnAgainWouldLookTheSame()
    {
        QFETCH(quint32, seed);
        RestlessCluster cluster(seed);
        Analyser analyser(cluster.snapshot());
        std::vector<Chart> charts = allCharts();
        std::erase_if(charts, [](const Chart &chart) { return chart.subject != Chart::Subject::Cluster; });
        QHash<QString, std::pair<FigurePtr, Drawing>> shown;
        QSet<QString> kept;
        for (int round = 0; round < 100; ++round) {
            const QString change = cluster.step();
            const AnalysisSettings settings{.namespaces = round % 20 < 15 ? QStringList() : QStringList{"a"}};
            Analysis analysis = analyser.analyse(settings, cluster.now());
            analysis.link.state = round % 13 < 11 ? LinkState::Live : LinkState::Lost;
            GivenCharts source(std::make_shared<const Analysis>(std::move(analysis)));
            for (const Chart &chart : charts) {
                const FigurePtr figure = chart.load(source).result();
                if (!figure->drawsLike(*figure))
                    continue;
                const Drawing drawing = Drawing::of(*figure);
                const auto [last, lastDrawing] = std::exchange(shown[chart.id], {figure, drawing});
                if (!last || !figure->drawsLike(*last))
                    continue;
                kept.insert(chart.id);
                QVERIFY(drawing.links == lastDrawing.links);
                QCOMPARE(drawing.tooltips, lastDrawing.tooltips);
                QVERIFY2(drawing.picture == lastDrawing.picture, qPrintable(chart.id + " after " + change));
            }
        }
        QVERIFY(!kept.isEmpty());
        QCOMPARE(kept.size(), shown.size());
    }

    void aHiddenViewDropsItsPictureAndDrawsItAgain()
    {
        WaitingCluster cluster;
        cluster.addJob("train", {1, "GPU: 1"});
        Analysis analysis = Analyser(cluster.snapshot()).analyse({}, systemNow());
        analysis.link.state = LinkState::Live;
        GivenCharts source(std::make_shared<const Analysis>(std::move(analysis)));
        const std::vector<Chart> charts = allCharts();
        const FigurePtr figure =
            std::ranges::find(charts, u"jobs-per-framework"_s, &Chart::id)->load(source).result();
        FigureView view(*figure, 1ms);
        view.setFigure(figure);
        view.setFocusPolicy(Qt::NoFocus);
        view.resize(600, 400);
        view.show();
        EVENTUALLY(view.isDrawn() && !view.hitAreas().empty());
        const QImage before = view.grab().toImage();

        view.hide();
        EVENTUALLY(!view.isDrawn() && view.hitAreas().empty());
        view.show();
        EVENTUALLY(view.isDrawn() && !view.hitAreas().empty());
        QCOMPARE(view.grab().toImage(), before);
    }
};

BATCHSCOPE_TEST_MAIN(TestRedrawing)
#include "tst_redrawing.moc"
