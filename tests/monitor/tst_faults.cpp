#include "models/support/limits.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/followed.h"

#include <QRandomGenerator>
#include <QSemaphore>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr auto jobs = "jobs.batch";

/// Gives the answer to the requests that pass the test, the first `times` of them.
FakeServer::Fault answering(const Answer &answer, const std::function<bool(const SeenRequest &)> &test,
                            int times = 1'000'000)
{
    return [answer, test, left = std::make_shared<std::atomic_int>(times)](const SeenRequest &request) {
        return test(request) && (*left)-- > 0 ? std::optional(answer) : std::nullopt;
    };
}

bool isJobList(const SeenRequest &request)
{
    return request.isListOf("jobs");
}

bool isJobWatch(const SeenRequest &request)
{
    return request.path.endsWith("/jobs") && request.isWatch();
}

bool isAny(const SeenRequest & /*request*/)
{
    return true;
}

QStringList stateOf(const Followed &followed)
{
    QStringList lines = followed.jobs();
    for (const NodeRow &node : followed->nodes.rows)
        lines.append(node.name + ' ' + QString::number(node.gpu.requested.value_or(-1)));
    return lines;
}

} // namespace

class TestFaults : public QObject
{
    Q_OBJECT

private slots:
    void eventsAreListedOnlyForAPodWithNoRoom()
    {
        FakeServer server;
        const Resource events{{}, "events", "v1"};
        server.api().put(
            events, object("a/event", "reason: TriggeredScaleUp, involvedObject: {namespace: a, name: pod}"));
        server.api().put(nodesResource(), object("small", "status: {allocatable: {nvidia.com/gpu: 1}}"));
        server.api().put(jobsResource(), object("a/job"));
        server.api().put(podsResource(),
                         object("a/pod", podSpec("nvidia.com/gpu: 1"), ownedBy("batch/v1", "Job", "a/job")));
        const Followed cluster(server.context());
        EVENTUALLY(cluster->isSettled() && cluster->jobs.rows.size() == 1);
        QCOMPARE(server.count([](const SeenRequest &request) { return request.isListOf("events"); }), 0);

        server.api().put(podsResource(),
                         object("a/pod", podSpec("nvidia.com/gpu: 8"), ownedBy("batch/v1", "Job", "a/job")));
        EVENTUALLY(!cluster->findings.rows.empty() &&
                   cluster->findings.rows[0].message.contains("a node may be coming"));
    }

    void aNewIdleThresholdJudgesTheNextReadings()
    {
        FakeServer server;
        ObjectApi &api = server.api();
        api.put(podsResource(), object("gpu/dcgm", "spec: {nodeName: n1}, status: {phase: Running}",
                                       "labels: {app: nvidia-dcgm-exporter}"));
        api.put(jobsResource(), object("a/train", "status: {ready: 1}"));
        api.put(podsResource(),
                object("a/pod", podSpec("nvidia.com/gpu: 1", "nodeName: n1") + ", status: {phase: Running}",
                       ownedBy("batch/v1", "Job", "a/train")));
        server.setFault([](const SeenRequest &request) {
            return request.path.endsWith("/proxy/metrics")
                       ? std::optional(Answer{200, "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\",UUID=\"a\"} 7\n"})
                       : std::nullopt;
        });
        MonitorOptions options = quickOptions();
        options.analysis.load.idleFor = 1ms;
        Followed followed(server.context(), options);
        EVENTUALLY(followed->idleGpus == 0);
        for (const auto &[percent, idle] : {std::pair(10, 1), {2, 0}}) {
            options.analysis.load.idlePercent = percent;
            followed.monitor().setAnalysisSettings(options.analysis);
            QTRY_COMPARE_WITH_TIMEOUT(followed->idleGpus.value_or(-1), idle, patienceMs);
        }
    }

    void aThousandExportersAreReadTwoAtATime()
    {
        FakeServer server;
        for (int i = 0; i < 1000; ++i)
            server.api().put(podsResource(),
                             object(u"gpu/dcgm-%1"_s.arg(i),
                                    u"spec: {nodeName: node-%1}, status: {phase: Running}"_s.arg(i),
                                    "labels: {app: nvidia-dcgm-exporter}"));
        std::atomic_int asked = 0;
        QSemaphore answers;
        server.setFault([&](const SeenRequest &request) -> std::optional<Answer> {
            if (!request.path.endsWith("/proxy/metrics"))
                return std::nullopt;
            ++asked;
            answers.acquire();
            return Answer{403};
        });
        const Followed cluster(server.context());
        const auto release = qScopeGuard([&] { answers.release(2000); });
        const auto probes = [&] {
            return server.count([](const SeenRequest &request) { return request.path == "/version"; });
        };
        EVENTUALLY(asked == 2);
        const qsizetype before = probes();
        EVENTUALLY(probes() > before + 2);
        QCOMPARE(asked, 2);

        // A refusal ends the round.
        answers.release(2);
        EVENTUALLY(cluster.stateOf(sources::gpus) == SourceState::Forbidden);
    }

    void listsInPagesThenOnlyWatches()
    {
        FakeServer server;
        for (int i = 0; i < 25; ++i)
            server.api().put(jobsResource(), object("a/job-" + QString::number(i)));
        MonitorOptions options = quickOptions();
        options.pacing.pageSize = 10;
        options.pacing.watchLength = 1s;
        const Followed followed(server.context(), options);
        EVENTUALLY(server.count(isJobWatch) >= 3);
        server.api().put(jobsResource(), object("a/late"));
        EVENTUALLY(followed.jobs().size() == 26);
        QCOMPARE(server.count(isJobList), 3);
    }

    void theStoreEndsEqualToAFreshList_data()
    {
        QTest::addColumn<quint32>("seed");
        for (quint32 seed = 1; seed <= 8; ++seed)
            QTest::addRow("seed %u", seed) << seed;
    }

    void theStoreEndsEqualToAFreshList()
    {
        QFETCH(quint32, seed);
        QRandomGenerator random(seed);
        FakeServer server;
        ObjectApi &api = server.api();
        for (const char *node : {"n0", "n1"})
            api.put(nodesResource(), object(node));
        MonitorOptions options = quickOptions();
        options.pacing.pageSize = 7;
        const Followed followed(server.context(), options);

        QSet<QString> alive;
        for (int step = 0; step < 400; ++step) {
            const QString name = "job-" + QString::number(random.bounded(40));
            const QString uid = name + '-' + QString::number(step);
            const int action = random.bounded(100);
            if (action < 30) {
                api.remove(jobsResource(), "a", name);
                api.put(jobsResource(),
                        object("a/" + name, conditions({random.bounded(2) ? "Complete" : "Other"}),
                               "uid: " + uid));
                alive.insert(name);
            } else if (action < 45) {
                api.remove(jobsResource(), "a", name);
                alive.remove(name);
            } else if (action < 75) {
                const QString spec = podSpec("nvidia.com/gpu: " + QString::number(random.bounded(8)),
                                             "nodeName: n" + QString::number(random.bounded(2)));
                api.put(podsResource(), object("a/" + name, spec + ", status: {phase: Running}",
                                               "labels: {batch.kubernetes.io/job-name: " + name + '}'));
            } else if (action < 88) {
                api.remove(podsResource(), "a", name);
            } else if (action < 92) {
                api.endWatches();
            } else if (action < 96) {
                api.compact();
            } else if (action < 98) {
                server.setFault(answering(
                    {410},
                    [](const SeenRequest &request) {
                        return request.isWatch() || request.query.contains("continue");
                    },
                    2));
            } else {
                server.setFault(
                    answering({200, "{\"type\": \"DELETED\", \"items\": [{\"metadata\": {\"na"}, isAny, 2));
            }
            QTest::qWait(random.bounded(12));
        }
        server.setFault({});

        options.following = Following::Once;
        const Followed fresh(server.context(), options);
        EVENTUALLY(fresh->isSettled());
        QCOMPARE(fresh.jobs().size(), alive.size());
        QTRY_COMPARE_WITH_TIMEOUT(stateOf(followed), stateOf(fresh), patienceMs);
    }

    void aGoneVersionIsListedAgain_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("body");
        QTest::newRow("status") << 410 << QByteArray();
        QTest::newRow("event") << 200
                               << QByteArray(R"({"type": "ERROR", "object": {"code": 410}})"
                                             "\n");
        QTest::newRow("restored server")
            << 200
            << QByteArray(
                   R"({"type": "ERROR", "object": {"code": 504, "message": "Too large resource version"}})"
                   "\n");
        QTest::newRow("unreadable event") << 200 << QByteArray("{\n");
    }

    void aGoneVersionIsListedAgain()
    {
        QFETCH(int, status);
        QFETCH(QByteArray, body);
        FakeServer server;
        server.api().put(jobsResource(), object("a/deleted"));
        server.setFault(answering({status, body}, isJobWatch));
        const Followed followed(server.context());
        EVENTUALLY(followed.jobs().size() == 1);
        server.api().remove(jobsResource(), "a", "deleted");
        EVENTUALLY(followed.jobs().isEmpty());
    }

    void oneSourceFailsAlone_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("said");
        QTest::newRow("403") << 403 << QByteArray(R"({"message": "no"})")
                             << "forbidden The server answered 403: no. Ask for a role that allows: list and "
                                "watch jobs.batch.";
        QTest::newRow("429") << 429 << QByteArray() << "unavailable The server answered 429.";
        QTest::newRow("text") << 503 << QByteArray("service unavailable\n")
                              << "unavailable The server answered 503: service unavailable.";
        QTest::newRow("HTML") << 502
                              << QByteArray("<html><head><title>x</title></head><h1>Bad gateway</h1></html>")
                              << "502: Bad gateway.";
        QTest::newRow("echo") << 500 << QByteArray("Authorization: Bearer fake-token") << "Bearer [hidden]";
        QTest::newRow("login page") << 200 << QByteArray("<html>Sign in</html>") << "not a whole list";
        QTest::newRow("huge object") << 200 << "{\"items\": [\"" + QByteArray(limits::objectBytes + 1, 'x')
                                     << "limit of 16 MiB";
        QTest::newRow("endless pages")
            << 200 << QByteArray(R"({"metadata": {"continue": "x"}, "items": []})") << "again and again";
    }

    void oneSourceFailsAlone()
    {
        QFETCH(int, status);
        QFETCH(QByteArray, body);
        QFETCH(QString, said);
        FakeServer server;
        server.setFault(answering({status, body}, isJobList));
        const Followed followed(server.context());
        EVENTUALLY(followed->isSettled());
        const Source source = followed->source(jobs);
        VERIFY_CONTAINS(QStringList({keyOf(source.state), source.detail, source.fix}).join(' '), said);
        QCOMPARE(followed->jobs.coverage, Coverage::None);
        QCOMPARE(followed.stateOf("nodes"), SourceState::Ok);

        server.setFault({});
        EVENTUALLY(followed.stateOf(jobs) == SourceState::Ok);
    }

    void retryAfterIsHonoured()
    {
        FakeServer server;
        server.setFault(answering({429, {}, {{"Retry-After", "60"}}}, isJobList));
        const Followed followed(server.context());
        EVENTUALLY(server.count([](const SeenRequest &request) { return request.path == "/version"; }) > 5);
        QCOMPARE(server.count(isJobList), 1);
    }

    void aRedirectIsNotFollowed()
    {
        const FakeServer elsewhere;
        FakeServer server;
        server.setFault(answering({302, {}, {{"Location", elsewhere.url() + "/version"}}}, isAny));
        const Followed followed(server.context());
        EVENTUALLY(followed->link.isDown());
        VERIFY_CONTAINS(followed->link.message, "redirect");
        QCOMPARE(elsewhere.requests().size(), 0);
    }

    void whatIsNoApiServerIsSaidToBeNone()
    {
        for (const Answer &answer : {Answer{200, "<html>Welcome</html>"}, Answer{404, "not found"}}) {
            FakeServer server;
            server.setFault(answering(answer, isAny));
            const Followed followed(server.context());
            EVENTUALLY(followed->isSettled());
            VERIFY_CONTAINS(followed->failure().value_or(QString()), "Kubernetes API");
            QCOMPARE(followed->jobs.coverage, Coverage::None);
        }
    }

    void aGroupThatFailsDiscoverySpoilsOnlyItself()
    {
        FakeServer server;
        server.api().put({"ray.io", "rayjobs", "v1"}, object("a/ray"));
        server.api().put({"kubeflow.org", "mpijobs", "v2beta1"}, object("a/mpi"));
        server.api().put({"kubeflow.org", "tfjobs", "v1"}, object("a/tf"));
        server.setFault(
            answering({503}, [](const SeenRequest &request) { return request.path == "/apis/ray.io/v1"; }));
        const Followed followed(server.context());
        EVENTUALLY(followed->isSettled());
        QCOMPARE(followed.jobs(), (QStringList{"a/mpi pending", "a/tf pending"}));
        QCOMPARE(followed.stateOf("rayjobs.ray.io"), SourceState::Unavailable);
        QCOMPARE(followed->jobs.coverage, Coverage::Some);
    }

    void anOddObjectIsCountedAndTheRestShown()
    {
        FakeServer server;
        const QByteArray list = R"({"items": [7, {"metadata": {}}, )" +
                                toBytes(object("a/odd", "status: {conditions: 3}")) + ',' +
                                toBytes(object("a/good")) + "]}";
        server.setFault(answering({200, list}, isJobList));
        const Followed followed(server.context());
        EVENTUALLY(followed->isSettled());
        QCOMPARE(followed.jobs(), (QStringList{"a/good pending", "a/odd unknown"}));
        QCOMPARE(followed->source(jobs).detail,
                 "3 objects have an unexpected shape: in a/odd, \"conditions\" is not a list.");
        QCOMPARE(followed->jobs.coverage, Coverage::Some);
    }

    void gzipIsAskedForUnlessDisabledAndAHighRatioIsNoFault()
    {
        FakeServer server;
        const QByteArray item = toBytes(object("a/job", "pad: " + QString(100'000, 'x')));
        const QByteArray list = R"({"items": [)" + QByteArrayList(300, item).join(',') + "]}";
        writeFile("list", list);
        mustRun("gzip", {"-f", pathInHome("list")});
        server.setFault(answering({200, contentOf("list.gz"), {{"Content-Encoding", "gzip"}}}, isJobList));
        const auto asksForGzip = [](const SeenRequest &request) {
            return request.headers.value("Accept-Encoding").contains("gzip");
        };
        {
            const Followed followed(server.context());
            EVENTUALLY(followed->isSettled());
            QCOMPARE(followed.jobs(), QStringList{"a/job pending"});
            QVERIFY(server.count(asksForGzip) > 0);
        }
        const FakeServer plain;
        Context context = plain.context();
        context.cluster.disableCompression = true;
        const Followed followed(context);
        EVENTUALLY(followed->isSettled());
        QCOMPARE(plain.count(asksForGzip), 0);
    }

    void aListWhoseGzipIsDamagedIsNotTakenForWhole_data()
    {
        writeFile("list", R"({"items": [)" + toBytes(object("a/job")) + "]}");
        mustRun("gzip", {"-f", pathInHome("list")});
        const QByteArray packed = contentOf("list.gz");
        QTest::addColumn<QByteArray>("body");
        QTest::newRow("cut before its checksum") << packed.chopped(8);
        QTest::newRow("wrong checksum") << packed.chopped(8) + "abcd" + packed.last(4);
        QTest::newRow("not gzip") << R"({"items": []})"_ba;
    }

    void aListWhoseGzipIsDamagedIsNotTakenForWhole()
    {
        QFETCH(QByteArray, body);
        FakeServer server;
        server.setFault(answering({200, body, {{"Content-Encoding", "gzip"}}}, isJobList));
        const Followed followed(server.context());
        EVENTUALLY(followed->source(u"jobs.batch").detail.contains("gzip data is damaged or cut short"));
        QCOMPARE(followed.jobs(), QStringList());
    }

    void aRefusalKeepsItsStatusWhateverItsEncodingClaims()
    {
        FakeServer server;
        server.setFault(answering({403, "<html>Denied</html>", {{"Content-Encoding", "gzip"}}}, isJobList));
        const Followed followed(server.context());
        EVENTUALLY(followed->source(u"jobs.batch").state == SourceState::Forbidden);
    }

    void manyWatchesStarveNothing()
    {
        FakeServer server;
        server.setFault(answering(
            {403}, [](const SeenRequest &request) { return request.path == "/apis/batch/v1/jobs"; }));
        MonitorOptions options = quickOptions();
        for (int i = 0; i < 30; ++i)
            options.settings.namespaces.append("team-" + QString::number(i));
        const Followed followed(server.context(), options);
        EVENTUALLY(server.count(isJobWatch) == 30);
        for (const QString &team : options.settings.namespaces)
            server.api().put(jobsResource(), object(team + "/job"));
        server.api().put(jobsResource(), object("other/job"));
        EVENTUALLY(followed.jobs().size() == 30);
        QCOMPARE(followed.stateOf(jobs), SourceState::Partial);

        server.setFault({});
        EVENTUALLY(followed.jobs().size() == 31 && followed.stateOf(jobs) == SourceState::Ok);
    }

    void whileTheServerIsAwayOnlyTheProbeAsks()
    {
        FakeServer server;
        server.api().put(jobsResource(), object("a/job"));
        const Followed followed(server.context());
        EVENTUALLY(followed->isSettled() && !followed->source(jobs).readAt);
        server.setFault(answering({503}, isAny));
        EVENTUALLY(followed->link.isDown());
        QCOMPARE(followed.stateOf(jobs), SourceState::Stale);
        QCOMPARE(followed.jobs().size(), 1);
        QVERIFY(followed->source(jobs).readAt);

        const auto isProbe = [](const SeenRequest &request) { return request.path == "/version"; };
        const auto probedMore = [&, start = server.count(isProbe)](int times) {
            return server.count(isProbe) > start + times;
        };
        EVENTUALLY(probedMore(1));
        const qsizetype others = server.count(std::not_fn(isProbe));
        EVENTUALLY(probedMore(8));
        QCOMPARE(server.count(std::not_fn(isProbe)), others);

        server.setFault({});
        EVENTUALLY(followed.stateOf(jobs) == SourceState::Ok);
        QCOMPARE(server.count(isJobList), 2);
    }

    void aWatchThatBreaksOffGoesOnOnlyIfTheServerHasItsVersion()
    {
        FakeServer server;
        server.api().put(jobsResource(), object("a/old"));
        const Followed followed(server.context());
        EVENTUALLY(followed->isSettled() && !followed->source(jobs).readAt);
        const auto isWholeList = [](const SeenRequest &request) {
            return isJobList(request) && request.query["limit"] != "1";
        };
        server.api().endWatches();
        EVENTUALLY(server.count(isJobWatch) == 2);
        QCOMPARE(server.count(isWholeList), 1);

        // Behind a load balancer, a restored server answers with no outage in between.
        const QByteArray list =
            R"({"metadata": {"resourceVersion": "1"}, "items": [)" + toBytes(object("a/restored")) + "]}";
        server.setFault(answering({200, list}, isJobList));
        server.api().endWatches();
        EVENTUALLY(followed.jobs().contains("a/restored pending"));
    }

    void aSleepOpensEveryWatchAnew()
    {
        const FakeServer server;
        std::atomic<Duration> slept{0s};
        MonitorOptions options = quickOptions();
        options.clock = [&] { return systemNow() + slept.load(); };
        const Monitor monitor(server.context(), options);
        std::optional<LinkStatus> lost;
        connect(&monitor, &Monitor::linkChanged,
                [&](const LinkStatus &link) { lost = link.isDown() ? link : lost; });
        EVENTUALLY(server.count(isJobWatch) == 1);
        slept = 8h;
        EVENTUALLY(server.count(isJobWatch) == 2 && lost);
        QVERIFY(*lost->lastContact <= systemNow());
    }
};

BATCHSCOPE_TEST_MAIN(TestFaults)
#include "tst_faults.moc"
