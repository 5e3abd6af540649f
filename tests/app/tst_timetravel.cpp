#include "app/wallwindow.h"
#include "models/session/pastreports.h"
#include "tests/fixtures/failingjobs.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/objects.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/kit/twolinelist.h"

#include <QComboBox>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>

using namespace batchscope;
using namespace batchscope::test;

namespace {

void addRunningJob(FakeServer &server, const QString &name, const QString &labels)
{
    server.api().put(jobsResource(),
                     object("a/" + name, "status: {active: 1}",
                            "creationTimestamp: " + minutesAgo(40) + ", labels: {" + labels + '}'));
    server.api().put(podsResource(), podOf("a/" + name, name + "-0", {.state = runningFor(30)}));
}

/// Waits for a recorded time at which the cluster had exactly one job, of that name.
Timestamp timeWithOnly(const QString &job, const Session &session)
{
    Timestamp at;
    const bool isRecorded = eventually([&] {
        at = floorTo(systemNow() - 2s, 1s);
        const Result<AnalysisPtr> moment =
            momentOf(session.workspace(), session.directory().contexts.front(), at, {}, systemNow());
        return moment && describeJobs(**moment) == QStringList{"a/" + job + " running"};
    });
    if (!isRecorded)
        abandon("History never had only " + job);
    return at;
}

void goBackTo(OpenWindow &ui, const QString &time)
{
    ui.press(Qt::Key_G);
    auto *field = ui.visible<QLineEdit>("pastTime");
    field->setText(time);
    QTest::keyClick(field, Qt::Key_Return);
}

QAction *actionNamed(QWidget &window, const QString &text)
{
    const QList<QAction *> all = window.findChildren<QAction *>();
    const auto found = std::ranges::find(all, text, &QAction::text);
    return found == all.end() ? nullptr : *found;
}

} // namespace

class TestTimeTravel : public QObject
{
    Q_OBJECT

    std::unique_ptr<FakeServer> m_server;
    std::unique_ptr<OpenWindow> m_ui;

    /// The job "early" runs and is deleted, and "late" takes its place. Returns a time of the first.
    Timestamp replaceJob()
    {
        const Timestamp then = timeWithOnly("early", m_ui->session());
        m_server->api().remove(podsResource(), "a", "early-0");
        m_server->api().remove(jobsResource(), "a", "early");
        addRunningJob(*m_server, "late", "owner: u2");
        timeWithOnly("late", m_ui->session());
        return then;
    }

private slots:
    void init()
    {
        resetHome();
        m_server = std::make_unique<FakeServer>();
        m_server->api().put(nodesResource(), gpuNode("n0"));
        addRunningJob(*m_server, "early", "owner: u1, phase: eval");
        m_ui = std::make_unique<OpenWindow>(QStringList{m_server->context().sourceFile});
    }

    void cleanup() { m_ui.reset(); }

    void aTypedTimeShowsThatMomentAndOneKeyReturns()
    {
        OpenWindow &ui = *m_ui;
        const Timestamp then = replaceJob();
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name") == QStringList{"late"});
        QVERIFY(!ui.visible("pastBar"));

        goBackTo(ui, toRfc3339(then));
        QVERIFY(ui.visible("pastBar"));
        QVERIFY(!ui.column("Name").contains("late"));
        EVENTUALLY(ui.column("Name") == QStringList{"early"});
        QCOMPARE(ui.column("Owner"), QStringList{"u1"});

        ui.goTo("Nodes");
        QVERIFY(ui.select("Name", "n0") && ui.clickRow("nodeDetail", "a/early"));
        EVENTUALLY(ui.page() == "Jobs" && ui.text("detailTitle") == "early");
        QVERIFY(ui.visible("pastBar"));

        ui.press(Qt::Key_F5, Qt::NoModifier);
        QVERIFY(!ui.visible("pastBar"));
        ui.press(Qt::Key_Left, Qt::AltModifier);
        QVERIFY(ui.visible("pastBar"));
    }

    void nothingLiveIsShownUnderAPastTime()
    {
        OpenWindow &ui = *m_ui;
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name") == QStringList{"early"});
        timeWithOnly("early", ui.session());
        goBackTo(ui, "3h");
        EVENTUALLY(ui.text("reason").contains("was not recorded"));
        for (const char *page : {"Overview", "Jobs", "Queues", "Nodes", "Findings"}) {
            ui.goTo(page);
            QVERIFY2(ui.visible("pastBar") && ui.visible("placeholder"), page);
        }
        ui.goTo("Activity");
        QVERIFY(!ui.visible("pastBar") && !ui.visible("placeholder"));
    }

    void aClickOnAChartOverTimeGoesThere()
    {
        OpenWindow &ui = *m_ui;
        timeWithOnly("early", ui.session());
        ui.goTo("Activity");
        QVERIFY(ui.clickArea("jobs-created",
                             [](const HitArea &area) { return area.drilldown && area.drilldown->moment; }));
        QCOMPARE(ui.page(), "Overview");
        VERIFY_CONTAINS(ui.text("pastMoment"), "The past");
    }

    void aDeletedJobIsFoundByTheFilterAndByItsLink()
    {
        OpenWindow &ui = *m_ui;
        replaceJob();
        ui.goTo("Jobs");
        QVERIFY(ui.click("Deleted"));
        EVENTUALLY(ui.column("Name") == QStringList{"early"});
        ui.filterBy("owner:u2");
        EVENTUALLY(ui.column("Name").isEmpty());

        ui.goTo("Overview");
        ui.window().follow(Drilldown::toJob("a/early", "a/early"));
        EVENTUALLY(ui.text("detailTitle") == "early" && ui.text("detailSummary").contains("deleted"));
        QVERIFY(ui.clickRow("jobDetail", "On a node"));
        QVERIFY(!ui.text("why").contains("cannot be read"));
    }

    void aLinkBeyondTheNamespaceFilterDoesNotTakeAJobForDeleted()
    {
        OpenWindow &ui = *m_ui;
        ui.session().setNamespaceFilter({"b"});
        EVENTUALLY(ui.session().analysis() && ui.session().analysis()->isSettled() &&
                   ui.session().analysis()->jobs.rows.empty());
        ui.window().follow(Drilldown::toJob("a/early", "a/early"));
        EVENTUALLY(ui.text("detailTitle") == "early");
        QVERIFY(!ui.text("detailSummary").contains("deleted"));
    }

    void anyLabelFiltersAndAViewBringsTheFilterBack()
    {
        OpenWindow &ui = *m_ui;
        addRunningJob(*m_server, "other", "owner: u2");
        ui.goTo("Jobs");
        for (const auto &[filter, job] : {std::pair("phase=eval", "early"),
                                          {"phase!=eval", "other"},
                                          {"phase=*", "early"},
                                          {"owner:U2", "other"}}) {
            ui.filterBy(filter);
            QTRY_COMPARE_WITH_TIMEOUT(ui.column("Name"), QStringList{job}, patienceMs);
        }
        ui.press(Qt::Key_D);
        auto *dialog = ui.visible<QInputDialog>();
        dialog->setTextValue("Theirs");
        dialog->accept();
        QCOMPARE(Settings().preferences().views.at(0).filter, "owner:U2");
        QCOMPARE(Settings().mistakes(), QStringList());

        ui.filterBy({});
        ui.goTo("Nodes");
        EVENTUALLY(actionNamed(ui.window(), "Theirs") != nullptr);
        ui.window().findChild<QMenu *>("savedViews")->actions().first()->trigger();
        EVENTUALLY(ui.page() == "Jobs" && ui.column("Name") == QStringList{"other"});
    }

    void aViewOfUsageKeepsItsGroupingAndPeriod()
    {
        OpenWindow &ui = *m_ui;
        ui.window().follow({.page = Drilldown::Page::Usage, .by = "owner", .since = "36h"});
        ui.press(Qt::Key_D);
        ui.visible<QInputDialog>()->setTextValue("By person");
        ui.visible<QInputDialog>()->accept();
        ui.window().follow({.page = Drilldown::Page::Usage, .by = "queue", .since = "7d"});
        QVERIFY(!ui.visible("usageSince"));

        EVENTUALLY(actionNamed(ui.window(), "By person") != nullptr);
        ui.window().findChild<QMenu *>("savedViews")->actions().first()->trigger();
        QCOMPARE(ui.visible<QComboBox>("usageGrouping")->currentText(), "By owner");
        QCOMPARE(ui.visible<QLineEdit>("usageSince")->text(), "36h");
    }

    void theFileMenuSavesADigest()
    {
        OpenWindow &ui = *m_ui;
        timeWithOnly("early", ui.session());
        actionNamed(ui.window(), "Save a &digest…")->trigger();
        QVERIFY(ui.click("Save…"));
        QVERIFY(ui.chooseFile(pathInHome("digest.html")));
        EVENTUALLY(contentOf(pathInHome("digest.html")).contains("<td>u1</td>"));
    }

    void theWallTurnsItsPagesSaysWhenItIsStaleAndRecovers()
    {
        m_ui.reset();
        const Workspace workspace{.kubeconfig = {{m_server->context().sourceFile}, true}};
        Session session(workspace, workspace.loadDirectory(), quickOptions());
        WallWindow wall(session, {}, Theme::dark(),
                        {.perPage = 200ms, .redrawEvery = 50ms, .reconnectEvery = 300ms});
        wall.show();
        QCOMPARE(wall.alarm(), "Connecting…");
        session.open({});
        for (const char *page : {"wall", "jobs-per-team", "wall"})
            EVENTUALLY(wall.figure() && wall.figure()->id() == page && wall.alarm().isEmpty());

        for (const int status : {503, 401}) {
            m_server->setFault([status](const SeenRequest &) { return Answer{status}; });
            EVENTUALLY(wall.alarm().startsWith("Not live"));
            const QImage screen = wall.grab().toImage();
            QCOMPARE(screen.pixelColor(2, screen.height() - 2).name(), Theme::dark().fault.name());
            QTest::qWait(1000);
            QVERIFY(wall.figure() && wall.alarm().startsWith("Not live"));
            m_server->setFault({});
            EVENTUALLY(wall.alarm().isEmpty());
        }
    }
};

BATCHSCOPE_TEST_MAIN(TestTimeTravel)
#include "tst_timetravel.moc"
