#include "tests/bench/backlogcluster.h"

#include "tests/fixtures/draobjects.h"
#include "tests/fixtures/failingjobs.h"
#include "tests/fixtures/multiplying.h"

#include <QRandomGenerator>

namespace batchscope::test {
namespace {

constexpr int queues = 200;
constexpr int cohorts = 20;
constexpr int flavors = 4;
constexpr int podsPerJob = 5;
constexpr int draNodes = 400;
constexpr int pluginNodes = BacklogCluster::nodes - draNodes;
constexpr auto kueueApi = "kueue.x-k8s.io/v1beta2";
constexpr auto draApi = "resource.k8s.io/v1";
/// It gives forecasts a basis.
constexpr auto timeLimit = "maximumExecutionTimeSeconds: 86400";

QString kueuePath(const QString &rest)
{
    return u"/apis/%1/%2"_s.arg(kueueApi, rest);
}

QByteArray teamOf(int number)
{
    return numbered("team-", number % queues);
}

QString flavorOf(int number)
{
    return u"model-%1"_s.arg(number % flavors);
}

/// Each flavor's part of a ClusterQueue's quota, or of its use.
QString amountsIn(const QString &field, int cores)
{
    QStringList entries;
    for (int flavor = 0; flavor < flavors; ++flavor)
        entries.append(u"{name: %1, resources: [{name: cpu, %2: %3}, {name: memory, %2: %4Gi}, "
                       "{name: nvidia.com/gpu, %2: 10}]}"_s.arg(flavorOf(flavor), field)
                           .arg(cores)
                           .arg(10 * cores));
    return '[' + entries.join(", ") + ']';
}

/// There are thousands of sizes and hundreds of placements. One pod in a hundred fits no node.
QString variedPodSpec(QRandomGenerator &random)
{
    const int gpus = random.bounded(100) == 0 ? 16 : 1 << random.bounded(3);
    const int cores = 1 + random.bounded(32);
    const QString limits =
        u"cpu: %1, memory: %2Gi, nvidia.com/gpu: %3"_s.arg(cores).arg(4 * (1 + random.bounded(64))).arg(gpus);
    QStringList selector;
    if (random.bounded(2) == 0)
        selector.append("model: " + flavorOf(random.bounded(flavors)));
    if (random.bounded(3) == 0)
        selector.append(u"zone: zone-%1"_s.arg(random.bounded(3)));
    QString placement = "nodeSelector: {" + selector.join(", ") + '}';
    if (random.bounded(4) == 0) {
        placement += u", affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                     u"{nodeSelectorTerms: "
                     "[{matchExpressions: [{key: rack, operator: In, values: [rack-%1]}]}]}}}"_s.arg(
                         random.bounded(50));
    }
    return podSpec(limits, placement);
}

/// An object of that job, as JSON. Its pod template gets as many small fields as a real one has.
QByteArray objectOfJob(int job, const QString &fields, const QString &metadata)
{
    static const QByteArray container =
        toBytes(yaml('{' + podSpecWith(60, {}) + '}')["spec"].toObject()["containers"][0].toObject());
    static const QByteArray environment = container.left(container.indexOf("\"image\"")).mid(1);
    return toBytes(object(teamOf(job) + '/' + numbered("job-", job), fields,
                          u"creationTimestamp: %1, %2"_s.arg(minutesAgo(180 - job / 200.0), metadata)))
        .replace("\"image\"", environment + "\"image\"");
}

StoredObject workloadOf(int job, const QString &fields)
{
    return {"/registry/kueue.x-k8s.io/workloads/" + teamOf(job) + '/' + numbered("job-", job),
            objectOfJob(job, u"apiVersion: %1, kind: Workload, %2"_s.arg(kueueApi, fields),
                        u"uid: %1, %2"_s.arg(uidOf(6, job), ownedBy("batch/v1", "Job", uidOf(2, job))))};
}

StoredObject jobOf(int job, const QString &fields, bool isManaged)
{
    return {"/registry/jobs/" + teamOf(job) + '/' + numbered("job-", job),
            objectOfJob(job, "apiVersion: batch/v1, kind: Job, " + fields,
                        u"uid: %1, labels: {%2}"_s.arg(uidOf(2, job),
                                                       isManaged ? "kueue.x-k8s.io/queue-name: main" : ""))};
}

void storeWaitingJobs()
{
    QRandomGenerator random(16);
    std::vector<std::pair<QString, QString>> podSets;
    const auto numberOf = [](int i) { return BacklogCluster::releasedJobs + i; };
    storeEach(BacklogCluster::waitingJobs, [&](int i) {
        const auto &[count, spec] =
            podSets.emplace_back(QString::number(1 + random.bounded(16)), variedPodSpec(random));
        return jobOf(
            numberOf(i),
            u"spec: {suspend: true, parallelism: %1, completions: %1, template: {%2}}"_s.arg(count, spec),
            true);
    });
    storeEach(BacklogCluster::waitingJobs, [&](int i) {
        const auto &[count, spec] = podSets[size_t(i)];
        return workloadOf(
            numberOf(i),
            u"spec: {queueName: main, %1, priority: %2, podSets: [{name: main, count: %3, template: {%4}}]}, "
            "status: {conditions: [{type: QuotaReserved, status: 'False', reason: Pending, message: "
            "\"couldn't assign flavors to pod set main: insufficient unused quota for nvidia.com/gpu in "
            "flavor model-0, %3 more needed\"}]}"_s.arg(timeLimit, QString::number(100 * random.bounded(3)),
                                                        count, spec));
    });
}

enum class Kind { HoldsQuota, HasClaims, Failed, Plain };

/// A job that has pods. Of each team's 50, eight hold all of its GPU quota, two have claims, and one has
/// failed.
struct Released {
    int number = 0;

    int slot() const { return number / queues; }
    Kind kind() const
    {
        return slot() < 8     ? Kind::HoldsQuota
               : slot() < 10  ? Kind::HasClaims
               : slot() == 10 ? Kind::Failed
                              : Kind::Plain;
    }
    /// Counts the pods that share GPUs of one flavor, or those of DRA.
    int turnOf(int pod) const
    {
        const int half = kind() == Kind::HoldsQuota ? slot() / flavors : slot() % 2;
        return (number % queues * 2 + half) * podsPerJob + pod;
    }
    int nodeOf(int pod) const
    {
        if (kind() == Kind::HoldsQuota)
            return turnOf(pod) * flavors % pluginNodes + slot() % flavors;
        return kind() == Kind::HasClaims ? pluginNodes + turnOf(pod) % draNodes
                                         : (number * podsPerJob + pod) % BacklogCluster::nodes;
    }
};

QString claimsOf(Kind kind)
{
    return kind == Kind::HasClaims ? "resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]," : "";
}

QString gpusOf(Kind kind)
{
    return kind == Kind::HoldsQuota ? "nvidia.com/gpu: 1" : "";
}

QString templateOf(Kind kind)
{
    return "template: {" + podSpec("cpu: 2, memory: 8Gi, " + gpusOf(kind), claimsOf(kind)) + '}';
}

QJsonObject firstPodOf(Kind kind, const QString &name)
{
    const QString status = kind == Kind::Failed ? "phase: Failed, containerStatuses: [{name: main, state: {" +
                                                      exited(137, "OOMKilled") + "}}]"
                                                : u"phase: Running, conditions: [{type: Ready, status: "
                                                  u"'True'}], containerStatuses: [{name: main, "
                                                  "ready: true, state: {running: {}}}]"_s;
    return object(
        teamOf(0) + '/' + name,
        u"%1, status: {startTime: %2, %3, %4}"_s.arg(
            podSpecWith(148, claimsOf(kind) + "nodeName: node-000000,", gpusOf(kind)), minutesAgo(120),
            status,
            kind == Kind::HasClaims ? "resourceClaimStatuses: [{name: gpu, resourceClaimName: " + name + "}]"
                                    : QString()),
        "labels: {batch.kubernetes.io/job-name: job-000000}, " + ownedBy("batch/v1", "Job", uidOf(2, 0)));
}

StoredObject admissionOf(const Released &job)
{
    return workloadOf(
        job.number,
        u"spec: {queueName: main, %1, podSets: [{name: main, count: 5, %2}]}, status: {conditions: [%3, %4], "
        "admission: {clusterQueue: %5, podSetAssignments: [{name: main, flavors: {cpu: %6, memory: %6, "
        "nvidia.com/gpu: %6}, resourceUsage: {cpu: 10, memory: 40Gi, nvidia.com/gpu: 5}}]}}"_s.arg(
            timeLimit, templateOf(job.kind()), conditionAt("QuotaReserved", "QuotaReserved", 120),
            conditionAt("Admitted", "Admitted", 120), teamOf(job.number), flavorOf(job.slot())));
}

StoredObject claimOf(const Released &job, int pod)
{
    const int number = job.number * podsPerJob + pod;
    const QByteArray name = teamOf(job.number) + '/' + numbered("pod-", number);
    return {"/registry/resourceclaims/" + name,
            toBytes(object(name,
                           u"apiVersion: %1, kind: ResourceClaim, %2, %3"_s.arg(
                               draApi, asking(),
                               allocated(numbered("node-", job.nodeOf(pod)),
                                         {u"gpu-%1"_s.arg(job.turnOf(pod) / draNodes)})),
                           u"uid: %1, %2"_s.arg(uidOf(5, number), ownedBy("v1", "Pod", uidOf(3, number)))))};
}

} // namespace

BacklogCluster::BacklogCluster()
{
    installKueue("kueue", {"batch/job"});
    installKind(kueueApi, "LocalQueue");
    for (const char *kind : {"ClusterQueue", "Cohort", "ResourceFlavor"})
        installKind(kueueApi, kind, "Cluster");
    create(draApi, "DeviceClass", object("gpu", nvidiaClass("gpu")));
    addNodes();
    addQueues();
    addReleasedJobs();
    storeWaitingJobs();
    startApiServer();
    registerMetricsApi(m_metrics);
}

QStringList BacklogCluster::lists()
{
    return {"/api/v1/nodes",
            "/api/v1/pods",
            "/apis/batch/v1/jobs",
            u"/apis/%1/resourceclaims"_s.arg(draApi),
            u"/apis/%1/resourceslices"_s.arg(draApi),
            kueuePath("workloads"),
            kueuePath("localqueues"),
            kueuePath("clusterqueues")};
}

void BacklogCluster::change(int number) const
{
    const int job = releasedJobs + number;
    const int pod = releasedJobs * podsPerJob - 1 - number;
    if (number % 3 == 0)
        kubectl({"patch", "workload", "-n", teamOf(job), numbered("job-", job), "--type=merge", "-p",
                 "spec: {active: false}"});
    else if (number % 3 == 1)
        kubectl({"delete", "pod", "-n", teamOf(pod / podsPerJob), numbered("pod-", pod), "--force",
                 "--wait=false"});
    else
        kubectl({"patch", "clusterqueue", teamOf(number), "--type=merge", "-p",
                 "status: {flavorsReservation: " + amountsIn("total", 21 + number / queues) + '}'});
}

void BacklogCluster::createKueues(const QString &kind, const QString &name, const QString &fields)
{
    const QString inNamespace =
        name.contains('/') ? "namespaces/" + name.section('/', 0, 0) + '/' : QString();
    createSoon(kueuePath(inNamespace + kind.toLower() + 's'),
               object(name, u"apiVersion: %1, kind: %2, %3"_s.arg(kueueApi, kind, fields)));
}

void BacklogCluster::addNodes()
{
    for (int node = 0; node < nodes; ++node) {
        const QString name = numbered("node-", node);
        const bool hasDra = node >= pluginNodes;
        createSoon(
            "/api/v1/nodes",
            object(name,
                   u"spec: {taints: [{key: dedicated, value: gpu, effect: NoSchedule}]}, status: "
                   "{allocatable: {cpu: 96, memory: %1Ki, pods: 110, %2}, conditions: [{type: Ready, "
                   "status: 'True'}]}"_s.arg(1'056'000'000 + node)
                       .arg(hasDra ? "" : "nvidia.com/gpu: 8"),
                   u"labels: {model: %1, zone: zone-%2, rack: rack-%3}"_s.arg(hasDra ? "dra" : flavorOf(node))
                       .arg(node % 3)
                       .arg(node / 32)));
        if (hasDra)
            createSoon(u"/apis/%1/resourceslices"_s.arg(draApi), object(name, sliceOf(name, cards(8))));
        m_metrics.api().put(nodeMetricsResource(),
                            object(name, u"usage: {cpu: %1, memory: 300Gi}"_s.arg(node % 70)));
    }
    awaitCreations();
}

void BacklogCluster::addQueues()
{
    for (int flavor = 0; flavor < flavors; ++flavor)
        createKueues(
            "ResourceFlavor", flavorOf(flavor),
            u"spec: {nodeLabels: {model: %1}, tolerations: [{key: dedicated, operator: Exists}]}"_s.arg(
                flavorOf(flavor)));
    for (int cohort = 0; cohort < cohorts; ++cohort)
        createKueues("Cohort", u"cohort-%1"_s.arg(cohort),
                     u"spec: {parentName: division-%1}"_s.arg(cohort % 4));
    for (int queue = 0; queue < queues; ++queue)
        createSoon("/api/v1/namespaces", object(teamOf(queue)));
    awaitCreations();
    for (int queue = 0; queue < queues; ++queue) {
        const QString team = teamOf(queue);
        createKueues(
            "ClusterQueue", team,
            u"spec: {cohortName: cohort-%1, namespaceSelector: {}, queueingStrategy: %2, resourceGroups: "
            "[{flavors: %3}]}, status: {flavorsReservation: %4}"_s.arg(queue % cohorts)
                .arg(queue % 10 == 0 ? "StrictFIFO" : "BestEffortFIFO", amountsIn("nominalQuota", 120),
                     amountsIn("total", 20)));
        createKueues("LocalQueue", team + "/main", "spec: {clusterQueue: " + team + '}');
        createSoon(u"/apis/%1/namespaces/%2/resourceclaimtemplates"_s.arg(draApi, team),
                   object(team + "/one", "spec: {" + asking() + '}'));
    }
    awaitCreations();
}

/// It leaves the API server stopped.
void BacklogCluster::addReleasedJobs()
{
    struct Original {
        QByteArray name;
        QByteArray uid;
        QByteArray bytes;
    };
    QMap<Kind, Original> firstPods;
    for (const Kind kind : {Kind::HoldsQuota, Kind::HasClaims, Kind::Failed, Kind::Plain}) {
        const QByteArray name = numbered("pod-", 900'000 + int(kind));
        const QByteArray uid = create("v1", "Pod", firstPodOf(kind, name)).toUtf8();
        kubectl(
            {"patch", "pod", "-n", teamOf(0), name, "--type=merge", "-p", "metadata: {managedFields: [{}]}"});
        const QString key = "/registry/pods/" + teamOf(0) + '/' + name;
        firstPods[kind] = {name, uid, storedUnder(key)};
        deleteFromEtcd(key);
    }
    killApiServer();

    storeEach(releasedJobs, [](int number) {
        const Kind kind = Released{number}.kind();
        return jobOf(number,
                     u"spec: {parallelism: 5, %1}, status: {startTime: %2, %3}"_s.arg(
                         templateOf(kind), minutesAgo(120),
                         kind == Kind::Failed
                             ? "conditions: [" + conditionAt("Failed", "BackoffLimitExceeded", 9) + ']'
                             : u"active: 5, ready: 5"_s),
                     kind == Kind::HoldsQuota);
    });
    storeEach(8 * queues, [](int number) { return admissionOf({number}); });
    storeEach(2 * queues * podsPerJob,
              [](int i) { return claimOf({8 * queues + i / podsPerJob}, i % podsPerJob); });
    storeEach(releasedJobs * podsPerJob, [&](int number) {
        const Released job{number / podsPerJob};
        const Original &first = firstPods[job.kind()];
        // Every replacement keeps its length, so the protobuf stays whole.
        return StoredObject{"/registry/pods/" + teamOf(job.number) + '/' + numbered("pod-", number),
                            QByteArray(first.bytes)
                                .replace(first.name, numbered("pod-", number))
                                .replace(first.uid, uidOf(3, number))
                                .replace(teamOf(0), teamOf(job.number))
                                .replace("node-000000", numbered("node-", job.nodeOf(number % podsPerJob)))
                                .replace("job-000000", numbered("job-", job.number))
                                .replace(uidOf(2, 0), uidOf(2, job.number))};
    });
}

} // namespace batchscope::test
