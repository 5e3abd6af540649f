#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/outages.h"

using namespace batchscope;
using namespace batchscope::test;

/// How long each step takes is measured by tests/bench/bench_liveness.cpp.
class TestRecovery : public QObject
{
    Q_OBJECT

    Outages m_outages;

private slots:
    void initTestCase()
    {
        m_outages.cluster().installKind("ray.io/v1", "RayJob");
        m_outages.cluster().create("ray.io/v1", "RayJob", object("default/stays"));
    }

    void theWindowSaysStaleAndThenCatchesUp_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; const Outages::Outage &outage : m_outages.all())
            QTest::newRow(outage.name) << index++;
    }

    void theWindowSaysStaleAndThenCatchesUp()
    {
        QFETCH(int, index);
        const Outages::Outage outage = m_outages.all().at(size_t(index));
        m_outages.cluster().createJob("default/missed");
        MonitorOptions options = quickOptions();
        options.pacing.probeTimeout = 3s;
        OpenWindow ui({m_outages.kubeconfigFile()}, options);
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name").size() == 2 && ui.text("freshness").startsWith("Live"));

        outage.begin();
        EVENTUALLY(ui.text("freshness").startsWith("Stale, ") && ui.text("count") == "Stale · 2 jobs");
        VERIFY_CONTAINS(ui.text("staleBanner"), "This is how things stood at");
        ControlPlane::deleteFromEtcd("/registry/jobs/default/missed");
        QCOMPARE(ui.column("Name").size(), 2);

        outage.end();
        EVENTUALLY(ui.column("Name") == QStringList{"stays"} && ui.text("freshness").startsWith("Live"));
        QVERIFY(!ui.visible("staleBanner"));
    }
};

BATCHSCOPE_TEST_MAIN(TestRecovery)
#include "tst_recovery.moc"
