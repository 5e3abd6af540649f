#include "models/analysis/headlines.h"
#include "models/nodes/gpureadings.h"
#include "tests/fixtures/builtcluster.h"
#include "tests/fixtures/testing.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

QJsonObject node(const QString &name, const QString &devices = "nvidia.com/gpu: 4",
                 const QString &labels = {}, const QString &spec = {})
{
    return object(name,
                  u"spec: {%1}, status: {allocatable: {cpu: 10, memory: 10Gi, %2}}"_s.arg(spec, devices),
                  "labels: {" + labels + '}');
}

void addRunningJob(BuiltCluster &cluster, const QString &name, const QString &limits,
                   const QStringList &nodes)
{
    cluster.add("Job", object("a/" + name));
    for (const QString &on : nodes)
        cluster.add("Pod", object(u"a/%1-%2"_s.arg(name, on),
                                  podSpec(limits, "nodeName: " + on) + ", status: {phase: Running}",
                                  ownedBy("batch/v1", "Job", "a/" + name)));
}

/// Each line is "GPU POD UTILIZATION", with "-" for no pod.
void readGpus(BuiltCluster &cluster, const QString &node, const QStringList &lines, Duration age = 0s)
{
    GpuSamples readings;
    for (const QString &line : lines) {
        const QStringList words = line.split(' ');
        readings.add(node, "DCGM_FI_DEV_GPU_UTIL",
                     {{"gpu", words[0]},
                      {"UUID", node + words[0]},
                      {"namespace", "a"},
                      {"pod", words[1] == "-" ? "" : words[1]}},
                     words[2].toDouble(), systemNow() - age);
    }
    setIdleThreshold(cluster.snapshot(), LoadRules().idlePercent);
    takeGpuReadings(cluster.snapshot(), JobIndex(cluster.snapshot()), readings.take());
}

QString findingOf(const BuiltCluster &cluster, FindingKind kind)
{
    QStringList lines;
    for (const AnalysisPtr analysis = cluster.analyse(); const Finding &finding : analysis->findings.rows) {
        if (finding.kind == kind)
            lines.append(finding.subject + ": " + finding.message);
    }
    return lines.join('\n');
}

QString headlineOf(const BuiltCluster &cluster, Headline::Of of)
{
    return allHeadlinesOf(*cluster.analyse()).at(size_t(of)).describe();
}

} // namespace

class TestLoad : public QObject
{
    Q_OBJECT

private slots:
    void aSharedCardsOwnSeriesIsItsReadingInAnyOrder()
    {
        const QList<QList<std::pair<Labels, double>>> ways{
            {{{}, 87}, {{{"pod", "a"}, {"vgpu", "0"}}, 92}, {{{"pod", "b"}, {"vgpu", "1"}}, 0}},
            {{{{"pod", "exporter"}}, 87},
             {{{"pod", "exporter"}, {"exported_pod", "a"}}, 92},
             {{{"pod", "exporter"}, {"exported_pod", "b"}}, 0}},
            {{{{"pod", "exporter"}}, 87}, {{{"pod", "a"}}, 85}, {{{"pod", "b"}}, 0}}};
        for (const auto &series : ways) {
            std::array order{0, 1, 2};
            for (bool goesOn = true; goesOn; goesOn = std::ranges::next_permutation(order).found) {
                GpuSamples readings;
                for (const int index : order) {
                    Labels labels = series[index].first;
                    labels.insert({{"gpu", "0"}, {"UUID", "u"}});
                    readings.add("n", "DCGM_FI_DEV_GPU_UTIL", labels, series[index].second, {});
                }
                QCOMPARE(readings.take()["n"].utilization(), 87);
            }
        }
    }

    void theFirstReleasesNamesAreRead()
    {
        GpuSamples readings;
        const QByteArray labels = "{gpu=\"0\",uuid=\"u\",pod_name=\"p\",pod_namespace=\"a\"} ";
        readings.addPage("n",
                         *Exposition::parse("dcgm_gpu_utilization" + labels + "40\ndcgm_fb_used" + labels +
                                            "1\ndcgm_fb_free" + labels + "3\n"),
                         {});
        const GpuDevice device = readings.take()["n"].devices.at(0);
        QCOMPARE(device.utilization, 40);
        QCOMPARE(device.memoryTotal, 4 << 20);
        QCOMPARE(device.uuid, "u");
        QCOMPARE(device.pods, QStringList{"a/p"});
    }

    void loadGoesByTheMeanOnceThereIsOne()
    {
        BuiltCluster cluster;
        cluster.add("Node", node("n"));
        const Timestamp now = systemNow();
        const auto sample = [&](int minutesAgo, const char *cpu) {
            cluster.snapshot().takeNodeSamples(
                {{"n", {Quantity::parse(cpu), Quantity::parse("1Gi"), now - 1min * minutesAgo}}},
                sources::nodeMetrics);
        };
        sample(11, "9");
        cluster.snapshot().nodeSamples["n"].takenAt = now;
        QCOMPARE(findingOf(cluster, FindingKind::HotNode), "n: CPU is at 90%, above 80% (latest sample).");
        for (int ago = 10; ago > 0; --ago)
            sample(ago, "5");
        sample(0, "10");
        const NodeRow row = cluster.analyse()->nodes.rows.at(0);
        QCOMPARE(row.cpu.used, 10.0);
        QCOMPARE(row.mean->cores, 5.5);
        QCOMPARE(row.load, NodeLoad::Normal);

        LoadWindow gappy;
        for (const int ago : {10, 9, 8, 2, 1, 0})
            gappy.addSample(now - 1min * ago, {1, 1});
        QVERIFY(!gappy.mean());
    }

    void replicasAndSlicesAreNotWholeGpus()
    {
        BuiltCluster cluster;
        cluster.add("Node", node("amd", "amd.com/gpu: 2"));
        cluster.add("Node", node("mixed", "nvidia.com/gpu: 1, nvidia.com/mig-3g.40gb: 2"));
        cluster.add("Node", node("shared", "nvidia.com/gpu: 16", "nvidia.com/gpu.replicas: '4'"));
        cluster.add("Node",
                    node("single", "nvidia.com/gpu: 7", "nvidia.com/gpu.product: A100-SXM4-40GB-MIG-1g.5gb"));
        addRunningJob(cluster, "small", "nvidia.com/gpu: 1", {"mixed", "shared", "single"});
        addRunningJob(cluster, "slice", "nvidia.com/mig-3g.40gb: 1", {"mixed"});

        const NodeTotals totals = cluster.analyse()->nodeTotals;
        QStringList described;
        for (const DeviceCount &one : totals.devices)
            described.append(one.describe());
        QCOMPARE(described,
                 (QStringList{"amd.com/gpu: 0 of 2", "nvidia.com/gpu: 1 of 1",
                              "nvidia.com/gpu, shared: 1 of 16", "nvidia.com/gpu, MIG slices: 1 of 7",
                              "nvidia.com/mig-3g.40gb, MIG slices: 1 of 2"}));
        QCOMPARE(totals.gpu.allocatable, 3.0);
        QCOMPARE(totals.freeGpus, 2.0);
        QVERIFY(!totals.lacksDevices);
    }

    void impossibleReadingsAreLeftOutOfTheMean()
    {
        const QByteArray page =
            "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\",UUID=\"a\",pod=\"x\",namespace=\"n\",vgpu=\"0\"} 90\n"
            "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\",UUID=\"a\",pod=\"y\",namespace=\"n\",vgpu=\"1\"} 90\n"
            "DCGM_FI_DEV_FB_USED{gpu=\"0\",UUID=\"a\"} 1024\nDCGM_FI_DEV_FB_FREE{gpu=\"0\",UUID=\"a\"} 3072\n"
            "DCGM_FI_DEV_GPU_UTIL{gpu=\"1\",UUID=\"b\"} 2147483634\n"
            "DCGM_FI_DEV_FB_USED{gpu=\"1\",UUID=\"b\"} 9223372036854775792\n"
            "DCGM_FI_DEV_GPU_UTIL{gpu=\"2\",UUID=\"c\"} NaN\n"
            "DCGM_FI_DEV_GPU_UTIL{gpu=\"10\",UUID=\"d\",GPU_I_ID=\"7\",GPU_I_PROFILE=\"1g.5gb\"} 0\n"
            "DCGM_FI_PROF_GR_ENGINE_ACTIVE{gpu=\"10\",UUID=\"d\",GPU_I_ID=\"7\",GPU_I_PROFILE=\"1g.5gb\"} "
            "0.3\n";
        GpuSamples readings;
        readings.addPage("n", *Exposition::parse(page), systemNow());
        const NodeGpus gpus = readings.take()["n"];
        QCOMPARE(gpus.devices.size(), 4);
        // The slice is a seventh of a card.
        QCOMPARE(gpus.utilization().value(), (90 + 30.0 / 7) / (1 + 1.0 / 7));
        QCOMPARE(gpus.devices[0].pods, (QStringList{"n/x", "n/y"}));
        QCOMPARE(gpus.devices[0].memoryTotal, double(qint64(4) << 30));
        QVERIFY(!gpus.devices[1].utilization && !gpus.devices[1].memoryUsed && !gpus.devices[2].utilization);
        QCOMPARE(gpus.devices[3].name, "10/1g.5gb#7");
    }

    void idleTakesEveryDeviceForTheWholeTime_data()
    {
        QTest::addColumn<QString>("second"); ///< The other GPU's utilization, from 20 minutes ago to now.
        QTest::addColumn<bool>("isIdle");
        QTest::newRow("idle") << "0 4 0 1 0 0" << true;
        QTest::newRow("busy long ago") << "80 0 0 0 0 0" << true;
        QTest::newRow("a burst") << "0 0 5 0 0 0" << false;
        QTest::newRow("an impossible reading") << "0 0 2147483632 0 0 0" << false;
        QTest::newRow("a missing series") << "0 0 missing 0 0 0" << false;
        QTest::newRow("a gap") << "0 0 - - 0 0" << false;
        QTest::newRow("one sample") << "- - - - - 0" << false;
    }

    void idleTakesEveryDeviceForTheWholeTime()
    {
        QFETCH(QString, second);
        BuiltCluster cluster;
        cluster.add("Node", node("n1"));
        addRunningJob(cluster, "train", "nvidia.com/gpu: 2", {"n1"});
        for (int ago = 24; const QString &value : second.split(' ')) {
            QStringList lines{"0 train-n1 0", "2 - 100"};
            if (value != "missing")
                lines.append("1 train-n1 " + value);
            ago -= 4;
            if (value != "-")
                readGpus(cluster, "n1", lines, 1min * ago);
        }
        QTEST(!findingOf(cluster, FindingKind::IdleGpus).isEmpty(), "isIdle");
        QCOMPARE(cluster.analyse()->nodes.rows.at(0).readings->devices.at(0).jobs, QStringList{"a/train"});
    }

    void aPodOfNoJobIsIdleToo()
    {
        BuiltCluster cluster;
        cluster.add("Node", node("n1"));
        addRunningJob(cluster, "train", "nvidia.com/gpu: 1", {"n1"});
        cluster.add("Pod", object("a/notebook", podSpec("nvidia.com/gpu: 2", "nodeName: n1") +
                                                    ", status: {phase: Running}"));
        for (int ago = 30; ago >= 0; ago -= 2)
            readGpus(cluster, "n1", {"0 train-n1 0", "1 notebook 0", "2 notebook 0"}, 1min * ago);
        QCOMPARE(headlineOf(cluster, Headline::Of::IdleGpus), "3 GPUs held idle");
        VERIFY_CONTAINS(findingOf(cluster, FindingKind::IdleGpus),
                        "a/notebook: Its 2 GPUs have stayed under");
    }

    void idlenessIsUnknownUntilItCanBeJudgedAndPartialWithoutEveryNode()
    {
        BuiltCluster cluster;
        for (const char *name : {"n1", "silent"})
            cluster.add("Node", node(name));
        addRunningJob(cluster, "train", "nvidia.com/gpu: 1", {"n1"});
        readGpus(cluster, "n1", {"0 train-n1 0"}, 2min);
        readGpus(cluster, "n1", {"0 train-n1 0"}, 1min);
        QCOMPARE(headlineOf(cluster, Headline::Of::IdleGpus), "– GPUs held idle");
        readGpus(cluster, "n1", {"0 train-n1 100"});
        QCOMPARE(headlineOf(cluster, Headline::Of::IdleGpus), "0 GPUs held idle");
        addRunningJob(cluster, "unread", "nvidia.com/gpu: 1", {"silent"});
        QCOMPARE(headlineOf(cluster, Headline::Of::IdleGpus), "0 GPUs held idle (partial)");
        QCOMPARE(headlineOf(cluster, Headline::Of::BusyGpus), "1 GPU really busy (partial)");
    }

    void aLowerIdleThresholdStartsTheStretchAnew()
    {
        BuiltCluster cluster;
        cluster.add("Node", node("n1"));
        addRunningJob(cluster, "train", "nvidia.com/gpu: 1", {"n1"});
        for (int ago = 30; ago >= 0; ago -= 2)
            readGpus(cluster, "n1", {"0 train-n1 4"}, 1min * ago);
        setIdleThreshold(cluster.snapshot(), 10);
        QCOMPARE(cluster.analyse()->idleGpus, 1);
        setIdleThreshold(cluster.snapshot(), 2);
        QCOMPARE(findingOf(cluster, FindingKind::IdleGpus), QString());
    }

    void anIdleJobNamesTheJobsThatWouldStart()
    {
        BuiltCluster cluster;
        for (const char *name : {"n1", "m"})
            cluster.add("Node", node(name, "nvidia.com/gpu: 2"));
        addRunningJob(cluster, "stuck", "nvidia.com/gpu: 2", {"n1", "m"});
        const auto addWaiting = [&](const QString &name, const QString &limits, const QString &more = {}) {
            cluster.add("Job", object("a/" + name, "spec: {template: {" + podSpec(limits, more) + "}}"));
            cluster.add("Pod", object("a/pod-" + name, podSpec(limits, more),
                                      ownedBy("batch/v1", "Job", "a/" + name)));
        };
        addWaiting("big", "nvidia.com/gpu: 3");
        addWaiting("choosy", "nvidia.com/gpu: 1", "nodeSelector: {pool: other}");
        for (const char *name : {"first", "second", "third"})
            addWaiting(name, "nvidia.com/gpu: 2");

        for (int ago = 30; ago >= 0; ago -= 2)
            readGpus(cluster, "n1", {"0 stuck-n1 0", "1 stuck-n1 0"}, 1min * ago);
        QCOMPARE(findingOf(cluster, FindingKind::IdleGpus), QString());
        // This exporter names no pods.
        for (int ago = 30; ago >= 0; ago -= 2)
            readGpus(cluster, "m", {"0 - 0", "1 - 0"}, 1min * ago);
        VERIFY_CONTAINS(findingOf(cluster, FindingKind::IdleGpus),
                        "wasted 2 GPU-hours. That would be room to start a/first, a/second.");
        QCOMPARE(cluster.analyse()->idleGpus, 4);
    }

    void volcanosPluginsAreJudged_data()
    {
        QTest::addColumn<QString>("yaml");
        QTest::addColumn<QString>("thresholds");
        QTest::addColumn<QString>("inert");
        const QString metrics = "metrics: {type: prometheus, address: 'http://p'}";
        const QString usage = "tiers: [{plugins: [{name: usage, arguments: {thresholds: {%1}}}]}], ";
        const QString moving =
            "actions: 'enqueue, %1', tiers: [{plugins: [{name: rescheduling, arguments: {metricsPeriod: %2, "
            "strategies: [{name: lowNodeUtilization, params: {%3}}]}}]}], " +
            metrics;
        const QString params = "thresholds: {cpu: 25, memory: 30}, targetThresholds: {cpu: 60, memory: 65}";
        QTest::newRow("stock") << "tiers: [{plugins: [{name: gang}]}]" << "80 80 20 20" << "";
        QTest::newRow("usage") << usage.arg("cpu: 70, memory: 10") + metrics << "70 80 20 20" << "";
        QTest::newRow("not whole") << usage.arg("cpu: 70.5, mem: '60'") + metrics << "0 0 20 20" << "";
        QTest::newRow("older") << usage.arg("CPUUsageAvg.5m: 90") + "metrics: {address: 'http://p'}"
                               << "90 80 20 20" << "";
        QTest::newRow("no source") << usage.arg("cpu: 70") << "80 80 20 20" << "metrics.type is not set";
        QTest::newRow("misspelt") << usage.arg("") + "metrics: {type: prometheus_adapt}" << "80 80 20 20"
                                  << "prometheus_adapt";
        QTest::newRow("rescheduling") << moving.arg("shuffle", "10m", params) << "60 65 25 30" << "";
        QTest::newRow("no shuffle") << moving.arg("allocate", "10m", params) << "80 80 20 20"
                                    << "lacks shuffle";
        QTest::newRow("period") << moving.arg("shuffle", "5m", params) << "80 80 20 20" << "metricsPeriod";
        QTest::newRow("defaults") << moving.arg("shuffle", "10m", "") << "80 80 20 20"
                                  << "no node is ever high";
    }

    void volcanosPluginsAreJudged()
    {
        QFETCH(QString, yaml);
        QFETCH(QString, inert);
        BuiltCluster cluster;
        cluster.stateOf(volcano::info).loadPlugins =
            parseVolcanoConfig('{' + yaml.toUtf8() + '}')->loadPlugins;
        const auto [hot, cold, areVolcanos, plugins] = cluster.analyse()->thresholds;
        QTEST(u"%1 %2 %3 %4"_s.arg(hot.cpu).arg(hot.memory).arg(cold.cpu).arg(cold.memory), "thresholds");
        QCOMPARE(findingOf(cluster, FindingKind::InertPlugin).isEmpty(), inert.isEmpty());
        VERIFY_CONTAINS(findingOf(cluster, FindingKind::InertPlugin), inert);
    }
};

BATCHSCOPE_TEST_MAIN(TestLoad)
#include "tst_load.moc"
