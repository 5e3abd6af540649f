#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/keyring.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/charts/timecard.h"

#include <QComboBox>
#include <QLineEdit>

#include <httplib.h>

using namespace batchscope;
using namespace batchscope::test;

namespace {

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
        QCOMPARE(ui.column("operator").count("–"), 10);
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

    void aMetricIsFoundFilteredGroupedAndPinned()
    {
        FakeServer server;
        server.api().put(podsResource(), object("volcano/scheduler", "status: {phase: Running}",
                                                "labels: {app: volcano-scheduler}"));
        server.setFault([](const SeenRequest &request) {
            const QByteArray page = "share{queue=\"<b>a\",zone=\"x\"} 1\nshare{queue=\"b\",zone=\"x\"} "
                                    "2\nshare{queue=\"b\",zone=\"y\"} 4\n";
            return request.path.endsWith("/proxy/metrics") ? std::optional(Answer{200, page}) : std::nullopt;
        });
        OpenWindow ui({server.context().sourceFile});
        ui.goTo("Metrics");
        EVENTUALLY(ui.session().analysis() && ui.session().analysis()->metrics.contains("share"));
        QTest::keyClicks(ui.visible<QLineEdit>(), "SHAR");
        QTest::keyClick(ui.visible<QLineEdit>(), Qt::Key_Return);
        EVENTUALLY(shownBy(ui.visible<TimeCard>()) == QStringList{"7"});
        ui.pick("metricGroup", "By queue");
        ui.pick("metricFilter", "zone=x");
        const QStringList expected{"<b>a 1", "b 2"};
        EVENTUALLY(shownBy(ui.visible<TimeCard>()) == expected);

        QVERIFY(ui.click("Pin to Overview"));
        ui.session().reconnect();
        ui.goTo("Overview");
        EVENTUALLY(shownBy(ui.visible<TimeCard>()) == expected);
        QVERIFY(ui.click("Unpin"));
        EVENTUALLY(!ui.visible<TimeCard>());
        QVERIFY(Settings().forContext("test")->pins.isEmpty());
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
        QVERIFY(ui.click("Metrics settings…"));
        QTest::keyClicks(ui.visible<QLineEdit>("prometheusAddress"), "http://prometheus.test");
        QTest::keyClicks(ui.visible<QLineEdit>("prometheusToken"), "typed-secret");
        QVERIFY(ui.click("Save"));
        VERIFY_CONTAINS(ui.text("problem"), "only over https");
        ui.visible<QLineEdit>("prometheusAddress")->setText(prometheus.url()->toString());
        QVERIFY(ui.click("Save"));
        EVENTUALLY(hasSent({"Bearer typed-secret"}));
        QCOMPARE(ourFilesContaining("typed-secret"), QStringList());

        QVERIFY(ui.click("Metrics settings…"));
        QTest::keyClicks(ui.visible<QLineEdit>("tokenCommand"), "echo printed-token");
        QVERIFY(ui.click("Save"));
        EVENTUALLY(hasSent({"Bearer typed-secret", "Bearer printed-token"}));

        QVERIFY(ui.click("Metrics settings…"));
        QTest::keyClicks(ui.visible<QLineEdit>("prometheusToken"), "mistyped");
        QVERIFY(ui.click("Save"));
        EVENTUALLY(ui.text("outcomeBanner").contains("keeps the earlier token"));
        QCOMPARE(Keyring::lookup(".prometheus " + prometheus.url()->toString()), "typed-secret");
    }
};

BATCHSCOPE_TEST_MAIN(TestTimeCharts)
#include "tst_timecharts.moc"
