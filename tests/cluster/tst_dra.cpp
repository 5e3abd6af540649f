#include "models/cluster/dradecoder.h"
#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/draobjects.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

const char *const dra = "resource.k8s.io/v1";

} // namespace

/// Claims as the real kube-controller-manager makes them, and the real kube-scheduler allocates them.
class TestDra : public QObject
{
    Q_OBJECT

    QJsonValue report() const
    {
        return runBatchscope({"report", "-o", "json", "--kubeconfig", m_cluster.kubeconfigOf("admin")})
            .cluster();
    }
    QJsonValue job(const QString &name) const { return rowWith(report()["jobs"], name); }
    bool isRefused(const QString &name) const
    {
        return job(name)["waiting"]["message"].toString().contains("cannot allocate all claims");
    }

    void createJob(const QString &name, int pods, const QString &claim) const
    {
        m_cluster.create("batch/v1", "Job",
                         object("default/" + name,
                                u"spec: {parallelism: %1, completions: %1, template: {%2}}"_s.arg(pods).arg(
                                    podSpec("cpu: 1", "resourceClaims: [{name: c, " + claim + "}]"))));
    }

    void submit(const QString &name, int pods, const QString &spec) const
    {
        m_cluster.create(dra, "ResourceClaimTemplate", object("default/" + name, "spec: {" + spec + '}'));
        createJob(name, pods, "resourceClaimTemplateName: " + name);
    }

    QStringList recordsIn(const QString &version) const
    {
        Decoder decoder(Catalogue::builtIn(), {});
        DraDecoder draDecoder(decoder);
        JsonParser parser;
        const auto list = [&](const QString &plural) {
            return (*parser.parse(
                viewOf(m_cluster.kubectl({"get", "--raw", "/apis/resource.k8s.io/" + version + '/' + plural})
                           .toUtf8())))["items"]
                .items();
        };
        QStringList lines;
        for (const JsonValue &item : list("resourceslices")) {
            for (const DeviceSliceRecord slice = draDecoder.slice(item); const Device &device : slice.devices)
                lines.append(QStringList{device.node, device.name, device.cardUuid()}.join(' '));
        }
        for (const JsonValue &item : list("resourceclaimtemplates")) {
            for (const ClaimRecord record = draDecoder.claimTemplate(item);
                 const DeviceRequest &request : record.spec->front())
                lines.append(QStringList{record.name, request.name, request.deviceClass,
                                         QString::number(request.count.value_or(0))}
                                 .join(' '));
        }
        return lines;
    }

    ControlPlane m_cluster;
    std::optional<Daemon> m_scheduler;
    std::optional<Daemon> m_controllers;

private slots:
    void initTestCase()
    {
        m_cluster.startApiServer(
            {"--runtime-config=resource.k8s.io/v1beta1=true,resource.k8s.io/v1beta2=true"});
        m_cluster.create(dra, "DeviceClass", object("gpu", nvidiaClass("gpu")));
        m_cluster.create(dra, "DeviceClass", object("mig", nvidiaClass("mig")));
        const QList<std::pair<QString, QStringList>> nodes{
            {"big", cards(8)}, {"cut", cards(2) << migDevice(2, "3g.40gb", 0) << migDevice(2, "3g.40gb", 4)}};
        for (const auto &[name, devices] : nodes) {
            m_cluster.create(
                "v1", "Node",
                object(
                    name,
                    "status: {capacity: {cpu: 64, pods: 110}, conditions: [{type: Ready, status: 'True'}]}"));
            m_cluster.create(dra, "ResourceSlice", object(name, sliceOf(name, devices)));
        }
        const QStringList common{"--secure-port=0", "--leader-elect=false", "--kubeconfig",
                                 m_cluster.kubeconfigOf("admin")};
        m_scheduler.emplace("kube-scheduler", common);
        m_controllers.emplace("kube-controller-manager",
                              common + QStringList{"--controllers=job-controller,resourceclaim-controller"});
    }

    void theSchedulersAllocationsAreCounted()
    {
        submit("train", 2, asking("count: 3"));
        submit("tune", 1, asking("deviceClassName: mig"));
        EVENTUALLY(job("train")["gpuShare"] == 6 && job("tune")["gpuShare"].toDouble() > 0);
        submit("large", 1, asking("count: 3"));
        EVENTUALLY(isRefused("large"));

        const QJsonValue cluster = report();
        QCOMPARE(rowWith(cluster["jobs"], "train")["gpus"], 6);
        QCOMPARE(rowWith(cluster["jobs"], "tune")["gpuShare"], 0.428571);
        QCOMPARE(rowWith(cluster["nodes"], "big")["accelerators"]["free"], 2);
        QCOMPARE(rowWith(cluster["nodes"], "cut")["accelerators"]["physical"], 3);
        QCOMPARE(rowWith(cluster["jobs"], "large")["waiting"]["reasons"][0].toObject(),
                 yaml("{code: unallocated-claim, resource: gpu, asked: 3, available: 2}"));
        QCOMPARE(rowWith(cluster["findings"], "fragmented-gpus", "kind")["subject"], "default/large");
    }

    void whatWeCallFreeTheSchedulerHandsOut()
    {
        m_cluster.create(dra, "ResourceClaim", object("default/shared", asking("count: 2")));
        createJob("serve", 3, "resourceClaimName: shared");
        submit("either", 1,
               "spec: {devices: {requests: [{name: r, firstAvailable: [{name: a, deviceClassName: gpu, "
               "count: 8}, {name: b, deviceClassName: gpu, count: 2}]}]}}");
        EVENTUALLY(job("serve")["gpuShare"] == 2 && job("either")["gpus"] == 2);
        submit("last", 1, asking());
        EVENTUALLY(isRefused("last"));

        const QJsonValue cluster = report();
        QCOMPARE(rowWith(cluster["frameworks"], "jobs.batch", "resource")["gpus"], 10);
        QCOMPARE(rowWith(cluster["jobs"], "last")["waiting"]["reasons"][0]["available"], 0);
        for (const QJsonValue node : cluster["nodes"].toArray())
            QCOMPARE(node["accelerators"]["free"], 0);
    }

    void anEndedPodsCardsGoToTheNextJob()
    {
        m_cluster.kubectl({"delete", "job", "last", "--cascade=background"});
        m_cluster.kubectl({"delete", "pods", "-l", "job-name=last", "--wait=false"});
        for (const QString &pod : m_cluster.kubectl({"get", "pods", "-l", "job-name=train", "-o", "name"})
                                      .split('\n', Qt::SkipEmptyParts))
            m_cluster.kubectl(
                {"patch", pod, "--subresource=status", "--type=merge", "-p", "status: {phase: Succeeded}"});
        EVENTUALLY(job("large")["gpuShare"] == 3 && job("train")["state"] == "succeeded");
        EVENTUALLY(rowWith(report()["nodes"], "big")["accelerators"]["free"] == 3);
        QCOMPARE(job("train")["gpus"], 6);
        QCOMPARE(job("train")["gpuShare"], 0);
    }

    void aMissingTemplateIsNamed()
    {
        createJob("typo", 1, "resourceClaimTemplateName: tipo");
        EVENTUALLY(job("typo")["waiting"]["message"].toString().contains(
            "the ResourceClaimTemplate tipo, which does not exist"));
        QVERIFY(job("typo")["gpus"].isNull());
    }

    void everyServedVersionReadsAlike()
    {
        const QStringList current = recordsIn("v1");
        QVERIFY(current.contains("big gpu-7 uuid-7") && current.contains("train r gpu 3") &&
                current.contains("either r/b gpu 2"));
        QCOMPARE(recordsIn("v1beta2"), current);
        QCOMPARE(recordsIn("v1beta1"), current);
    }
};

BATCHSCOPE_TEST_MAIN(TestDra)
#include "tst_dra.moc"
