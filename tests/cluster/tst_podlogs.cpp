#include "models/kubeconfig/kubeconfig.h"
#include "tests/fixtures/failingjobs.h"
#include "tests/fixtures/followed.h"
#include "tests/fixtures/standins.h"

#include <httplib.h>

#include <thread>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// The log endpoint of the node "n0". The pod's name says what it prints.
class LoggingKubelet
{
public:
    explicit LoggingKubelet(const ControlPlane &cluster)
        : m_server(std::bind_front(&LoggingKubelet::serve, this),
                   issueForServer(cluster.authority(), "kubelet"), {StandInOperator::podIp})
    {
        const QString status =
            u"status: {addresses: [{type: InternalIP, address: %1}], daemonEndpoints: {kubeletEndpoint: {Port: %2}}}"_s;
        cluster.create("v1", "Node",
                       object("n0", status.arg(StandInOperator::podIp).arg(m_server.url()->port())));
    }

    int followers() const { return m_followers; }

private:
    void serve(const httplib::Request &request, httplib::Response &response)
    {
        const QString pod = QString::fromStdString(request.path).section('/', 3, 3);
        if (request.has_param("follow")) {
            ++m_followers;
            const auto tick = [](size_t, httplib::DataSink &sink) {
                std::this_thread::sleep_for(20ms);
                return sink.is_writable() && sink.write("tick\n", 5);
            };
            response.set_chunked_content_provider("application/octet-stream", tick,
                                                  [this](bool) { --m_followers; });
            return;
        }
        const QMap<QString, QByteArray> logs{
            {"bar",
             "\x1b]0;title\x07" + QByteArray("\r 5% [##   ]").repeated(500'000) + "\nCUDA out of memory\n"},
            {"lost", "unable to retrieve container logs for containerd://0123"},
            {"endless", QByteArray("0123456789abcdef").repeated(1'100'000)}};
        response.set_content(request.has_param("previous") ? "KeyError\n" : logs.value(pod).toStdString(),
                             "application/octet-stream");
    }

    std::atomic<int> m_followers = 0;
    TestServer m_server;
};

} // namespace

class TestPodLogs : public QObject
{
    Q_OBJECT

    QJsonValue failureOf(const QString &job, const QString &user = "admin") const
    {
        return runBatchscope(
                   {"explain", "default/" + job, "-o", "json", "--kubeconfig", m_cluster.kubeconfigOf(user)})
            .json()["job"]["failure"];
    }

    ControlPlane m_cluster;
    LoggingKubelet m_kubelet{m_cluster};

private slots:
    void initTestCase()
    {
        for (const char *name : {"bar", "lost", "endless"})
            m_cluster.create("v1", "Pod",
                             podOf("default/", name, {}, m_cluster.createJob(u"default/"_s + name)));
        m_cluster.create("v1", "Pod",
                         podOf("default/", "loop", {runningFor(0), exited(1, "Error", 0), 4},
                               m_cluster.createJob("default/loop")));
        m_cluster.kubectl({"apply", "-f", "packaging/rbac/clusterrole.yaml"});
        m_cluster.kubectl(
            {"create", "clusterrolebinding", "alice", "--clusterrole=batchscope", "--user=alice"});
    }

    void onlyTheOptionalRoleReadsLogs()
    {
        const QJsonValue refused = failureOf("bar", "alice");
        QCOMPARE((QJsonArray{refused["cause"], refused["blame"], refused["pod"], refused["logTail"]}),
                 (QJsonArray{"application", "unknown", "bar", QJsonValue()}));
        VERIFY_CONTAINS(refused["logProblem"].toString(), "pods/log");

        m_cluster.kubectl({"apply", "-f", "packaging/rbac/optional-logs-role.yaml"});
        m_cluster.kubectl({"create", "rolebinding", "logs", "--clusterrole=batchscope-logs", "--user=alice"});
        EVENTUALLY(failureOf("bar", "alice")["cause"] == "gpu-out-of-memory");
        QCOMPARE(failureOf("bar", "alice")["logTail"], " 5% [##   ]\nCUDA out of memory\n");
    }

    void aRestartedContainerIsJudgedByItsPreviousRun()
    {
        QCOMPARE(failureOf("loop")["logTail"], "KeyError\n");
    }

    void aLostLogAndOneWithoutEndAreNoLogs()
    {
        for (const auto &[name, problem] :
             {std::pair("lost", "no longer has the log"), {"endless", "longer than the limit of 16 MiB"}}) {
            const QJsonValue failure = failureOf(name);
            QCOMPARE(failure["blame"], "unknown");
            QCOMPARE(failure["logTail"], QJsonValue());
            VERIFY_CONTAINS(failure["logProblem"].toString(), problem);
        }
    }

    void aLogIsFollowedUntilItsFeedIsClosed()
    {
        Followed followed(loadKubeconfig({{m_cluster.kubeconfigOf("admin")}}).contexts.at(0));
        EVENTUALLY(followed->isSettled());
        const LogSource source{"default", "loop", "main"};
        QVERIFY(followed.monitor().listContainers(source).result()->at(0).hasPreviousRun);
        const std::shared_ptr<LogFeed> feed = followed.monitor().streamLog(source, true).result();
        QByteArray lines;
        EVENTUALLY((lines += feed->take(1000).lines).count("tick\n") >= 5);
        feed->close();
        EVENTUALLY(m_kubelet.followers() == 0);
    }
};

BATCHSCOPE_TEST_MAIN(TestPodLogs)
#include "tst_podlogs.moc"
