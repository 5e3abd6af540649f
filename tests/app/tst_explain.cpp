#include "tests/fixtures/fakeserver.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

Resource kueueResource(const QString &plural, bool isNamespaced = true)
{
    return {"kueue.x-k8s.io", plural, "v1beta2", isNamespaced};
}

} // namespace

class TestExplain : public QObject
{
    Q_OBJECT

    void addQueued(const QString &name, int minute)
    {
        const QString pods = "template: {" + podSpec("cpu: 2, nvidia.com/gpu: 4") + '}';
        const QString created = u"creationTimestamp: '2026-01-01T00:0%1:00Z', "_s.arg(minute);
        m_server->api().put(jobsResource(),
                            object(name, "spec: {suspend: true, parallelism: 2, " + pods + '}',
                                   created + "labels: {kueue.x-k8s.io/queue-name: main}"));
        m_server->api().put(kueueResource("workloads"),
                            object(name + "-workload",
                                   "spec: {queueName: main, podSets: [{name: main, count: 2, " + pods + "}]}",
                                   created + ownedBy("batch/v1", "Job", name)));
    }

    void answerForPositions(const Answer &answer)
    {
        m_server->api().install({"visibility.kueue.x-k8s.io", "clusterqueues", "v1beta2", false});
        m_server->setFault([answer](const SeenRequest &request) {
            return request.path.endsWith("/clusterqueues/team/pendingworkloads") ? std::optional(answer)
                                                                                 : std::nullopt;
        });
    }

    static QJsonValue explained(const QString &name)
    {
        return runBatchscope({"explain", name, "-o", "json"}).json()["job"];
    }

    std::optional<FakeServer> m_server;

private slots:
    void init()
    {
        resetHome();
        ObjectApi &api = m_server.emplace().api();
        writeFile(".kube/config", kubeconfig(m_server->cluster()));
        api.put(nodesResource(), object("gpu", "status: {conditions: [{type: Ready, status: 'True'}], "
                                               "allocatable: {cpu: 64, nvidia.com/gpu: 8, pods: 110}}"));
        api.put(kueueResource("resourceflavors", false), object("h100"));
        api.put(kueueResource("localqueues"), object("a/main", "spec: {clusterQueue: team}"));
        api.put(kueueResource("clusterqueues", false),
                object("team",
                       "spec: {namespaceSelector: {}, resourceGroups: [{flavors: [{name: h100, resources: "
                       "[{name: cpu, nominalQuota: 64}, {name: nvidia.com/gpu, nominalQuota: 8}]}]}]}, "
                       "status: {flavorsReservation: [{name: h100, resources: [{name: nvidia.com/gpu, total: "
                       "6}]}]}"));
        addQueued("a/first", 1);
        addQueued("a/second", 2);
    }

    void itTellsTheSameAsTheReport()
    {
        const QJsonValue job = explained("a/second");
        QCOMPARE(job["requests"], yaml("{cpu: 4, nvidia.com/gpu: 8}"));
        QCOMPARE(job["waiting"]["reasons"],
                 yaml("{all: [{code: insufficient-quota, resource: nvidia.com/gpu, asked: 8, available: 2}]}")
                     ["all"]);
        QCOMPARE(job["waiting"]["position"], 2);
        QCOMPARE(job["podSets"][0]["count"], 2);
        QCOMPARE(rowWith(job["inItsWay"], "queue", "kind")["name"], "team");
        QCOMPARE(rowWith(runBatchscope({"report", "-o", "json"}).cluster()["jobs"], "second")["waiting"],
                 job["waiting"]);

        const Outcome story = runBatchscope({"explain", "second", "-n", "a"});
        QCOMPARE(story.status, 0);
        VERIFY_CONTAINS(story.out.simplified(), job["waiting"]["message"].toString());
        VERIFY_CONTAINS(story.out.simplified(), "position 2 in the queue team");
    }

    void kueuesOwnPositionComesFirst()
    {
        answerForPositions(
            {200,
             toBytes(yaml(
                 "{items: [{metadata: {namespace: a, name: second-workload}, positionInClusterQueue: 0}, "
                 "{metadata: {namespace: a, name: first-workload}, positionInClusterQueue: 1}]}"))});
        QCOMPARE(explained("a/second")["waiting"]["position"], 1);
        QCOMPARE(explained("a/first")["waiting"]["position"], 2);
    }

    void aFailingVisibilityApiCostsNothingElse()
    {
        for (const int status : {403, 503}) {
            answerForPositions({status});
            const Outcome outcome = runBatchscope({"explain", "a/second", "-o", "json"});
            QCOMPARE(outcome.json()["job"]["waiting"]["position"], 2);
            QVERIFY2(!outcome.err.contains("visibility"), qPrintable(outcome.err));
        }
    }

    void aNameThatFindsNoOneJobIsRefused()
    {
        m_server->api().put({"ray.io", "rayjobs", "v1"}, object("a/first", {}, "uid: ray"));
        const auto refusal = [](const QStringList &arguments) {
            const Outcome outcome = runBatchscope(QStringList{"explain"} + arguments);
            return u"%1 %2%3"_s.arg(QString::number(outcome.status), outcome.out,
                                    outcome.err.sliced(outcome.err.lastIndexOf("batchscope: ")).simplified());
        };
        VERIFY_CONTAINS(refusal({}), "2 batchscope: Name the job");
        VERIFY_CONTAINS(refusal({"first"}), "2 batchscope: A job is named NAMESPACE/NAME");
        VERIFY_CONTAINS(refusal({"a/sec"}), "1 batchscope: There is no job a/sec. Did you mean a/second?");
        VERIFY_CONTAINS(refusal({"a/first"}), "Choose one of: jobs.batch/a/first, rayjobs.ray.io/a/first.");
        QCOMPARE(explained("jobs.batch/a/first")["resource"], "jobs.batch");
    }

    void aJobThatCannotBeListedIsNotCalledMissing()
    {
        m_server->setFault([](const SeenRequest &request) {
            return request.isListOf("jobs") ? std::optional(Answer{403}) : std::nullopt;
        });
        const Outcome outcome = runBatchscope({"explain", "a/first"});
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.err.simplified(), "These kinds cannot be read in that namespace: jobs.batch");
    }
};

BATCHSCOPE_TEST_MAIN(TestExplain)
#include "tst_explain.moc"
