// A large cluster that keeps changing, for the benchmarks: simulatedcluster NODES CHANGES_PER_SECOND
// It prints its address, under which any first segment of a path leads to the same cluster.

#include "models/demo/objectapi.h"
#include "models/support/series.h"
#include "tests/fixtures/draobjects.h"
#include "tests/fixtures/failingjobs.h"
#include "tests/fixtures/fakekueue.h"
#include "tests/fixtures/objects.h"

#include <QRandomGenerator>

#include <httplib.h>

#include <iostream>
#include <thread>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr int jobsPerNode = 10;
constexpr int teams = 40;
constexpr int coresPerPod = 2;

Resource kueues(const QString &plural, bool isNamespaced)
{
    return {"kueue.x-k8s.io", plural, "v1beta2", isNamespaced};
}

Resource dras(const QString &plural, bool isNamespaced)
{
    return {"resource.k8s.io", plural, "v1", isNamespaced};
}

enum class Kind { Plain, Wide, HasGpus, HasClaims, FindsNoNode, Queued, Failed };

/// A job, which follows from its number. Any ten in a row have thirty pods.
struct Plan {
    int number = 0;

    Kind kind() const
    {
        static const QHash<int, Kind> byLastDigit{{0, Kind::HasGpus},
                                                  {1, Kind::Wide},
                                                  {3, Kind::FindsNoNode},
                                                  {5, Kind::HasClaims},
                                                  {7, Kind::Queued}};
        return number % 100 == 9 ? Kind::Failed : byLastDigit.value(number % 10, Kind::Plain);
    }
    int size() const { return kind() == Kind::Wide ? 6 : 3; }
    int pods() const { return kind() == Kind::Queued ? 0 : size(); }
    bool holdsQuota() const { return kind() != Kind::Queued && kind() != Kind::Failed; }
    QString team() const { return "team-" + QString::number(number / 10 % teams); }
    QString name() const { return "job-" + QString::number(number); }
    QString podName(int pod) const { return name() + "-worker-" + QString::number(pod); }
    QString uid(int part) const
    {
        return u"%1-0000-4000-8000-%2"_s.arg(uint(number) * 2654435761U, 8, 16, QChar('0'))
            .arg(part, 12, 10, QChar('0'));
    }
};

/// Parsing YAML for each change would take more of the two cores than the program that is measured.
const QJsonObject &parsed(const QString &text)
{
    static std::map<QString, QJsonObject> known;
    const auto [entry, isNew] = known.try_emplace(text);
    if (isNew)
        entry->second = yaml('{' + text + '}');
    return entry->second;
}

QJsonArray ownerNamed(const QString &apiVersion, const QString &kind, const QString &uid)
{
    return {QJsonObject{{"apiVersion", apiVersion}, {"kind", kind}, {"uid", uid}, {"controller", true}}};
}

QJsonObject trueCondition(const QString &type, const QString &time)
{
    return {{"type", type}, {"status", "True"}, {"lastTransitionTime", time}};
}

QJsonObject podSpecOf(const Plan &job)
{
    return parsed(podSpec(u"cpu: %1, memory: 8Gi, %2"_s.arg(coresPerPod)
                              .arg(job.kind() == Kind::HasGpus ? "nvidia.com/gpu: 1" : ""),
                          job.kind() == Kind::HasClaims
                              ? "resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]"
                              : ""))["spec"]
        .toObject();
}

/// Every job has a Workload. Nodes with odd numbers offer their GPUs through DRA.
class ChangingCluster
{
public:
    explicit ChangingCluster(int nodes) : m_nodes(nodes)
    {
        api.install(servicesResource());
        installKueue(api, {"batch/job"});
        api.put(dras("deviceclasses", false), object("gpu", nvidiaClass("gpu")));
        api.put(kueues("resourceflavors", false), object("default"));
        for (int node = 0; node < nodes; ++node)
            putNode(node);
        while (m_next < nodes * jobsPerNode)
            submit(systemNow() - 1s * (m_next % 7200));
        m_quotas = m_coresHeld;
        for (int team = 0; team < teams; ++team) {
            const QString name = "team-" + QString::number(team);
            api.put(dras("resourceclaimtemplates", true), object(name + "/one", "spec: {" + asking() + '}'));
            api.put(kueues("localqueues", true),
                    object(name + "/main", "spec: {clusterQueue: " + name + '}'));
            putQueue(name);
        }
    }

    /// Returns how many changes it made: a job comes with all of its objects, the oldest goes, and others
    /// change.
    qint64 change()
    {
        const qint64 before = m_changes;
        const int oldest = m_next - m_nodes * jobsPerNode;
        remove({oldest});
        submit(systemNow());
        putQueue(Plan{oldest}.team());
        constexpr int updated = 8;
        for (int i = 0; i < updated; ++i)
            putJob({QRandomGenerator::global()->bounded(oldest + 1, m_next)}, systemNow() - 2h);
        return m_changes - before;
    }

    void probe(qint64 second)
    {
        const QString name = "probe-" + QString::number(second);
        api.put(jobsResource(),
                {{"metadata", QJsonObject{{"name", name}, {"namespace", "probes"}, {"uid", name}}}});
        api.remove(jobsResource(), "probes", "probe-" + QString::number(second - 30));
    }

    ObjectApi api;

private:
    void put(const Resource &resource, const QJsonObject &object)
    {
        api.put(resource, object);
        ++m_changes;
    }

    void putNode(int number)
    {
        const QString name = "node-" + QString::number(number);
        const bool hasDra = number % 2 == 1;
        api.put(
            nodesResource(),
            object(name,
                   u"status: {allocatable: {cpu: 96, memory: 1Ti, pods: 110, %1}, "
                   "conditions: [{type: Ready, status: 'True'}]}"_s.arg(hasDra ? "" : "nvidia.com/gpu: 8"),
                   u"labels: {karpenter.sh/nodepool: pool-%1, topology.kubernetes.io/zone: zone-%2, "
                   "kubernetes.io/hostname: %3}"_s.arg(number % 6)
                       .arg(number % 3)
                       .arg(name)));
        api.put(nodeMetricsResource(), object(name, u"usage: {cpu: %1, memory: 300Gi}"_s.arg(number % 80)));
        if (hasDra)
            api.put(dras("resourceslices", false), object(name, sliceOf(name, cards(8))));
    }

    /// Its quota of cores is what its jobs held at the start, so the others wait.
    void putQueue(const QString &team)
    {
        const QString resources = "{name: default, resources: [{name: cpu, %1: %2}, {name: memory, %1: %3}, "
                                  "{name: nvidia.com/gpu, %1: %4}]}";
        put(kueues("clusterqueues", false),
            object(team, u"spec: {cohortName: cohort-%1, namespaceSelector: {}, resourceGroups: [{flavors: "
                         "[%2]}]}, status: {flavorsReservation: [%3]}"_s.arg(
                             team.right(1),
                             resources.arg("nominalQuota", QString::number(m_quotas[team]), "1Pi", "1000"),
                             resources.arg("total", QString::number(m_coresHeld[team]), "1Ti", "100"))));
    }

    void submit(Timestamp now)
    {
        const Plan job{m_next++};
        m_coresHeld[job.team()] += job.holdsQuota() ? job.size() * coresPerPod : 0;
        putJob(job, now);
    }

    void remove(const Plan &job)
    {
        m_coresHeld[job.team()] -= job.holdsQuota() ? job.size() * coresPerPod : 0;
        const auto removeOne = [&](const Resource &resource, const QString &name) {
            api.remove(resource, job.team(), name);
            ++m_changes;
        };
        removeOne(jobsResource(), job.name());
        removeOne(kueues("workloads", true), job.name());
        for (int pod = 0; pod < job.pods(); ++pod) {
            removeOne(podsResource(), job.podName(pod));
            if (job.kind() == Kind::HasClaims)
                removeOne(dras("resourceclaims", true), job.podName(pod));
        }
    }

    /// Its time limit gives forecasts a basis.
    void putJob(const Plan &job, Timestamp created)
    {
        const QString time = toRfc3339(created);
        QJsonObject metadata{{"name", job.name()},
                             {"namespace", job.team()},
                             {"uid", job.uid(0)},
                             {"creationTimestamp", time},
                             {"labels", QJsonObject{{"batch.kubernetes.io/job-name", job.name()},
                                                    {"kueue.x-k8s.io/queue-name", "main"},
                                                    {"project", job.team()}}}};
        QJsonObject status{{"startTime", time},
                           {"ready", job.holdsQuota() && job.kind() != Kind::FindsNoNode ? job.pods() : 0}};
        if (job.kind() == Kind::Failed)
            status["conditions"] = QJsonArray{trueCondition("Failed", time)};
        put(jobsResource(), {{"metadata", metadata},
                             {"spec", QJsonObject{{"parallelism", job.size()},
                                                  {"suspend", job.kind() == Kind::Queued},
                                                  {"activeDeadlineSeconds", 30 * 24 * 3600},
                                                  {"template", QJsonObject{{"spec", podSpecOf(job)}}}}},
                             {"status", job.kind() == Kind::Queued ? QJsonObject() : status}});

        metadata["labels"] =
            QJsonObject{{"batch.kubernetes.io/job-name", job.name()}, {"project", job.team()}};
        metadata["ownerReferences"] = ownerNamed("batch/v1", "Job", job.uid(0));
        putWorkload(job, metadata, time);
        for (int pod = 0; pod < job.pods(); ++pod)
            putPod(job, pod, metadata, time);
    }

    void putWorkload(const Plan &job, QJsonObject metadata, const QString &time)
    {
        metadata["uid"] = job.uid(10);
        QJsonObject status =
            parsed("conditions: [{type: QuotaReserved, status: 'False', reason: Pending, message: "
                   "'insufficient unused quota for cpu in flavor default, 6 more needed'}]");
        if (job.kind() != Kind::Queued) {
            status = parsed(u"admission: {clusterQueue: %1, podSetAssignments: [{name: main, flavors: {cpu: "
                            "default}, resourceUsage: {cpu: %2}}]}"_s.arg(job.team())
                                .arg(job.size() * coresPerPod));
            status["conditions"] =
                QJsonArray{trueCondition("QuotaReserved", time),
                           trueCondition(job.kind() == Kind::Failed ? "Finished" : "Admitted", time)};
        }
        const QJsonObject podSet{
            {"name", "main"}, {"count", job.size()}, {"template", QJsonObject{{"spec", podSpecOf(job)}}}};
        put(kueues("workloads", true),
            {{"metadata", metadata},
             {"spec", QJsonObject{{"queueName", "main"}, {"podSets", QJsonArray{podSet}}}},
             {"status", status}});
    }

    void putPod(const Plan &job, int pod, QJsonObject metadata, const QString &time)
    {
        metadata["name"] = job.podName(pod);
        metadata["uid"] = job.uid(pod + 1);
        QJsonObject spec = podSpecOf(job);
        QJsonObject status{{"phase", "Running"}, {"startTime", time}};
        // The pods of one kind take the GPUs of half the nodes in turn.
        const int turn = job.number / 10 * 3 + pod;
        const int pairs = m_nodes / 2;
        const int number = job.kind() == Kind::HasGpus     ? turn % pairs * 2
                           : job.kind() == Kind::HasClaims ? turn % pairs * 2 + 1
                                                           : (turn + job.number % 10 * 977) % m_nodes;
        const QString node = "node-" + QString::number(number);
        if (job.kind() == Kind::FindsNoNode)
            status = parsed("phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: "
                            "Unschedulable, message: '0/5000 nodes are available'}]");
        else
            spec["nodeName"] = node;
        if (job.kind() == Kind::Failed)
            status =
                parsed(u"phase: Failed, startTime: %1, containerStatuses: [{name: main, state: {%2}}]"_s.arg(
                    minutesAgo(60), exited(137, "OOMKilled")));
        if (job.kind() == Kind::HasClaims) {
            status["resourceClaimStatuses"] =
                QJsonArray{QJsonObject{{"name", "gpu"}, {"resourceClaimName", job.podName(pod)}}};
            putClaim(job, pod, node, turn / pairs % 8);
        }
        put(podsResource(), {{"metadata", metadata}, {"spec", spec}, {"status", status}});
    }

    void putClaim(const Plan &job, int pod, const QString &node, int card)
    {
        QJsonObject claim = parsed(asking() + ", " + allocated(node, {"gpu-" + QString::number(card)}));
        claim["metadata"] = QJsonObject{{"name", job.podName(pod)},
                                        {"namespace", job.team()},
                                        {"uid", job.uid(20 + pod)},
                                        {"ownerReferences", ownerNamed("v1", "Pod", job.uid(pod + 1))}};
        put(dras("resourceclaims", true), claim);
    }

    int m_nodes;
    int m_next = 0;
    qint64 m_changes = 0;
    QHash<QString, int> m_coresHeld; ///< By team.
    QHash<QString, int> m_quotas;
};

} // namespace

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    ChangingCluster cluster(QByteArray(argv[1]).toInt());
    const int changesPerSecond = QByteArray(argv[2]).toInt();
    // Each watch holds a thread, and fifty contexts may be watching.
    constexpr size_t threads = 512;
    const HttpServer server(
        [&](const httplib::Request &request, httplib::Response &response) {
            cluster.api.serve(request.path.substr(request.path.find('/', 1)), request, response);
        },
        threads);
    std::cout << server.url().value_or(QUrl()).toString().toStdString() << '\n' << std::flush;

    const Timestamp start = systemNow();
    for (qint64 changes = 0, probed = 0;; std::this_thread::sleep_for(5ms)) {
        while (changes < qint64(toSeconds(systemNow() - start) * changesPerSecond))
            changes += cluster.change();
        if (const qint64 second = QDateTime::currentSecsSinceEpoch();
            changesPerSecond > 0 && std::exchange(probed, second) != second)
            cluster.probe(second);
    }
}
