#include "models/metrics/gpuexporters.h"
#include "models/metrics/gpuqueries.h"
#include "models/metrics/gpusamples.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/followed.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Lines of a page, in which apostrophes stand for quotes.
QByteArray pageOf(const QStringList &lines)
{
    return lines.join('\n').replace('\'', '"').toUtf8() + '\n';
}

NodeGpus gpusIn(const QStringList &lines, const QString &node = "n")
{
    GpuSamples samples;
    samples.addPage(node, *Exposition::parse(pageOf(lines)), {});
    return samples.take().value(node);
}

/// Each device as "NAME UTILIZATION USED/TOTAL MODEL PODS", with its memory in MiB.
QStringList describe(const NodeGpus &gpus)
{
    const auto figure = [](std::optional<double> value, double unit) {
        return value ? QString::number(*value / unit) : u"?"_s;
    };
    QStringList lines;
    for (const GpuDevice &device : gpus.devices)
        lines.append(u"%1 %2 %3/%4 %5 %6"_s
                         .arg(device.name, figure(device.utilization, 1), figure(device.memoryUsed, 1 << 20),
                              figure(device.memoryTotal, 1 << 20), device.model, device.pods.join(','))
                         .simplified());
    return lines;
}

QString amdPartition(int id, const QString &board, int partition, const QString &pod = {})
{
    return u"{gpu_id='%1',serial_number='%2',gpu_partition_id='%3',namespace='a',pod='%4'} "_s.arg(
        QString::number(id), board, QString::number(partition), pod);
}

const QString dcgmLabels = "app: nvidia-dcgm-exporter";
const QString helmLabels = "app: mine-amdgpu-metrics-exporter";
const QString operatorLabels = "app.kubernetes.io/name: metrics-exporter, daemonset-name: default";
const QString xpumdLabels = "app.kubernetes.io/name: xpumd";

Answer dcgmAnswer()
{
    return {200, pageOf({"DCGM_FI_DEV_GPU_UTIL{gpu='0',UUID='u'} 90"})};
}

Answer amdAnswer()
{
    return {200, pageOf({"gpu_gfx_activity{gpu_id='0'} 30"})};
}

struct ExporterPod {
    QString name; ///< With its namespace.
    QString labels;
    Answer answer;
    QString node = "a";
};

void runExporters(FakeServer &server, const QList<ExporterPod> &pods)
{
    for (const ExporterPod &pod : pods) {
        server.api().put(nodesResource(), object(pod.node));
        server.api().put(podsResource(),
                         object(pod.name, "spec: {nodeName: " + pod.node + "}, status: {phase: Running}",
                                "labels: {" + pod.labels + '}'));
    }
    server.setFault([pods](const SeenRequest &request) -> std::optional<Answer> {
        for (const ExporterPod &pod : pods) {
            if (request.path.contains(QString(pod.name).replace("/", "/pods/") + ':'))
                return pod.answer;
        }
        return std::nullopt;
    });
}

} // namespace

class TestGpuExporters : public QObject
{
    Q_OBJECT

private slots:
    void pagesAreRead_data()
    {
        QTest::addColumn<QStringList>("page");
        QTest::addColumn<QStringList>("devices");
        const auto row = [](const char *name, const QStringList &page, const QStringList &devices) {
            QTest::newRow(name) << page << devices;
        };
        row("NVIDIA",
            {"DCGM_FI_DEV_GPU_UTIL{gpu='0',modelName='H100',namespace='a',pod='p'} 70",
             "DCGM_FI_DEV_FB_USED{gpu='0'} 1", "DCGM_FI_DEV_FB_FREE{gpu='0'} 2",
             "DCGM_FI_DEV_FB_RESERVED{gpu='0'} 1",
             "DCGM_FI_PROF_GR_ENGINE_ACTIVE{gpu='1',GPU_I_ID='7',GPU_I_PROFILE='1g.10gb'} 0.5"},
            {"0 70 1/4 H100 a/p", "1/1g.10gb#7 50 ?/?"});
        for (const QString prefix : {"", "amd_"}) {
            const QString labels =
                "{gpu_id='0',gpu_partition_id='NA',card_model='MI210',namespace='a',pod='p'} ";
            row(qPrintable("AMD's " + prefix + "gpu_"),
                {prefix + "gpu_gfx_activity" + labels + "70", prefix + "gpu_used_vram" + labels + "10",
                 prefix + "gpu_total_vram" + labels + "40"},
                {"0 70 10/40 MI210 a/p"});
        }
        row("AMD's codes for no value",
            {"gpu_gfx_activity{gpu_id='0'} 65535", "gpu_used_vram{gpu_id='0'} 4294967295",
             "gpu_total_vram{gpu_id='0'} 0"},
            {"0 ? ?/?"});
        row("AMD's partitions",
            {"gpu_gfx_activity" + amdPartition(0, "x", 0, "p") + "80",
             "gpu_gfx_activity" + amdPartition(1, "x", 1, "q") + "0",
             "gpu_gfx_activity" + amdPartition(2, "y", 0) + "20",
             "gpu_used_vram" + amdPartition(2, "y", 0) + "5",
             "gpu_used_vram" + amdPartition(3, "y", 1, "r") + "5"},
            {"0 80 ?/? a/p,a/q", "2 20 ?/? a/r"});
        row("AMD's cards with one serial number",
            {"gpu_gfx_activity" + amdPartition(8, "", 0) + "80",
             "gpu_used_vram" + amdPartition(9, "", 1, "p") + "0",
             "gpu_gfx_activity" + amdPartition(10, "", 0) + "20",
             "gpu_used_vram" + amdPartition(11, "", 1, "q") + "0"},
            {"8 80 ?/? a/p", "10 20 ?/? a/q"});
        row("XPU Manager 1.x",
            {"xpum_engine_ratio{pci_bdf='b',dev_name='Max',kube_namespace='a',kube_pod='p',pod='x'} 0.5",
             "xpum_engine_ratio{pci_bdf='b',sub_dev='0'} 0.9",
             "xpum_engine_ratio{pci_bdf='b',sub_dev='1'} 0.2",
             "xpum_per_engine_ratio{pci_bdf='b',type='compute',engine_id='0'} 1",
             "xpum_memory_used_bytes{pci_bdf='b',sub_dev='0'} 1048576",
             "xpum_memory_used_bytes{pci_bdf='b',sub_dev='1'} 3145728", "xpum_memory_ratio{pci_bdf='b'} 0.25",
             "xpum_memory_used_bytes{pci_bdf='c'} 0", "xpum_memory_ratio{pci_bdf='c'} 0"},
            {"b 50 4/16 Max a/p", "c ? 0/?"});
        const QString tile = "{pci_bdf='b',com_intel_subdevice_id=";
        row("xpumd",
            {"hw_gpu_info{pci_bdf='b',hw_model='Max'} 1",
             "hw_gpu_utilization_ratio" + tile + "'0',hw_gpu_task='compute-all'} 1.001",
             "hw_gpu_utilization_ratio" + tile + "'0',hw_gpu_task='copy-all'} 0",
             "hw_gpu_utilization_ratio" + tile + "'1',hw_gpu_task='compute-all'} 0.5",
             "hw_memory_usage_bytes" + tile + "'0',hw_name='mem-1',hw_memory_location='device'} 1048576",
             "hw_memory_usage_bytes" + tile + "'1',hw_name='mem-2',hw_memory_location='device'} 1048576",
             "hw_memory_size_bytes" + tile + "'0',hw_name='mem-1',hw_memory_location='device'} 4194304",
             "hw_memory_size_bytes" + tile + "'1',hw_name='mem-2',hw_memory_location='device'} 4194304",
             "hw_memory_size_bytes{pci_bdf='b',hw_name='mem-3',hw_memory_location='system'} 4194304"},
            {"b 75 2/8 Max"});
        row("one tile is unknown",
            {"hw_gpu_utilization_ratio" + tile + "'0'} 0", "hw_gpu_utilization_ratio" + tile + "'1'} NaN"},
            {"b ? ?/?"});
        row("both of Intel's",
            {"hw_gpu_utilization_ratio{pci_bdf='b'} 0.5", "xpum_engine_ratio{pci_bdf='b'} 0.5"},
            {"b 50 ?/?"});
        row("other software", {"hw_memory_size_bytes{hw_id='dimm'} 1", "gpu_used_vram 3", "up 1"}, {});
    }

    void pagesAreRead()
    {
        QFETCH(QStringList, page);
        QFETCH(QStringList, devices);
        QCOMPARE(describe(gpusIn(page)), devices);
    }

    void everyCardHasAUuidOfItsOwn()
    {
        const QStringList page{"DCGM_FI_DEV_GPU_UTIL{gpu='0'} 1", "gpu_gfx_activity{gpu_id='0'} 1",
                               "gpu_gfx_activity{gpu_id='1'} 1",
                               "xpum_engine_ratio{pci_bdf='b',uuid='same'} 1"};
        QSet<QString> uuids;
        for (const NodeGpus &gpus : {gpusIn(page, "m"), gpusIn(page, "n"),
                                     gpusIn({"gpu_gfx_activity{gpu_id='0',gpu_uuid='u'} 1",
                                             "gpu_gfx_activity{gpu_id='1',gpu_uuid='u'} 1"},
                                            "o")}) {
            for (const GpuDevice &device : gpus.devices)
                uuids.insert(device.uuid);
        }
        QCOMPARE(uuids.size(), 10);
        QVERIFY(!uuids.contains(QString()));
    }

    void onlyDcgmVouchesForACardsHealth()
    {
        QVERIFY(gpusIn({"DCGM_FI_DEV_GPU_UTIL{gpu='0'} 1"}).namesCards);
        QVERIFY(!gpusIn({"gpu_gfx_activity{gpu_id='0'} 1"}).namesCards);
    }

    void podsAreKnownByTheirLabels()
    {
        const auto found = [](const QString &labels, const QString &ports = {}) {
            JsonParser parser;
            const QByteArray pod = toBytes(object("a/pod", "spec: {containers: [{ports: [" + ports + "]}]}",
                                                  "labels: {" + labels + '}'));
            const auto target = targetIn(*parser.parse(viewOf(pod)), operatorTargetRules());
            return target ? target->component + ' ' + QString::number(target->port) : u"none"_s;
        };
        QCOMPARE(found(dcgmLabels), "dcgm-exporter 9400");
        QCOMPARE(found(helmLabels), "amd-device-metrics-exporter 5000");
        QCOMPARE(found(operatorLabels, "{containerPort: 5005}"), "amd-device-metrics-exporter 5005");
        QCOMPARE(found("app: intel-xpumanager"), "intel-xpumanager 29999");
        QCOMPARE(found(xpumdLabels), "xpumd 8080");
        QCOMPARE(found("app.kubernetes.io/name: metrics-exporter"), "none");
        QCOMPARE(found("app: nic-amd-device-metrics-exporter, app.kubernetes.io/name: metrics-exporter"),
                 "none");
    }

    void aMistakeInAnEntryIsRefused()
    {
        const QString good =
            "{version: 1, exporters: [{name: a, vendor: A, pods: app=a, port: 80, labels: {card: c}, "
            "metrics: [{gives: utilization, names: busy, scale: 0.1}]}]}";
        QCOMPARE(parseGpuExporters(good.toUtf8()).value().at(0).metrics.at(0).scaled(500), 50);
        for (const auto &[right, wrong] : {std::pair("utilization", "heat"),
                                           {"port: 80", "port: 0"},
                                           {"card", "crad"},
                                           {"0.1", "much"},
                                           {"app=a", "app in a"},
                                           {"busy", "[busy, busy]"}})
            QVERIFY2(!parseGpuExporters(QString(good).replace(right, wrong).toUtf8()), wrong);
    }

    void theQueryFitsIntoARequestLine()
    {
        // Proxies commonly refuse more than 8 KiB, and the cluster's matchers are yet to be added.
        const qsizetype length = QUrl::toPercentEncoding(gpuSamplesExpression()).size();
        QVERIFY2(length < 6000, QByteArray::number(length));
    }

    void aNodeWithTwoVendorsHasTheCardsOfBoth()
    {
        FakeServer server;
        runExporters(server, {{"nvidia/dcgm", dcgmLabels, dcgmAnswer()},
                              {"amd/gpu", operatorLabels, amdAnswer()},
                              {"network/nic", operatorLabels, {200, "nic_total 1\n"}},
                              {"intel/xpumd",
                               xpumdLabels,
                               {200, pageOf({"hw_gpu_utilization_ratio{pci_bdf='b'} 0.25"})},
                               "other"}});
        const Followed followed(server.context());
        EVENTUALLY(followed.stateOf(sources::gpus) != SourceState::Loading);
        QCOMPARE(followed.stateOf(sources::gpus), SourceState::Ok);
        QCOMPARE(describe(*followed->nodes.rows.at(0).readings), (QStringList{"AMD 0 30 ?/?", "0 90 ?/?"}));
        QCOMPARE(followed->nodes.rows.at(0).gpuUtilization, 60);
        QCOMPARE(followed->nodes.rows.at(1).gpuUtilization, 25);
    }

    void onlyWhatWasSetUpCanFail_data()
    {
        QTest::addColumn<QList<ExporterPod>>("pods");
        QTest::addColumn<SourceState>("state");
        const auto row = [](const char *name, const QList<ExporterPod> &pods, SourceState state) {
            QTest::newRow(name) << pods << state;
        };
        const ExporterPod dcgm{"nvidia/dcgm", dcgmLabels, dcgmAnswer()};
        const ExporterPod amd{"amd/gpu", helmLabels, amdAnswer()};
        row("AMD is forbidden", {dcgm, {"amd/gpu", helmLabels, {403}}}, SourceState::Ok);
        row("NVIDIA is forbidden", {amd, {"nvidia/dcgm", dcgmLabels, {403}}}, SourceState::Ok);
        row("all are forbidden", {{"amd/gpu", helmLabels, {403}}}, SourceState::Forbidden);
        row("some of NVIDIA's are forbidden", {dcgm, {"more/dcgm", dcgmLabels, {403}, "m"}},
            SourceState::Partial);
        row("AMD is down", {dcgm, {"amd/gpu", helmLabels, {503}}}, SourceState::Partial);
        row("xpumd serves no page", {dcgm, {"intel/xpumd", xpumdLabels, {503}}}, SourceState::Ok);
        row("only xpumd, with no page", {{"intel/xpumd", xpumdLabels, {503}}}, SourceState::Absent);
        row("only network cards", {{"network/nic", operatorLabels, {200, "nic_total 1\n"}}},
            SourceState::Absent);
        row("one of the operator's is down",
            {{"amd/a", operatorLabels, {503}}, {"amd/b", operatorLabels, amdAnswer(), "o"}},
            SourceState::Partial);
    }

    void onlyWhatWasSetUpCanFail()
    {
        QFETCH(QList<ExporterPod>, pods);
        QFETCH(SourceState, state);
        FakeServer server;
        runExporters(server, pods);
        const Followed followed(server.context());
        EVENTUALLY(followed.stateOf(sources::gpus) != SourceState::Loading);
        QCOMPARE(keyOf(followed.stateOf(sources::gpus)), keyOf(state));
        QCOMPARE(followed->source(sources::gpus).hasFailed(), state == SourceState::Partial);
    }
};

BATCHSCOPE_TEST_MAIN(TestGpuExporters)
#include "tst_gpuexporters.moc"
