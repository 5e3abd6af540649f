#include "models/api/pacing.h"
#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/measuring.h"
#include "tests/fixtures/serving.h"

#include <QRandomGenerator>

#include <unistd.h>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr int nodes = 1000;
constexpr int queues = 200;
constexpr int cohorts = 20;
constexpr int waitingJobs = 20'000;
constexpr int batch = 1000;
constexpr auto kueueApi = "kueue.x-k8s.io/v1beta2";

QString kueuePath(const QString &rest)
{
    return u"/apis/%1/%2"_s.arg(kueueApi, rest);
}

QString teamOf(int number)
{
    return u"team-%1"_s.arg(number % queues);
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
        selector.append(u"model: model-%1"_s.arg(random.bounded(4)));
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

/// Of all its threads, in user and in kernel mode.
double processorSecondsOf(qint64 process)
{
    const QStringList fields =
        QString(contentOf(u"/proc/%1/stat"_s.arg(process))).section(") ", -1).split(' ');
    return (fields.at(11).toDouble() + fields.at(12).toDouble()) / double(sysconf(_SC_CLK_TCK));
}

} // namespace

/// A real API server with 1,000 nodes, 200 ClusterQueues in cohorts, and 20,000 Jobs that wait.
class BenchBacklog : public QObject
{
    Q_OBJECT

    QString config() const { return m_cluster.kubeconfigOf("admin"); }

    void createKueues(const QString &kind, const QString &name, const QString &fields,
                      const QString &metadata = {})
    {
        const QString inNamespace =
            name.contains('/') ? "namespaces/" + name.section('/', 0, 0) + '/' : QString();
        m_cluster.createSoon(
            kueuePath(inNamespace + kind.toLower() + 's'),
            object(name, u"apiVersion: %1, kind: %2, %3"_s.arg(kueueApi, kind, fields), metadata));
    }

    void addNodes()
    {
        for (int node = 0; node < nodes; ++node) {
            const QString fields =
                u"spec: {taints: [{key: dedicated, value: gpu, effect: NoSchedule}]}, status: {allocatable: "
                "{cpu: 96, memory: %1Ki, pods: 110, nvidia.com/gpu: %2}, conditions: [{type: Ready, status: 'True'}]}"_s;
            m_cluster.createSoon(
                "/api/v1/nodes",
                object(u"node-%1"_s.arg(node), fields.arg(1'056'000'000 + node).arg(node % 4 == 3 ? 4 : 8),
                       u"labels: {model: model-%1, zone: zone-%2, rack: rack-%3}"_s.arg(node % 4)
                           .arg(node % 3)
                           .arg(node / 20)));
        }
        m_cluster.awaitCreations();
    }

    void addQueues()
    {
        QStringList quotas;
        QStringList usage;
        for (int flavor = 0; flavor < 4; ++flavor) {
            createKueues(
                "ResourceFlavor", u"model-%1"_s.arg(flavor),
                u"spec: {nodeLabels: {model: model-%1}, tolerations: [{key: dedicated, operator: Exists}]}"_s
                    .arg(flavor));
            const QString entry =
                u"{name: model-%1, resources: [{name: cpu, %2: %3}, {name: memory, %2: %4Gi}, {name: nvidia.com/gpu, %2: 10}]}"_s
                    .arg(flavor);
            quotas.append(entry.arg("nominalQuota", "120", "1200"));
            usage.append(entry.arg("total", "60", "600"));
        }
        for (int cohort = 0; cohort < cohorts; ++cohort)
            createKueues("Cohort", u"cohort-%1"_s.arg(cohort),
                         u"spec: {parentName: division-%1}"_s.arg(cohort % 4));
        for (int queue = 0; queue < queues; ++queue)
            m_cluster.createSoon("/api/v1/namespaces", object(teamOf(queue)));
        m_cluster.awaitCreations();
        for (int queue = 0; queue < queues; ++queue) {
            createKueues("ClusterQueue", teamOf(queue),
                         u"spec: {cohortName: cohort-%1, namespaceSelector: {}, queueingStrategy: %2, "
                         u"resourceGroups: [{flavors: [%3]}]}, "
                         "status: {flavorsReservation: [%4]}"_s.arg(queue % cohorts)
                             .arg(queue % 10 == 0 ? "StrictFIFO" : "BestEffortFIFO", quotas.join(", "),
                                  usage.join(", ")));
            createKueues("LocalQueue", teamOf(queue) + "/main",
                         "spec: {clusterQueue: " + teamOf(queue) + '}');
        }
        m_cluster.awaitCreations();
    }

    void addJobs()
    {
        QRandomGenerator random(16);
        for (int first = 0; first < waitingJobs; first += batch) {
            QList<std::pair<int, QString>> podSets;
            for (int job = first; job < first + batch; ++job) {
                const auto &[count, spec] =
                    podSets.emplace_back(1 + random.bounded(16), variedPodSpec(random));
                m_cluster.createSoon(
                    u"/apis/batch/v1/namespaces/%1/jobs"_s.arg(teamOf(job)),
                    object(u"%1/job-%2"_s.arg(teamOf(job)).arg(job),
                           u"spec: {suspend: true, parallelism: %1, completions: %1, template: {%2}}"_s
                               .arg(count)
                               .arg(spec),
                           "labels: {kueue.x-k8s.io/queue-name: main}"));
            }
            const QStringList uids = m_cluster.awaitCreations();
            for (int i = 0; i < batch; ++i) {
                const QString fields =
                    u"spec: {queueName: main, priority: %1, podSets: [{name: main, count: %2, template: "
                    u"{%3}}]}, status: {conditions: "
                    "[{type: QuotaReserved, status: 'False', reason: Pending, message: \"couldn't assign "
                    "flavors to pod set main: "
                    "insufficient unused quota for nvidia.com/gpu in flavor model-0, %2 more needed\"}]}"_s;
                createKueues("Workload", u"%1/job-%2"_s.arg(teamOf(first + i)).arg(first + i),
                             fields.arg(100 * random.bounded(3)).arg(podSets[i].first).arg(podSets[i].second),
                             ownedBy("batch/v1", "Job", uids[i]));
            }
            m_cluster.awaitCreations();
        }
    }

    ControlPlane m_cluster;

private slots:
    void initTestCase()
    {
        m_cluster.installKueue("kueue", {"batch/job"});
        m_cluster.installKind(kueueApi, "LocalQueue");
        for (const char *kind : {"ClusterQueue", "Cohort", "ResourceFlavor"})
            m_cluster.installKind(kueueApi, kind, "Cluster");
        addNodes();
        addQueues();
        addJobs();
        idleFor(10s);

        const QJsonArray jobs =
            runBatchscope({"report", "-o", "json", "--kubeconfig", config()}).cluster()["jobs"].toArray();
        QMap<QString, int> reasons;
        for (const QJsonValue job : jobs)
            ++reasons[job["waiting"]["reasons"][0]["code"].toString()];
        qInfo() << reasons;
        QCOMPARE(jobs.size(), waitingJobs);
        QVERIFY(reasons.value("insufficient-quota") > waitingJobs / 2 && !reasons.contains(""));
    }

    void reportBesideItsDownloads()
    {
        // The lists come side by side and unparsed. As for the report, they come from the watch cache.
        QStringList download{"curl",       "--silent",
                             "--fail",     "--http1.1",
                             "--parallel", "--parallel-immediate",
                             "--cacert",   m_cluster.authority().certificate,
                             "--header",   "Authorization: Bearer " + ControlPlane::tokenOf("admin"),
                             "--header",   "Accept: application/vnd.kubernetes.protobuf, application/json"};
        for (const QString &path :
             {u"/api/v1/nodes"_s, u"/api/v1/pods"_s, u"/apis/batch/v1/jobs"_s, kueuePath("workloads"),
              kueuePath("localqueues"), kueuePath("clusterqueues")})
            download << "--output" << "/dev/null"
                     << u"https://127.0.0.1:%1%2?resourceVersion=0"_s.arg(ControlPlane::port).arg(path);

        // One run can take half as long again as the next, so a steady median needs many.
        constexpr int runs = 21;
        std::vector<double> ours;
        std::vector<double> theirs;
        double megabytes = 0;
        for (int run = 0; run < runs; ++run) {
            const Cost report = costOf({programPath(), "report", "-o", "json", "--kubeconfig", config()});
            ours.push_back(report.seconds);
            theirs.push_back(costOf(download).seconds);
            megabytes = std::max(megabytes, report.megabytes);
            qInfo("report: %.2f s, %.0f MB; download: %.2f s", ours.back(), report.megabytes, theirs.back());
        }
        std::ranges::sort(ours);
        std::ranges::sort(theirs);
        qInfo("medians: %.2f s against %.2f s, or %.2f times", ours[runs / 2], theirs[runs / 2],
              ours[runs / 2] / theirs[runs / 2]);
        expectAtMost("The report's time over that of the download", ours[runs / 2] / theirs[runs / 2], 1.5);
        expectAtMost("The report's megabytes", megabytes, 300);
    }

    void serveWithOneChangeASecond()
    {
        // The fixture's interval is a test's, so the default one is given in its place.
        Serving serving({"--kubeconfig", config(), "--interval", u"%1s"_s.arg(Pacing().recordEvery / 1s)});
        const auto queued = [&] { return serving.valueOf("batchscope_jobs", {{"state", "queued"}}); };
        secondsUntil([&] { return queued() == waitingJobs; });
        idleFor(30s);

        constexpr int changes = 120;
        const double before = processorSecondsOf(serving.daemon().processId());
        QElapsedTimer timer;
        timer.start();
        for (int change = 0; change < changes; ++change) {
            m_cluster.kubectl({"patch", "workload", "-n", teamOf(change), u"job-%1"_s.arg(change),
                               "--type=merge", "-p", "spec: {active: false}"});
            // As often as Prometheus would.
            if (change % 15 == 0)
                download(serving.url());
            idleFor(std::max((change + 1) * 1s - Duration(timer.elapsed()), 0ms));
        }
        const double percent = 100 * (processorSecondsOf(serving.daemon().processId()) - before) /
                               (double(timer.elapsed()) / 1000);
        const double lag = secondsUntil([&] { return queued() == waitingJobs - changes; });
        qInfo("serve: %.1f%% of a core; the last change was on its page after %.1f s", percent, lag + 1);
        expectAtMost("Percent of a core", percent, 5);
    }
};

BATCHSCOPE_TEST_MAIN(BenchBacklog)
#include "bench_backlog.moc"
