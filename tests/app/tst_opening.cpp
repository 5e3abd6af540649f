#include "models/session/pastreports.h"
#include "tests/fixtures/failingjobs.h"
#include "tests/fixtures/fakekueue.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/charts/figureview.h"

#include <QThread>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// A cluster that answers for the lists of some resources only when it is told to.
class SlowCluster
{
public:
    SlowCluster()
    {
        m_server.setClusterId("first");
        m_server.setFault([this](const SeenRequest &request) -> std::optional<Answer> {
            while (isHeld(request))
                QThread::msleep(5);
            return m_isRefusing ? std::optional(Answer{401}) : std::nullopt;
        });
        installKueue(m_server.api(), {"batch/job"});
    }
    ~SlowCluster() { holdBack({}); }
    Q_DISABLE_COPY_MOVE(SlowCluster)

    FakeServer &server() { return m_server; }
    void refuse() { m_isRefusing = true; }

    /// Takes the ends of their paths.
    void holdBack(const QStringList &lists)
    {
        const std::scoped_lock lock(m_mutex);
        m_held = lists;
    }

    /// Gives it a node and a job of that name.
    void add(const QString &name)
    {
        m_server.api().put(nodesResource(), gpuNode(name));
        addJob(m_server, "a/" + name);
    }

private:
    bool isHeld(const SeenRequest &request)
    {
        const std::scoped_lock lock(m_mutex);
        return std::ranges::any_of(m_held, [&](const QString &end) {
            return end == "everything" || request.path.endsWith('/' + end);
        });
    }

    std::mutex m_mutex;
    QStringList m_held;
    std::atomic<bool> m_isRefusing = false;
    FakeServer m_server;
};

class PaintCounter : public QObject
{
public:
    PaintCounter() { QCoreApplication::instance()->installEventFilter(this); }
    int count() const { return m_count; }

protected:
    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        m_count += event->type() == QEvent::Paint ? 1 : 0;
        return false;
    }

private:
    int m_count = 0;
};

bool isFromHistory(const OpenWindow &ui)
{
    return ui.text("standInBanner").startsWith("This is from history");
}

size_t tilesOf(const OpenWindow &ui)
{
    const auto *map = ui.visible<FigureView>("node-load");
    return map ? map->hitAreas().size() : 0;
}

QStringList titlesOf(const OpenWindow &ui, const QString &list)
{
    QStringList titles;
    const auto *view = ui.visible<QAbstractItemView>(list);
    for (int row = 0; view && row < view->model()->rowCount(); ++row)
        titles.append(view->model()->index(row, 0).data().toString());
    return titles;
}

void awaitRecordOf(const Session &session, size_t jobs)
{
    const KnownContext context = *session.directory().find(session.label().name);
    const bool isRecorded = eventually([&] {
        const AnalysisPtr moment = lastMomentOf(session.workspace(), context, {}, systemNow());
        return moment && moment->jobs.rows.size() == jobs;
    });
    if (!isRecorded)
        abandon("History has no moment with the jobs.");
}

} // namespace

class TestOpening : public QObject
{
    Q_OBJECT

    std::unique_ptr<SlowCluster> m_cluster;
    std::unique_ptr<OpenWindow> m_ui;

    OpenWindow &open(const QStringList &more = {})
    {
        m_ui = std::make_unique<OpenWindow>(QStringList{m_cluster->server().context().sourceFile} + more);
        return *m_ui;
    }

    /// History then has "old", and the cluster has "new" as well.
    void recordAndGrow()
    {
        awaitRecordOf(open().session(), 1);
        m_ui.reset();
        m_cluster->add("new");
    }

private slots:
    void init()
    {
        resetHome();
        m_cluster = std::make_unique<SlowCluster>();
        m_cluster->add("old");
    }

    void cleanup()
    {
        m_ui.reset();
        m_cluster.reset();
    }

    void itOpensOnHistoryAndTurnsLiveSourceBySource()
    {
        recordAndGrow();
        m_cluster->holdBack({"everything"});
        OpenWindow &ui = open();
        EVENTUALLY(isFromHistory(ui) && tilesOf(ui) == 1);
        QVERIFY(ui.text("standInBanner").contains(QRegularExpression(R"(and \d+ ?s old)")));
        QVERIFY(!ui.text("freshness").startsWith("Live"));

        m_cluster->holdBack({"workloads"});
        EVENTUALLY(tilesOf(ui) == 2);
        QVERIFY(isFromHistory(ui));
        ui.goTo("Nodes");
        EVENTUALLY(ui.column("Name").size() == 2);
        QVERIFY(!isFromHistory(ui));
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name") == QStringList{"old"});
        QVERIFY(isFromHistory(ui));
        QVERIFY(ui.select("Name", "old"));
        EVENTUALLY(ui.text("detailTitle") == "old");

        m_cluster->holdBack({});
        EVENTUALLY(ui.column("Name").size() == 2);
        QVERIFY(!isFromHistory(ui));
        QCOMPARE(ui.text("detailTitle"), "old");
    }

    void switchingOpensOnTheHistoryOfThatContext()
    {
        SlowCluster other;
        other.server().setClusterId("second");
        other.add("far");
        OpenWindow &ui =
            open({writeFile("other.yaml", kubeconfig(other.server().cluster(), "token: t", "other"))});
        awaitRecordOf(ui.session(), 1);
        ui.goTo("Jobs");

        other.holdBack({"everything"});
        ui.switchTo("other");
        EVENTUALLY(ui.session().label().name == "other");
        QVERIFY(!isFromHistory(ui));
        other.holdBack({});
        EVENTUALLY(ui.visible<RowsView>() && ui.column("Name") == QStringList{"far"});

        m_cluster->holdBack({"everything"});
        ui.switchTo("test");
        EVENTUALLY(isFromHistory(ui) && ui.column("Name") == QStringList{"old"});
        m_ui.reset();
    }

    void aContextOpensOnlyOnWhatItRecordedItself()
    {
        const QString other =
            writeFile("other.yaml", kubeconfig(m_cluster->server().cluster(), "token: t", "other"));
        OpenWindow &ui = open({other});
        awaitRecordOf(ui.session(), 1);
        const auto lastOf = [&](const QString &name) {
            return lastMomentOf(ui.session().workspace(), *ui.session().directory().find(name), {},
                                systemNow());
        };
        QVERIFY(!lastOf("other"));

        QTest::qWait(1100);
        ui.switchTo("other");
        EVENTUALLY(ui.session().label().name == "other");
        awaitRecordOf(ui.session(), 1);
        m_cluster->add("new");
        awaitRecordOf(ui.session(), 2);
        QVERIFY(lastOf("test"));
        QCOMPARE(lastOf("test")->jobs.rows.size(), size_t(1));
    }

    void aSourceThatHadNotAnsweredRaisesNoAlarm()
    {
        m_cluster->server().api().install(nodeMetricsResource());
        m_cluster->holdBack({"v1beta1/nodes"});
        const Session &session = open().session();
        awaitRecordOf(session, 1);
        const AnalysisPtr moment =
            lastMomentOf(session.workspace(), session.directory().contexts.front(), {}, systemNow());
        QCOMPARE(moment->source(sources::nodeMetrics).state, SourceState::Loading);
    }

    void aRefusalTakesThePlaceOfHistory()
    {
        recordAndGrow();
        m_cluster->holdBack({"everything"});
        OpenWindow &ui = open();
        EVENTUALLY(isFromHistory(ui));
        m_cluster->refuse();
        m_cluster->holdBack({});
        EVENTUALLY(ui.session().link().isDown());
        EVENTUALLY(!isFromHistory(ui) && !ui.visible("headlines"));
    }

    void theHistoryOfAnEarlierClusterAtThatAddressIsDropped()
    {
        recordAndGrow();
        m_cluster->server().setClusterId("rebuilt");
        m_cluster->holdBack({"everything"});
        OpenWindow &ui = open();
        EVENTUALLY(isFromHistory(ui));
        m_cluster->holdBack({"workloads"});
        EVENTUALLY(!isFromHistory(ui));
        QCOMPARE(ui.session().analysis()->clusterId, "rebuilt");
    }

    void withNoHistoryWorkloadsHoldUpNoNodeAndNoJob()
    {
        m_cluster->holdBack({"workloads"});
        OpenWindow &ui = open();
        EVENTUALLY(tilesOf(ui) == 1);
        QVERIFY(!isFromHistory(ui));
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name") == QStringList{"old"});
        QVERIFY(!ui.session().analysis()->isSettled());
    }

    void queuesDoNotCallTheirUnloadedJobsNone()
    {
        m_cluster->holdBack({"workloads"});
        OpenWindow &ui = open();
        EVENTUALLY(tilesOf(ui) == 1);
        ui.goTo("Queues");
        QVERIFY(ui.click("Jobs in queues"));
        EVENTUALLY(ui.table("queues")->emptyText() == "The jobs are still loading.");
        m_cluster->holdBack({});
        EVENTUALLY(ui.table("queues")->emptyText().startsWith("No job"));
    }

    void aNodeDoesNotCallItsUnloadedJobsNone()
    {
        m_cluster->server().api().put(podsResource(),
                                      podOf("a/old", "old-0", {.state = "running: {}", .node = "old"}));
        m_cluster->holdBack({"jobs"});
        OpenWindow &ui = open();
        EVENTUALLY(tilesOf(ui) == 1);
        ui.goTo("Nodes");
        QVERIFY(ui.select("Name", "old") && ui.clickRow("nodeDetail", "a/old-0") && ui.click("Jobs"));
        EVENTUALLY(titlesOf(ui, "nodeDetail").endsWith("Loading…"));
        m_cluster->holdBack({});
        EVENTUALLY(titlesOf(ui, "nodeDetail").endsWith("a/old"));
    }

    void whatOnlyPodsTellAwaitsThem()
    {
        m_cluster->server().api().put(jobsResource(), jobThatIs("Failed", "a/broken"));
        m_cluster->holdBack({"pods"});
        OpenWindow &ui = open();
        EVENTUALLY(ui.session().analysis() && ui.session().analysis()->jobs.coverage == Coverage::All &&
                   ui.session().analysis()->jobTotals[JobState::Unknown] == 0);
        EVENTUALLY(ui.headline("jobs waiting").endsWith("(partial)"));
        VERIFY_CONTAINS(ui.session().analysis()->attention.at(0).detail, "The cause is still loading.");
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Why it failed").contains("Loading…"));
        ui.goTo("Failures");
        EVENTUALLY(ui.table()->emptyText() == "Loading…");

        m_cluster->holdBack({});
        EVENTUALLY(ui.table()->model()->rowCount() == 1);
        ui.goTo("Overview");
        EVENTUALLY(!ui.headline("jobs waiting").endsWith("(partial)"));
    }

    void aSlowMetricsServerDoesNotKeepTheJobsOnHistory()
    {
        recordAndGrow();
        m_cluster->server().api().install(nodeMetricsResource());
        m_cluster->holdBack({"v1beta1/nodes"});
        OpenWindow &ui = open();
        ui.goTo("Jobs");
        EVENTUALLY(ui.visible<RowsView>() && ui.column("Name").size() == 2);
        QCOMPARE(ui.session().analysis()->source(sources::nodeMetrics).state, SourceState::Loading);
    }

    void aWindowOutOfSightDrawsNothingAndCatchesUp_data()
    {
        QTest::addColumn<bool>("isMinimized");
        QTest::newRow("minimized") << true;
        QTest::newRow("hidden") << false;
    }

    void aWindowOutOfSightDrawsNothingAndCatchesUp()
    {
        QFETCH(const bool, isMinimized);
        OpenWindow &ui = open();
        awaitRecordOf(ui.session(), 1);
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name") == QStringList{"old"});
        const RowsView *table = ui.table();

        isMinimized ? ui.window().showMinimized() : ui.window().hide();
        QTest::qWait(300);
        const PaintCounter paints;
        m_cluster->add("new");
        awaitRecordOf(ui.session(), 2);
        QCOMPARE(paints.count(), 0);
        QCOMPARE(table->model()->rowCount(), 1);

        ui.window().showNormal();
        EVENTUALLY(ui.column("Name").size() == 2 && paints.count() > 0);
    }
};

BATCHSCOPE_TEST_MAIN(TestOpening)
#include "tst_opening.moc"
