#include "models/analysis/freshness.h"
#include "models/support/format.h"
#include "tests/fixtures/builtcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

QJsonObject node(const QString &name = "n1")
{
    return object(name, "status: {allocatable: {cpu: '4', memory: 16Gi, nvidia.com/gpu: '8'}}");
}

QString container(const QString &name, const QString &cpu, const QString &more = {})
{
    return u"{name: %1, resources: {requests: {cpu: %2}}, %3}"_s.arg(name, cpu, more);
}

} // namespace

class TestNodes : public QObject
{
    Q_OBJECT

private slots:
    void usageAgreesWithKubectlTop_data()
    {
        QTest::addColumn<QByteArray>("cpu");
        QTest::addColumn<QByteArray>("memory");
        const auto row = [](const char *expected, const char *cpu, const char *memory) {
            QTest::newRow(expected) << QByteArray(cpu) << QByteArray(memory);
        };
        row("50% 49% normal", "1999000001n", "8388607Ki");
        row("49% 50% normal", "1999000000n", "8Gi");
        row("80% 0% normal", "3200m", "0");
        row("110% 6% hot", "4400m", "1Gi");
        row("19% 18% cold", "799m", "3Gi");
        row("– 87% hot", "bad", "14Gi");
        row("– 6% unknown", "bad", "1Gi");
    }

    void usageAgreesWithKubectlTop()
    {
        QFETCH(QByteArray, cpu);
        QFETCH(QByteArray, memory);
        BuiltCluster cluster;
        cluster.add("Node", node());
        cluster.addSample("n1", cpu, memory);
        const NodeRow row = cluster.analyse()->nodes.rows.at(0);
        const QStringList shown{formatPercent(row.cpu.usedPercent()), formatPercent(row.memory.usedPercent()),
                                row.load ? keyOf(*row.load) : "unknown"};
        QCOMPARE(shown.join(' '), QString::fromUtf8(QTest::currentDataTag()));
    }

    void aMissingOrOldSampleIsLeftOutOfBothSides()
    {
        BuiltCluster cluster;
        for (const char *name : {"fresh", "missing", "old"})
            cluster.add("Node", node(name));
        cluster.addSample("fresh", "2", "4Gi");
        cluster.addSample("old", "4", "16Gi", 6min);
        const AnalysisPtr analysis = cluster.analyse();
        QVERIFY(!analysis->nodes.rows[1].cpu.used && !analysis->nodes.rows[2].cpu.used &&
                !analysis->nodes.rows[2].load);
        QCOMPARE(analysis->nodeTotals.cpu.usedPercent(), 50.0);
        QCOMPARE(analysis->nodeTotals.gpu.allocatable, 24.0);
    }

    void requestsFollowTheScheduler_data()
    {
        QTest::addColumn<QString>("spec");
        QTest::addColumn<QString>("status");
        QTest::addColumn<double>("cores");
        const QString one = "containers: [" + container("main", "1") + ']';
        const QString granted =
            "containerStatuses: [" + container("main", "500m", "allocatedResources: {cpu: 750m}") + ']';
        QTest::newRow("bound and pending") << one << "phase: Pending" << 1.0;
        QTest::newRow("ended") << one << "phase: Succeeded" << 0.0;
        QTest::newRow("init, sidecar and overhead")
            << u"%1, overhead: {cpu: 100m}, initContainers: [%2, %3, %4]"_s.arg(
                   one, container("a", "2"), container("s", "500m", "restartPolicy: Always"),
                   container("b", "1800m"))
            << "" << 2.4;
        QTest::newRow("pod level") << one + ", resources: {requests: {cpu: 3}}" << "" << 3.0;
        QTest::newRow("growing") << one << granted << 1.0;
        QTest::newRow("shrinking") << "containers: [" + container("main", "100m") + ']' << granted << 0.75;
        QTest::newRow("infeasible") << one
                                    << granted +
                                           ", conditions: [{type: PodResizePending, reason: Infeasible}]"
                                    << 0.75;
        QTest::newRow("unreadable") << "containers: [" + container("main", "lots") + ']' << "" << -1.0;
    }

    void requestsFollowTheScheduler()
    {
        QFETCH(QString, spec);
        QFETCH(QString, status);
        BuiltCluster cluster;
        cluster.add("Node", node());
        cluster.add("Pod", object("a/pod", u"spec: {nodeName: n1, %1}, status: {%2}"_s.arg(spec, status)));
        QTEST(cluster.analyse()->nodes.rows.at(0).cpu.requested.value_or(-1), "cores");
    }

    void totalsFollowEachChange()
    {
        BuiltCluster cluster;
        const auto held = [&] { return cluster.analyse({"other"})->nodes.rows.at(0).gpu.requested; };
        cluster.add("Node", node());
        cluster.add("Pod", object("a/pod", podSpec("nvidia.com/gpu: 2")));
        QCOMPARE(held(), 0.0);
        cluster.add("Pod", object("a/pod", podSpec("nvidia.com/gpu: 2", "nodeName: n1")));
        cluster.add("Pod", object("b/pod", podSpec("nvidia.com/gpu: 3", "nodeName: n1")));
        QCOMPARE(held(), 5.0);
        cluster.snapshot().pods.replace("b", {});
        QCOMPARE(held(), 2.0);
        cluster.snapshot().pods.remove("a/pod");
        QVERIFY(cluster.snapshot().pods.totals().byNode.isEmpty());
        cluster.narrow(sources::pods, {"a"});
        QVERIFY(!held());
    }

    void freshnessGoesByTheClockToo()
    {
        const Timestamp now = systemNow();
        const std::vector<Source> read{{.state = SourceState::Ok, .coverage = Coverage::All}};
        QCOMPARE(freshnessOf({LinkState::Live, {}, now - 2s}, read, now).text, "Live, 2 s ago");
        QCOMPARE(freshnessOf({LinkState::Live, {}, now - 3h}, read, now).text, "Stale, 3 h old");
        QCOMPARE(freshnessOf({LinkState::Lost, {}, now - 5s}, read, now).text, "Stale, 5 s old");
        QCOMPARE(freshnessOf({LinkState::Lost}, {}, now).text, "Not connected");
        QCOMPARE(
            freshnessOf({LinkState::Live, {}, now}, {{.state = SourceState::Stale, .readAt = now - 40s}}, now)
                .text,
            "1 source stale, 40 s old");
    }
};

BATCHSCOPE_TEST_MAIN(TestNodes)
#include "tst_nodes.moc"
