#include "tests/fixtures/draobjects.h"
#include "tests/fixtures/measuring.h"
#include "tests/fixtures/multiplying.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr int nodes = 5000;
constexpr int cardsPerNode = 8;
constexpr int pods = nodes * cardsPerNode;
constexpr int jobs = pods / 4;

enum class Way { Plugin, Dra };

/// With the attributes that NVIDIA's driver gives a card.
QString fullCard(int index)
{
    return u"{name: gpu-%1, attributes: {type: {string: gpu}, uuid: {string: "
           u"GPU-node-000000-4000-8000-00000000000%1}, "
           "productName: {string: NVIDIA H100 80GB HBM3}, brand: {string: Nvidia}, architecture: {string: "
           "Hopper}, "
           "cudaComputeCapability: {version: 9.0.0}, driverVersion: {version: 580.82.7}, cudaDriverVersion: "
           "{version: 13.0.0}, "
           "addressingMode: {string: HMM}, resource.kubernetes.io/pcieRoot: {string: 'pci0000:1%1'}, "
           "resource.kubernetes.io/pciBusID: {string: '0000:1%1:00.0'}}, capacity: {memory: {value: 80Gi}}}"_s
               .arg(index);
}

/// The first of each kind, as the server stores it, with its managedFields.
struct Original {
    QByteArray uid;
    QByteArray bytes;
};

void fill(ControlPlane &cluster, Way way)
{
    const bool isDra = way == Way::Dra;
    const QString dra = "resource.k8s.io/v1";
    const auto make = [&](const QString &version, const QString &kind, const QString &folder,
                          const QString &name, const QString &fields, const QString &metadata = {}) {
        const QByteArray uid = cluster.create(version, kind, object(name, fields, metadata)).toUtf8();
        return Original{uid, storedUnder("/registry/" + folder + '/' + name)};
    };
    const QString claims = isDra ? "resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]," : "";
    const QString limits = isDra ? "" : "nvidia.com/gpu: 1";
    const QString started = "startTime: '" + toRfc3339(systemNow() - 2h) + '\'';
    const Original node = make(
        "v1", "Node", "minions", "node-000000",
        u"status: {capacity: {cpu: 96, memory: 1Ti, pods: 110, %1}, conditions: [{type: Ready, status: 'True'}]}"_s
            .arg(isDra ? "" : "nvidia.com/gpu: 8"));
    const Original job =
        make("batch/v1", "Job", "jobs", "default/job-000000",
             u"spec: {parallelism: 4, template: {%1}}, status: {active: 4, ready: 4, %2}"_s.arg(
                 podSpecWith(20, claims, limits), started));
    const Original pod = make(
        "v1", "Pod", "pods", "default/pod-000000",
        podSpecWith(20, claims + "nodeName: node-000000,", limits) +
            u", status: {phase: Running, %1, conditions: [{type: Ready, status: 'True'}], containerStatuses: [{name: main, ready: true, state: {running: {}}}], %2}"_s
                .arg(started,
                     isDra ? "resourceClaimStatuses: [{name: gpu, resourceClaimName: claim-000000}]" : ""),
        ownedBy("batch/v1", "Job", job.uid));
    Original slice;
    Original claim;
    if (isDra) {
        QStringList devices;
        for (int index = 0; index < cardsPerNode; ++index)
            devices.append(fullCard(index));
        cluster.create(dra, "DeviceClass", object("gpu", nvidiaClass("gpu")));
        cluster.create(dra, "ResourceClaimTemplate", object("default/one", "spec: {" + asking() + '}'));
        slice = make(dra, "ResourceSlice", "resourceslices", "node-000000", sliceOf("node-000000", devices));
        claim = make(dra, "ResourceClaim", "resourceclaims", "default/claim-000000",
                     asking() + ", " + allocated("node-000000", {"gpu-0"}), ownedBy("v1", "Pod", pod.uid));
    }

    cluster.killApiServer();
    const auto onNode = [](const Original &original, int kind, int number, int nodeNumber) {
        return QByteArray(original.bytes)
            .replace(original.uid, uidOf(kind, number))
            .replace("node-000000", numbered("node-", nodeNumber));
    };
    multiply(nodes, "/registry/minions/", "node-", [&](int i) { return onNode(node, 1, i, i); });
    multiply(jobs, "/registry/jobs/default/", "job-",
             [&](int i) { return onNode(job, 2, i, 0).replace("job-000000", numbered("job-", i)); });
    multiply(pods, "/registry/pods/default/", "pod-", [&](int i) {
        return onNode(pod, 3, i, i % nodes)
            .replace("pod-000000", numbered("pod-", i))
            .replace("claim-000000", numbered("claim-", i))
            .replace(job.uid, uidOf(2, i % jobs));
    });
    if (isDra) {
        multiply(nodes, "/registry/resourceslices/", "node-", [&](int i) { return onNode(slice, 4, i, i); });
        multiply(pods, "/registry/resourceclaims/default/", "claim-", [&](int i) {
            return onNode(claim, 5, i, i % nodes)
                .replace("claim-000000", numbered("claim-", i))
                .replace("gpu-0", "gpu-" + QByteArray::number(i / nodes));
        });
    }
    cluster.startApiServer();
}

/// The median of five, once the server's watch cache is filled.
Cost costOfReport(ControlPlane &cluster, Way way)
{
    fill(cluster, way);
    const QStringList arguments{
        "report", "-o", "json", "--timeout", "300s", "--kubeconfig", cluster.kubeconfigOf("admin")};
    costOf(QStringList{programPath()} + arguments);
    idleFor(10s);
    const QJsonValue report = runBatchscope(arguments).cluster();
    if (report["frameworks"][0]["gpus"] != pods ||
        report["nodes"][nodes - 1]["accelerators"]["held"] != cardsPerNode)
        abandon("The report does not count every GPU.");
    std::array<Cost, 5> costs;
    std::ranges::generate(costs, [&] { return costOf(QStringList{programPath()} + arguments); });
    std::ranges::sort(costs, {}, &Cost::seconds);
    return costs[2];
}

} // namespace

class BenchDevices : public QObject
{
    Q_OBJECT

private slots:
    /// Both clusters have 5,000 nodes of 8 GPUs, and 40,000 pods of 10,000 Jobs that hold them all.
    void draCostsLittleMoreThanDevicePlugins()
    {
        ControlPlane cluster;
        const Cost plugin = costOfReport(cluster, Way::Plugin);
        cluster.rebuild();
        const Cost dra = costOfReport(cluster, Way::Dra);
        qInfo("report: %.2f s and %.0f MB with device plugins, %.2f s and %.0f MB with DRA", plugin.seconds,
              plugin.megabytes, dra.seconds, dra.megabytes);
        expectAtMost("The time with DRA, over that with plugins", dra.seconds / plugin.seconds, 1.5);
        expectAtMost("The memory with DRA, over that with plugins", dra.megabytes / plugin.megabytes, 1.5);
    }
};

BATCHSCOPE_TEST_MAIN(BenchDevices)
#include "bench_devices.moc"
