#include "models/metrics/observation.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/keyring.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/charts/timecard.h"
#include "widgets/pages/activity/activitytotals.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPromise>

#include <httplib.h>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr int failedColumn = 8;

SeriesSet dataOf(const TimeCard *card)
{
    return card->feed().data() ? *card->feed().data() : SeriesSet();
}

QStringList shownBy(const TimeCard *card)
{
    return card ? describeTotals(dataOf(card)) : QStringList();
}

Duration rangeOf(const TimeCard *card)
{
    const TimeRange range = dataOf(card).grid.range;
    return range.to - range.from;
}

} // namespace

class TestTimeCharts : public QObject
{
    Q_OBJECT

    Keyring m_keyring;

private slots:
    void init() { resetHome(); }

    void oneGlanceSaysWhoCreatedHowMany()
    {
        FakeServer server;
        const QString created = "creationTimestamp: '" + toRfc3339(systemNow() - 20min) + '\'';
        for (const char *name : {"speech/a", "speech/b", "vision/c"})
            server.api().put({"kubeflow.org", "tfjobs", "v1"}, object(name, {}, created));
        OpenWindow ui({server.context().sourceFile});
        ui.goTo("Activity");
        EVENTUALLY(ui.column("Created") == (QStringList{"2", "1"}));
        QCOMPARE(ui.column("Namespace"), (QStringList{"speech", "vision"}));
        QCOMPARE(ui.column("Framework"), (QStringList{"TFJob", "TFJob"}));
        QCOMPARE(ui.column("Operator: created"), (QStringList{"–", "–"}));
        VERIFY_CONTAINS(ui.text("totalsSubtitle"), "of the range recorded");

        QVERIFY(ui.click("By namespace"));
        ui.pick("namespaceFilter", "vision");
        EVENTUALLY(shownBy(ui.visible<TimeCard>("jobs-created-card")) == QStringList{"vision 1"});
        ui.pick("timeRange", "Last 15 min");
        EVENTUALLY(ui.column("Created").isEmpty());
    }

    void chartsShareTheirRangeCrosshairAndZoom()
    {
        OpenWindow ui(Workspace{.demo = std::make_shared<Demo>(), .demoOnly = true});
        ui.goTo("Activity");
        ui.pick("timeRange", "Last 7 days");
        EVENTUALLY(ui.visible<TimeCard>("operator-jobs-created-card") &&
                   rangeOf(ui.visible<TimeCard>("operator-jobs-created-card")) == 7 * 24h);
        const auto *other = ui.visible<TimeCard>("operator-jobs-created-card");
        const double share = dataOf(other).recordedShare();
        QVERIFY(share > 0.9 && share < 0.95);
        QVERIFY(!QDir(pathInHome(".local/share/batchscope")).exists());

        auto *view = ui.visible<FigureView>("jobs-created");
        auto *otherView = other->findChild<FigureView *>();
        // The second is below the fold, where only a grab paints it.
        EVENTUALLY(view->isDrawn() && view->hitAreas().size() > 28 && !otherView->grab().isNull() &&
                   otherView->isDrawn());
        const QPoint from = view->hitAreas().at(20).rect.center().toPoint();
        const QPoint to = view->hitAreas().at(28).rect.center().toPoint();
        const QImage before = otherView->grab().toImage();
        QTest::mousePress(view, Qt::LeftButton, {}, from);
        QTest::mouseMove(view, to);
        QVERIFY(otherView->grab().toImage() != before);
        QTest::mouseRelease(view, Qt::LeftButton, {}, to);
        EVENTUALLY(std::chrono::abs(rangeOf(other) - 24h) < 1h);
        VERIFY_CONTAINS(ui.visible<QComboBox>("timeRange")->currentText(), " from ");
    }

    void aCountOpensTheJobsBehindIt()
    {
        FakeServer server;
        const QString created = "creationTimestamp: '" + toRfc3339(systemNow() - 20min) + '\'';
        const Resource tfJobs{"kubeflow.org", "tfjobs", "v1"};
        server.api().put(tfJobs, object("speech/fine", conditions({"Succeeded"}), created));
        server.api().put(tfJobs, object("speech/broken", conditions({"Failed"}), created));
        server.api().put(tfJobs, object("vision/other", conditions({"Failed"}), created));
        OpenWindow ui({server.context().sourceFile});
        ui.goTo("Activity");
        EVENTUALLY(ui.column("Failed") == (QStringList{"1", "1"}) &&
                   ui.column("Created") == (QStringList{"2", "1"}));
        ui.table()->setCurrentIndex(ui.table()->model()->index(0, failedColumn));
        QTest::keyClick(ui.table(), Qt::Key_Return);

        auto *list = ui.visible<QTableView>("events");
        QVERIFY(list);
        EVENTUALLY(list->model()->rowCount() == 1);
        QCOMPARE(list->model()->index(0, 0).data(), "broken");
        list->setCurrentIndex(list->model()->index(0, 0));
        QTest::keyClick(list, Qt::Key_Return);
        EVENTUALLY(ui.column("Name") == QStringList{"broken"} && ui.column("State") == QStringList{"Failed"});
    }

    void aCountListsItsOwnRangeWhileOthersLoad()
    {
        TimeRange counted;
        const auto answerOnlyFailed = [&](const SeriesQuery &query, TimeRange range) {
            if (query.metric != metric::counting("jobs", "failed"))
                return QFuture<SeriesSet>();
            const SeriesSet set{
                .grid = TimeGrid::covering(range, 0s),
                .series = {{.labels = {{"resource", "jobs.batch"}, {"job_namespace", "a"}}, .overall = 2}}};
            counted = set.grid.range;
            QPromise<SeriesSet> answer;
            answer.start();
            answer.addResult(set);
            answer.finish();
            return answer.future();
        };
        Timeline timeline(answerOnlyFailed, systemNow, 1h);
        std::optional<TimeRange> listed;
        ActivityTotals totals(timeline, [&](const EventQuery &query) {
            listed = query.range;
            return QFuture<std::vector<ObjectEvent>>();
        });
        totals.show();
        totals.setScope(Scope());

        auto *table = totals.findChild<QTableView *>();
        EVENTUALLY(table->model()->index(0, failedColumn).data() == "2");
        table->setCurrentIndex(table->model()->index(0, failedColumn));
        QTest::keyClick(table, Qt::Key_Return);
        QVERIFY(listed);
        QCOMPARE(listed->from, counted.from);
        QCOMPARE(listed->to, counted.to);
    }

    void theDemoNamesAsManyJobsAsItCounts()
    {
        OpenWindow ui(Workspace{.demo = std::make_shared<Demo>(), .demoOnly = true});
        ui.goTo("Activity");
        EVENTUALLY(ui.column("Failed").value(0).toInt() > 0);
        const int count = ui.column("Failed").first().toInt();
        ui.table()->setCurrentIndex(ui.table()->model()->index(0, failedColumn));
        QTest::keyClick(ui.table(), Qt::Key_Return);
        EVENTUALLY(ui.visible<QTableView>("events")->model()->rowCount() == count);
    }

    void aPrometheusGetsItsOwnTokenAndNeverTheClusters()
    {
        const FakeServer server;
        std::mutex mutex;
        QSet<QString> sent;
        const HttpServer prometheus([&](const httplib::Request &request, httplib::Response &response) {
            const std::scoped_lock lock(mutex);
            sent.insert(QString::fromStdString(request.get_header_value("Authorization")));
            response.status = request.get_header_value("Authorization") == "Bearer mistyped" ? 401 : 200;
            response.set_content(toBytes({{"status", "success"}}).toStdString(), "text/plain");
        });
        const auto hasSent = [&](const QSet<QString> &expected) {
            const std::scoped_lock lock(mutex);
            return sent == expected;
        };
        OpenWindow ui({server.context().sourceFile});
        ui.goTo("Sources");
        QVERIFY(ui.click("Prometheus…"));
        QTest::keyClicks(ui.visible<QLineEdit>("prometheusAddress"), "http://prometheus.test");
        QTest::keyClicks(ui.visible<QLineEdit>("prometheusToken"), "typed-secret");
        QVERIFY(ui.click("Save"));
        VERIFY_CONTAINS(ui.text("problem"), "only over https");
        ui.visible<QLineEdit>("prometheusAddress")->setText(prometheus.url()->toString());
        QVERIFY(ui.click("Save"));
        EVENTUALLY(hasSent({"Bearer typed-secret"}));
        QCOMPARE(ourFilesContaining("typed-secret"), QStringList());

        QVERIFY(ui.click("Prometheus…"));
        QTest::keyClicks(ui.visible<QLineEdit>("tokenCommand"), "echo printed-token");
        QVERIFY(ui.click("Save"));
        EVENTUALLY(hasSent({"Bearer typed-secret", "Bearer printed-token"}));

        QVERIFY(ui.click("Prometheus…"));
        QTest::keyClicks(ui.visible<QLineEdit>("prometheusToken"), "mistyped");
        QVERIFY(ui.click("Save"));
        EVENTUALLY(ui.text("outcomeBanner").contains("keeps the earlier token"));
        QCOMPARE(Keyring::lookup(".prometheus " + prometheus.url()->toString()), "typed-secret");
    }
};

BATCHSCOPE_TEST_MAIN(TestTimeCharts)
#include "tst_timecharts.moc"
