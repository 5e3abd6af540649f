#include "tests/fixtures/busycluster.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/charts/figurecard.h"
#include "widgets/charts/figureview.h"
#include "widgets/kit/controls.h"
#include "widgets/pages/page.h"

#include <QAbstractSpinBox>
#include <QAccessible>
#include <QHeaderView>
#include <QLabel>
#include <QRawFont>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <QSignalSpy>
#include <QTextLayout>

using namespace batchscope;
using namespace batchscope::test;

namespace {

using Busy = BusyCluster;

/// What a 1280×720 screen leaves below a title bar.
constexpr QSize laptop(1280, 680);

QString nameOf(const QWidget &widget)
{
    return u"%1 %2 %3"_s.arg(widget.metaObject()->className(), widget.objectName(), widget.accessibleName());
}

template <typename Widget>
QList<Widget *> shownIn(const QWidget &page)
{
    QList<Widget *> all = page.findChildren<Widget *>();
    all.removeIf([](const Widget *one) { return !one->isVisible(); });
    return all;
}

QStringList faultsOfTable(RowsView &view)
{
    QStringList faults;
    QSet<QString> titles;
    for (int i = 0; const Column &column : view.table().columns) {
        if (view.isColumnHidden(i++))
            continue;
        if (column.meaning.isEmpty())
            faults.append("no tooltip for " + column.shownTitle());
        if (titles.contains(column.shownTitle()))
            faults.append("two columns are called " + column.shownTitle());
        titles.insert(column.shownTitle());
    }
    if (view.horizontalHeader()->length() > view.viewport()->width())
        faults.append(nameOf(view) + " is too wide");
    return faults;
}

QStringList faultsOfControls(const QWidget &page)
{
    QSet<const QWidget *> reached;
    for (int presses = 0; presses < 200; ++presses) {
        QTest::keyClick(QApplication::focusWidget() ? QApplication::focusWidget() : page.window(),
                        Qt::Key_Tab);
        reached.insert(QApplication::focusWidget());
    }
    QStringList faults;
    for (QWidget *widget : shownIn<QWidget>(page)) {
        const auto *button = qobject_cast<QAbstractButton *>(widget);
        if (!widget->isEnabled() || widget->focusProxy() || (widget->focusPolicy() & Qt::TabFocus) == 0)
            continue;
        if ((widget->accessibleName() +
             QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name))
                .isEmpty())
            faults.append("no name for " + nameOf(*widget));
        // The arrow keys move between the buttons of one group.
        const bool isReachedByArrows = button && button->group() && !button->isChecked();
        if (!reached.contains(widget) && !isReachedByArrows)
            faults.append("Tab does not reach " + nameOf(*widget));
    }
    return faults;
}

QStringList faultsOfPage(OpenWindow &ui)
{
    const Page &page = *ui.visible<Page>();
    QStringList faults;
    if (ui.window().size() != laptop)
        faults.append("the window has grown");
    if (page.width() > page.parentWidget()->width() || page.height() > page.parentWidget()->height())
        faults.append("it does not fit");
    for (RowsView *view : shownIn<RowsView>(page))
        faults += faultsOfTable(*view);
    for (const FigureCard *card : shownIn<FigureCard>(page)) {
        const auto *subtitle = card->findChild<QLabel *>("subtitle");
        if (!subtitle->text().isEmpty() && subtitle->accessibleDescription().isEmpty())
            faults.append("no tooltip for " + card->objectName());
    }
    return faults + faultsOfControls(page);
}

/// Of every page, and again with its first row chosen.
QStringList faultsOfWindow(OpenWindow &ui)
{
    QStringList faults;
    for (const Page *page : ui.window().findChildren<Page *>()) {
        ui.goTo(page->title());
        const auto isFilled = [&] {
            return std::ranges::all_of(shownIn<RowsView>(*page),
                                       [](RowsView *view) { return view->rows().isCurrent(); });
        };
        for (const bool choosesRow : {false, true}) {
            if (choosesRow && ui.table())
                ui.table()->selectRow(0);
            QCoreApplication::processEvents();
            if (!eventually(isFilled))
                faults.append(page->title() + " is never filled");
            for (const QString &fault : faultsOfPage(ui))
                faults.append(page->title() + ": " + fault);
        }
    }
    faults.removeDuplicates();
    return faults;
}

} // namespace

class TestLayout : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void everyPageOfALargeClusterFitsAndExplainsItself()
    {
        const Busy server({.queues = 200, .teams = 100, .nodes = 5000});
        OpenWindow ui(server.files());
        EVENTUALLY(ui.session().analysis() && ui.session().analysis()->isSettled());
        const QStringList faults = faultsOfWindow(ui);
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
    }

    void everyPageOfTheDemoFitsAndExplainsItself()
    {
        OpenWindow ui(Workspace{.demo = std::make_shared<Demo>(), .demoOnly = true});
        EVENTUALLY(ui.session().analysis() && ui.session().analysis()->isSettled());
        QVERIFY(ui.session().analysis()->queues.rows.size() >= 20);
        const QStringList faults = faultsOfWindow(ui);
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
    }

    void aBannerDoesNotGrowTheWindow()
    {
        const Busy server;
        OpenWindow ui(server.files() << writeFile("broken", "clusters: ["));
        ui.goTo("Queues");
        EVENTUALLY(ui.visible("filesBanner") && ui.column("Queue").size() == 22);
        ui.press(Qt::Key_Y);
        EVENTUALLY(ui.visible("outcomeBanner") != nullptr);
        QCoreApplication::processEvents();
        QCOMPARE(ui.window().size(), laptop);
        QVERIFY(ui.table()->visibleRegion().boundingRect().height() >= ui.table()->heightFor(3));
    }

    void theWindowOpensWithinItsScreen()
    {
        const Workspace workspace;
        Session session(workspace, workspace.loadDirectory(), quickOptions());
        const MainWindow window(session, {});
        QVERIFY(window.height() + 30 <= window.screen()->availableSize().height());
    }

    void queuesAreOneListWithTheMostStarvedFirst()
    {
        const Busy server({.queues = 200});
        OpenWindow ui(server.files());
        ui.goTo("Queues");
        EVENTUALLY(ui.column("Queue").size() == 200 && ui.column("Longest wait").first() == "4 h");
        QCOMPARE(ui.column("Queue").first(2), (QStringList{Busy::queue(0), Busy::queue(1)}));
        QCOMPARE(ui.column("Its use and quota").first(2),
                 (QStringList{"0 in use, quota 8, 8 lent", "8 in use, quota 0, 8 borrowed"}));
        EVENTUALLY(ui.column("Cohort", "cohorts") == (QStringList{"research", "others"}));
        QCOMPARE(ui.column("GPU quota", "cohorts"), (QStringList{"8", "1,584"}));

        QVERIFY(ui.clickCell("Cohort", "research", "cohorts") && ui.click("Quota chart"));
        EVENTUALLY(ui.column("Queue").size() == 2 &&
                   ui.visible<FigureView>("queues")->hitAreas().size() == 2);
    }

    void namesGetTheRoomAndKeepTheirEnds()
    {
        const Busy server;
        OpenWindow ui(server.files());
        for (const auto &[page, name] : {std::pair("Jobs", Busy::failed()), {"Nodes", Busy::node(7)}}) {
            ui.goTo(page);
            QVERIFY(ui.select("Name", name));
            const RowsView &view = *ui.table();
            for (int column = 1; column < view.model()->columnCount(); ++column)
                QVERIFY(view.columnWidth(column) < view.columnWidth(0));
            const QString cut = elided(view.fontMetrics(), name, 150);
            QVERIFY2(cut.size() < name.size() && cut.endsWith(name.right(5)) && cut.startsWith(name.left(5)),
                     qPrintable(cut));
            QCOMPARE(ui.text("detailTitle"), name);
        }
    }

    void theFontKeepsANameAsItIsSpelled()
    {
        const OpenWindow ui(Workspace{.demo = std::make_shared<Demo>(), .demoOnly = true});
        const QString name = "pretrain-moe-8x22b->3*4";
        for (const QFont &font : {ui.visible("sidebar")->font(), figureFont(12)}) {
            QTextLayout layout(name, font);
            layout.beginLayout();
            layout.createLine();
            layout.endLayout();
            const QGlyphRun drawn = layout.glyphRuns().at(0);
            QCOMPARE(drawn.glyphIndexes(), drawn.rawFont().glyphIndexesForString(name));
        }
    }

    void aRangeStandsOnlyOverWhatItAppliesTo()
    {
        OpenWindow ui(Workspace{.demo = std::make_shared<Demo>(), .demoOnly = true});
        EVENTUALLY(ui.session().analysis() != nullptr);
        for (const char *page : {"Overview", "Jobs", "Queues", "Findings", "Fleet", "Sources"}) {
            ui.goTo(page);
            QVERIFY2(!ui.visible("timeRange"), page);
        }
        ui.goTo("Nodes");
        EVENTUALLY(ui.visible("timeRange") != nullptr);
        QVERIFY(qobject_cast<FigureCard *>(ui.visible("timeRange")->parent()));
    }

    void theOverviewAnswersTheMorningsQuestions()
    {
        const Busy server;
        OpenWindow ui(server.files());
        EVENTUALLY(ui.headline("GPUs held") == "8" && ui.headline("jobs waiting") == "1");
        QCOMPARE(ui.headline("GPUs free"), "72");
        QCOMPARE(ui.headline("GPUs unavailable"), "16");
        QCOMPARE(ui.headline("GPUs really busy"), "–");
        QCOMPARE(ui.headline("GPUs held idle"), "–");
        QVERIFY(ui.headline("jobs failed").startsWith('1'));
        QVERIFY(ui.visible("jobs-per-framework") && ui.visible("integrations") && ui.visible("node-load"));
        QVERIFY(ui.clickRow("attention", "1 existing job failed"));
        EVENTUALLY(ui.text("detailTitle") == Busy::failed());
        VERIFY_CONTAINS(ui.text("detailSummary"), "Failed 10 min ago");
        QCOMPARE(ui.text("fact Requests"), "2 GPUs");

        QVERIFY(ui.click("Close"));
        ui.filterBy({});
        ui.pick("stateFilter", "Running");
        QVERIFY(ui.select("Name", Busy::borrower()));
        EVENTUALLY(ui.text("fact Node") == Busy::node(2));
        EVENTUALLY(ui.text("detailSummary").contains("Running for 3 h"));
        QCOMPARE(ui.text("fact GPU use"), "No recent reading");
    }

    void theFleetKeepsTheClusterThatWasJustLeft()
    {
        OpenWindow ui(Workspace{.demo = std::make_shared<Demo>(), .demoOnly = true});
        ui.goTo("Fleet");
        EVENTUALLY(ui.text("count").contains("3 of 3 clusters"));
        const QString coverage = ui.text("count").section(" in ", 1);
        ui.switchTo("research");
        const QSignalSpy analyses(&ui.session(), &Session::analysisChanged);
        QSet<QString> seen;
        EVENTUALLY((seen.insert(ui.text("count").section(" in ", 1)), analyses.size() > 3));
        QCOMPARE(seen, QSet{coverage});
    }
};

BATCHSCOPE_TEST_MAIN(TestLayout)
#include "tst_layout.moc"
