#include "tests/fixtures/measuring.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/outages.h"

using namespace batchscope;
using namespace batchscope::test;

/// How soon the real window, at the product's own pace, shows what happens to a real API server.
class BenchLiveness : public QObject
{
    Q_OBJECT

    Outages m_outages;
    OpenWindow m_ui{{m_outages.kubeconfigFile()}, MonitorOptions()};

    bool isLive() const { return m_ui.text("freshness").startsWith("Live"); }

    /// A failure tells both sides, since it may not come again.
    double secondsUntilShown(const std::function<bool()> &condition)
    {
        return secondsUntil(condition, [this] {
            return u"The window says \"%1\" and \"%2\". The server's log ends:\n%3"_s.arg(
                m_ui.text("freshness"), m_ui.text("staleBanner"),
                m_outages.cluster().apiServer().log().right(4000));
        });
    }

private slots:
    void initTestCase()
    {
        m_ui.goTo("Jobs");
        EVENTUALLY(isLive());
    }

    void aCreatedJobAppears()
    {
        double worst = 0;
        for (int i = 0; i < 20; ++i) {
            const QString name = "job-" + QString::number(i);
            worst = std::max(worst, secondsUntil([&, created = false]() mutable {
                                 if (!std::exchange(created, true))
                                     m_outages.cluster().createJob("default/" + name);
                                 return m_ui.column("Name").contains(name);
                             }));
        }
        qInfo("from starting kubectl to the row, worst of 20: %.2f s", worst);
        expectAtMost("seconds until a new job is on screen", worst, 1);
    }

    void outages()
    {
        for (int i = 0; const Outages::Outage &outage : m_outages.all()) {
            const QString missed = "job-" + QString::number(i++);
            outage.begin();
            const double stale =
                secondsUntilShown([this] { return m_ui.text("freshness").startsWith("Stale"); });
            ControlPlane::deleteFromEtcd("/registry/jobs/default/" + missed);
            // Long enough for every retry to have slowed to its longest wait.
            QTest::qWait(20'000);
            outage.end();
            const double right =
                secondsUntilShown([&] { return isLive() && !m_ui.column("Name").contains(missed); });
            qInfo("%s: stale after %.1f s; right %.1f s after the server was ready", outage.name, stale,
                  right);
            expectAtMost(u"%1: seconds until stale"_s.arg(outage.name), stale, 15);
            expectAtMost(u"%1: seconds until right again"_s.arg(outage.name), right, 35);
        }
    }
};

BATCHSCOPE_TEST_MAIN(BenchLiveness)
#include "bench_liveness.moc"
