#include "models/analysis/analyser.h"
#include "models/nodes/gpureadings.h"
#include "tests/fixtures/builtcluster.h"
#include "tests/fixtures/failingjobs.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Each metric is of GPU 3, without its prefix. The other seven are idle and sound.
void readGpus(BuiltCluster &cluster, const QMap<QString, double> &metrics, Duration age = 0s)
{
    GpuSamples readings;
    for (const QChar gpu : u"0124567"_s)
        readings.add("n0", "DCGM_FI_DEV_GPU_UTIL", {{"gpu", gpu}}, 0, systemNow() - age);
    QByteArray page = metrics.contains("GPU_UTIL") ? "" : "DCGM_FI_DEV_FB_USED{gpu=\"3\"} 0\n";
    for (const auto &[name, value] : metrics.asKeyValueRange())
        page += u"DCGM_FI_DEV_%1{gpu=\"3\"} %2\n"_s.arg(name, QString::number(value, 'f', 0)).toUtf8();
    readings.addPage("n0", *Exposition::parse(page), systemNow() - age);
    takeGpuReadings(cluster.snapshot(), JobIndex(cluster.snapshot()), readings.take());
}

/// "state kind:device ...", and the kinds of finding that it has.
QString healthOfNode(const BuiltCluster &cluster, const QString &name = "n0")
{
    const AnalysisPtr analysis = cluster.analyse();
    const NodeHealth &health = std::ranges::find(analysis->nodes.rows, name, &NodeRow::name)->health;
    QStringList words{keyOf(health.state)};
    for (const NodeProblem &problem : health.problems)
        words.append(keyOf(problem.kind) + (problem.device.isEmpty() ? "" : ':' + problem.device));
    const auto findings =
        std::ranges::count(analysis->findings.rows, keyOf(health.state) + "-node " + name, &Finding::id);
    if (findings != (health.state >= Health::Suspect ? 1 : 0) ||
        findings != std::ranges::count(analysis->findings.rows, name, &Finding::subject))
        words.append("with the wrong findings");
    return words.join(' ');
}

/// Each job is "namespace node exitCode".
BuiltCluster withEnded(const QStringList &jobs, double minutes = 10)
{
    BuiltCluster cluster;
    for (const char *name : {"n0", "n1"})
        cluster.add("Node", gpuNode(name, {}, "x: 1"));
    for (int number = 0; const QString &line : jobs) {
        const QStringList words = line.split(' ');
        const QString job = u"%1/job-%2"_s.arg(words[0]).arg(number++);
        cluster.add("Job", jobThatIs(words[2] == "0" ? "Complete" : "Failed", job, {}, minutes));
        cluster.add("Pod",
                    podOf(job, job.section('/', 1),
                          {.state = exited(words[2].toInt(), words.value(3, "Error"), minutes, minutes + 5),
                           .node = words[1]}));
    }
    return cluster;
}

QStringList times(int count, const QString &line)
{
    return QStringList(count, line);
}

} // namespace

class TestHealth : public QObject
{
    Q_OBJECT

private slots:
    void eachReading_data()
    {
        using Metrics = QMap<QString, double>;
        QTest::addColumn<Metrics>("metrics");
        QTest::addColumn<QString>("health");
        for (const int code :
             {46, 48, 54, 62, 64, 74, 79, 95, 110, 119, 120, 136, 140, 143, 151, 155, 156, 158})
            QTest::addRow("hardware %d", code) << Metrics{{"XID_ERRORS", code}} << "faulty xid:3";
        for (const int code : {63, 92, 94, 109, 999})
            QTest::addRow("doubtful %d", code) << Metrics{{"XID_ERRORS", code}} << "suspect xid:3";
        for (const int code : {0, 11, 13, 31, 32, 43, 45, 68, 69, 2'147'483'632, 2'147'483'635})
            QTest::addRow("harmless %d", code) << Metrics{{"XID_ERRORS", code}} << "ok";
        QTest::newRow("old code") << Metrics{{"XID_ERRORS", 79}, {"GPU_UTIL", 90}} << "suspect xid:3";
        QTest::newRow("double bits") << Metrics{{"ECC_DBE_VOL_TOTAL", 2}} << "faulty ecc:3";
        QTest::newRow("remap failure") << Metrics{{"ROW_REMAP_FAILURE", 1}} << "faulty row-remap:3";
        QTest::newRow("remap failed") << Metrics{{"ROW_REMAP_FAILED", 1}} << "faulty row-remap:3";
        QTest::newRow("remap pending") << Metrics{{"ROW_REMAP_PENDING", 1}} << "suspect row-remap:3";
        for (const int bit : {0x8, 0x20, 0x40, 0x80})
            QTest::addRow("slowed %d", bit)
                << Metrics{{bit == 0x8 ? "CLOCK_THROTTLE_REASONS" : "CLOCKS_EVENT_REASONS", bit | 0x4}}
                << "suspect throttling:3";
        QTest::newRow("the worst first")
            << Metrics{{"CLOCKS_EVENT_REASONS", 0x40}, {"XID_ERRORS", 48}} << "faulty xid:3 throttling:3";
        QTest::newRow("normal life") << Metrics{{"ECC_SBE_VOL_TOTAL", 400},
                                                {"ECC_DBE_AGG_TOTAL", 3},
                                                {"CORRECTABLE_REMAPPED_ROWS", 2},
                                                {"UNCORRECTABLE_REMAPPED_ROWS", 1},
                                                {"GPU_TEMP", 92},
                                                {"CLOCKS_EVENT_REASONS", 0x5},
                                                {"ECC_DBE_VOL_TOTAL", 9.223372036854775e18}}
                                     << "ok";
    }

    void eachReading()
    {
        using Metrics = QMap<QString, double>;
        QFETCH(const Metrics, metrics);
        BuiltCluster cluster;
        cluster.add("Node", gpuNode("n0"));
        readGpus(cluster, metrics);
        QTEST(healthOfNode(cluster), "health");
    }

    void aGpuThatTheExporterLacksIsNotHealthy()
    {
        for (const auto &[count, health] : {std::pair(8, "ok"), {9, "unknown"}}) {
            BuiltCluster cluster;
            cluster.add("Node", gpuNode("n0", {}, u"nvidia.com/gpu: %1"_s.arg(count), {},
                                        u"nvidia.com/gpu.count: '%1'"_s.arg(count)));
            readGpus(cluster, {});
            QCOMPARE(healthOfNode(cluster), health);
        }
    }

    void unreadGpusAreNotHealthy()
    {
        BuiltCluster cluster;
        cluster.add("Node", gpuNode("n0"));
        QCOMPARE(healthOfNode(cluster), "unknown");
        readGpus(cluster, {{"XID_ERRORS", 79}}, 6min);
        QCOMPARE(healthOfNode(cluster), "unknown");
    }

    void anXidIsDatedOnlyWhenItIsSeenToChangeAndNoProgramHidesIt()
    {
        BuiltCluster cluster;
        cluster.add("Node", gpuNode("n0"));
        const auto problem = [&] { return cluster.analyse()->nodes.rows.at(0).health.problems.at(0); };
        readGpus(cluster, {{"XID_ERRORS", 94}}, 3min);
        QVERIFY(!problem().since);
        readGpus(cluster, {{"XID_ERRORS", 62}}, 2min);
        const std::optional<Timestamp> since = problem().since;
        QVERIFY(since);
        readGpus(cluster, {{"XID_ERRORS", 45}}, 1min);
        QCOMPARE(problem().since, since);
        VERIFY_CONTAINS(problem().message, "XID 62");
        readGpus(cluster, {{"XID_ERRORS", 0}});
        QCOMPARE(healthOfNode(cluster), "ok");
    }

    void eachNodeObject_data()
    {
        QTest::addColumn<QJsonObject>("node");
        QTest::addColumn<QString>("health");
        const auto with = [](const QString &type, const QString &status, const QString &reason = {},
                             double minutes = 30) {
            return gpuNode("n0", conditionAt(type, reason, minutes, "status: '" + status + '\''));
        };
        const QString labelled = "nvidia.com/gpu.count: '8'";
        QTest::newRow("down") << with("Ready", "Unknown") << "faulty not-ready";
        QTest::newRow("restarting") << with("Ready", "False", {}, 0) << "unknown";
        for (const char *type :
             {"KernelDeadlock", "ReadonlyFilesystem", "XidCriticalError", "GPUMissing", "KubeletProblem"}) {
            QTest::newRow(type) << with(type, "True") << "faulty condition";
            QTest::addRow("no %s", type) << with(type, "False") << "ok";
        }
        QTest::newRow("NVSentinel") << with("GpuMemWatch", "True", "GpuMemWatchIsNotHealthy")
                                    << "faulty condition";
        QTest::newRow("EKS, bad") << with("AcceleratedHardwareReady", "False") << "faulty condition";
        QTest::newRow("EKS, good") << with("KernelReady", "True") << "ok";
        QTest::newRow("EKS, silent") << with("KernelReady", "Unknown") << "ok";
        for (const char *type : {"DiskPressure", "FrequentKubeletRestart", "IBLinkFlapping"})
            QTest::newRow(type) << with(type, "True") << "suspect condition";
        QTest::newRow("unlisted") << with("SysctlChanged", "True") << "ok";
        QTest::newRow("one unhealthy")
            << gpuNode("n0", {}, "amd.com/gpu: 7", "amd.com/gpu: 8") << "faulty unhealthy-devices";
        QTest::newRow("plugin restarts")
            << gpuNode("n0", {}, "nvidia.com/gpu: 0", "nvidia.com/gpu: 8") << "suspect unhealthy-devices";
        QTest::newRow("one missing") << gpuNode("n0", {}, "nvidia.com/gpu: 7", {}, labelled)
                                     << "faulty missing-gpus";
        QTest::newRow("shared, one missing")
            << gpuNode("n0", {}, "nvidia.com/gpu: 28", {}, labelled + ", nvidia.com/gpu.replicas: '4'")
            << "faulty missing-gpus";
        QTest::newRow("some under MIG")
            << gpuNode("n0", {}, "nvidia.com/gpu: 6, nvidia.com/mig-1g.10gb: 14", {}, labelled) << "ok";
        QTest::newRow("no plugin") << gpuNode("n0", {}, "nvidia.com/gpu: 0", {}, labelled) << "ok";
        QTest::newRow("just joined") << gpuNode("n0", conditionAt("Ready", {}, 2), "nvidia.com/gpu: 4",
                                                "nvidia.com/gpu: 6", labelled)
                                     << "ok";
        QJsonObject cordoned = gpuNode("n0");
        cordoned["spec"] = yaml("{unschedulable: true, taints: [{key: repair, effect: NoSchedule}]}");
        QTest::newRow("cordoned") << cordoned << "ok";
    }

    void eachNodeObject()
    {
        QFETCH(const QJsonObject, node);
        BuiltCluster cluster;
        cluster.add("Node", node);
        readGpus(cluster, {});
        QTEST(healthOfNode(cluster), "health");
    }

    void aGpuLabelMeansNothingUnderDra()
    {
        BuiltCluster cluster;
        cluster.add("Node", gpuNode("n0", {}, "nvidia.com/gpu: 2", {}, "nvidia.com/gpu.count: '8'"));
        cluster.add("Pod",
                    podOf("a/job", "p", {.state = runningFor(5), .spec = "resourceClaims: [{name: gpu}]"}));
        readGpus(cluster, {});
        QCOMPARE(healthOfNode(cluster), "ok");
    }

    void aFindingNamesTheJobsAtRiskAndTheCommand()
    {
        BuiltCluster cluster;
        cluster.add("Node", gpuNode("n0"));
        cluster.add("Job", jobThatIs({}, "a/runs"));
        cluster.add("Pod", podOf("a/runs", "p", {runningFor(5)}));
        readGpus(cluster, {{"ROW_REMAP_FAILURE", 1}});
        const Analysis analysis = analysisFromScratch(
            cluster.snapshot(), {.kubectl = {"my prod; rm", "/my files/config"}}, systemNow());
        const Finding &finding =
            *std::ranges::find(analysis.findings.rows, FindingKind::FaultyNode, &Finding::kind);
        QCOMPARE(finding.message,
                 "GPU 3 could not remap a bad row of its memory. The job a/runs is at risk there.");
        QCOMPARE(finding.command,
                 "kubectl cordon n0 '--context=my prod; rm' '--kubeconfig=/my files/config'");
        QCOMPARE(analysis.attention.front().title, "1 node is faulty");
    }

    void aLemonFailsUnrelatedJobsFarMoreThanOtherNodes()
    {
        const QStringList unlucky{"a n0 1", "b n0 137", "b n0 1"};
        const QStringList elsewhere = times(2, "a n1 1") + times(10, "c n1 0");
        QCOMPARE(healthOfNode(withEnded(unlucky + elsewhere)), "suspect repeated-failures");
        QCOMPARE(healthOfNode(withEnded(unlucky + elsewhere), "n1"), "ok");
        QCOMPARE(healthOfNode(withEnded(unlucky + times(3, "c n0 0") + times(10, "c n1 0"))),
                 "suspect repeated-failures");

        QCOMPARE(healthOfNode(withEnded(unlucky + elsewhere, 25 * 60)), "ok");
        QCOMPARE(healthOfNode(withEnded(unlucky.first(2) + elsewhere)), "ok");
        QCOMPARE(healthOfNode(withEnded(unlucky + times(4, "c n0 0") + times(10, "c n1 0"))), "ok");
        // One team's sweep, jobs that ran out of their own memory, and failures everywhere say nothing of the
        // node.
        QCOMPARE(healthOfNode(withEnded(times(9, "a n0 1") + elsewhere)), "ok");
        QCOMPARE(healthOfNode(withEnded(QStringList{"a n0 137 OOMKilled", "b n0 137 OOMKilled", "c n0 1"} +
                                        elsewhere)),
                 "ok");
        QCOMPARE(healthOfNode(withEnded(unlucky + times(5, "a n1 1") + times(5, "c n1 0"))), "ok");
    }

    void jobsThatSucceededAndWereDeletedStillClearANode()
    {
        BuiltCluster cluster = withEnded(QStringList{"a n0 1", "b n0 1", "c n0 1"} + times(10, "c n1 0"));
        for (const char *job : {"w", "x", "y", "z"})
            cluster.snapshot().memory.noteEnding("n0", job, systemNow() - 1h);
        QCOMPARE(healthOfNode(cluster), "ok");
    }

    void theNodesOfVictimsAreNoLemons()
    {
        BuiltCluster cluster =
            withEnded(QStringList{"a n1 137 OOMKilled", "b n1 137 OOMKilled", "c n1 137 OOMKilled"} +
                      times(10, "c n1 0"));
        for (const char *job : {"a/job-0", "b/job-1", "c/job-2"})
            cluster.add("Pod", podOf(job, "victim", {exited(1, "Error", 9.5)}));
        QCOMPARE(healthOfNode(cluster), "ok");
    }
};

BATCHSCOPE_TEST_MAIN(TestHealth)
#include "tst_health.moc"
