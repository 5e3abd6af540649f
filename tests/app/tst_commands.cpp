#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/serving.h"

#include <QImage>
#include <QRegularExpression>
#include <QSemaphore>
#include <QTcpServer>

using namespace batchscope;
using namespace batchscope::test;

class TestCommands : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void badInput_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("frobnicate") << 2 << "no command \"frobnicate\"";
        QTest::newRow("report --frob") << 2 << "frob";
        QTest::newRow("report --trust-exec") << 2 << "trust-exec";
        QTest::newRow("report extra") << 2 << "\"extra\"";
        QTest::newRow("report -o xml") << 2 << "\"xml\"";
        QTest::newRow("report --timeout soon") << 2 << "\"soon\"";
        QTest::newRow("report -n ../x") << 2 << "cannot be a namespace";
        QTest::newRow("usage --team-label team=vision") << 2 << "cannot be the key of a label";
        QTest::newRow("export pie --file a.png") << 2 << "jobs-per-framework";
        QTest::newRow("export node-load") << 2 << "--file";
        QTest::newRow("export node-load --file a.png --size 99999x99999") << 2 << "8192";
        QTest::newRow("export node-load --file a.png --theme pink") << 2 << "\"pink\"";
        QTest::newRow("contexts import") << 2 << "needs a file";
        QTest::newRow("contexts use") << 2 << "needs a context";
        QTest::newRow("contexts forget a b") << 2 << "\"b\"";
        QTest::newRow("contexts export") << 2 << "--all";
        QTest::newRow("credential") << 2 << "needs the name";
        QTest::newRow("metrics") << 2 << "needs a file";
        QTest::newRow("serve --listen nowhere") << 2 << "HOST:PORT";
        QTest::newRow("serve --interval 0s") << 2 << "from 1s";
        QTest::newRow("export evictions --file a.png --since soon") << 2 << "--since";
        QTest::newRow("export evictions --file a.png --since 1d --until 2d") << 2 << "reversed";
        QTest::newRow("export evictions --file a.png --all-contexts") << 2 << "one context";
        QTest::newRow("export all") << 2 << "--folder";
        QTest::newRow("usage --by colour") << 2 << "\"colour\"";
        QTest::newRow("usage --until someday") << 2 << "--until cannot be read";
        QTest::newRow("report --all-contexts --context a") << 2 << "does not go with";
        QTest::newRow("metrics /dev/zero") << 1 << "limit of 64 MiB";
        QTest::newRow("metrics http://ann:secret@127.0.0.1:1") << 1 << "must not hold";
        QTest::newRow("report") << 1 << "No kubeconfig";
        QTest::newRow("report --kubeconfig /missing") << 1 << "/missing does not exist";
        QTest::newRow("report --kubeconfig /") << 1 << "is a folder";
        QTest::newRow("contexts list --kubeconfig /missing") << 1 << "/missing does not exist";
        QTest::newRow("contexts import /missing") << 1 << "/missing does not exist";
        QTest::newRow("--demo report --context nowhere")
            << 1 << "no context \"nowhere\". Choose one of: demo-";
        QTest::newRow("--demo") << 1 << "no display";
    }

    void badInput()
    {
        QFETCH(QString, cause);
        const Outcome outcome = runBatchscope(QString(QTest::currentDataTag()).split(' '));
        QTEST(outcome.status, "status");
        VERIFY_CONTAINS(outcome.err, cause);
        QCOMPARE(outcome.out, QString());
    }

    void helpNamesEveryCommand()
    {
        const Outcome outcome = runBatchscope({"--help"});
        for (const char *command :
             {"report", "export", "doctor", "contexts", "credential", "metrics", "serve", "usage"}) {
            VERIFY_CONTAINS(outcome.out, command);
            VERIFY_CONTAINS(runBatchscope({command, "-h"}).out, u"Usage: batchscope "_s + command);
        }
    }

    void everySortOfChartIsAlsoSvgAndCsv()
    {
        for (const QString chart :
             {"gpus-per-queue", "integrations", "node-load", "queues", "jobs-created", "overview"}) {
            for (const char *name : {"chart.svg", "chart.csv"})
                QCOMPARE(runBatchscope({"export", chart, "--demo", "--context", "demo-research-us", "--file",
                                        pathInHome(name)})
                             .status,
                         0);
            QVERIFY2(contentOf(pathInHome("chart.svg")).contains("<text"), qPrintable(chart));
            QVERIFY2(contentOf(pathInHome("chart.csv")).count("\r\n") > 1, qPrintable(chart));
        }
    }

    void aKindOfOnesOwnIsCounted()
    {
        FakeServer server;
        server.api().put({"example.com", "sweeps", "v1"}, object("vision/grid", conditions({"Ready"})));
        writeFile(".kube/config", kubeconfig(server.cluster()));
        writeFile(".config/batchscope/frameworks.yaml",
                  "{version: 1, frameworks: [{name: Sweep, group: example.com, plural: sweeps, "
                  "states: [{state: running, condition: Ready}]}]}");
        VERIFY_CONTAINS(runBatchscope({"report", "-o", "csv"}).out, "grid");
        QCOMPARE(runBatchscope({"report", "-o", "json"}).json()["clusters"][0]["jobs"][0]["state"],
                 "running");
    }

    void theReportKeepsItsFormat()
    {
        FakeServer server;
        server.api().put(jobsResource(),
                         object("vision/llm", "spec: {template: {" + podSpec("nvidia.com/gpu: 16") + "}}",
                                "creationTimestamp: '2026-12-25T06:00:00Z'"));
        server.api().put(podsResource(), object("vision/pod",
                                                podSpec("cpu: 2400m, nvidia.com/gpu: 5", "nodeName: gpu-0") +
                                                    ", status: {phase: Running}",
                                                ownedBy("batch/v1", "Job", "vision/llm")));
        server.api().put(
            nodesResource(),
            object("gpu-0", "status: {allocatable: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8}}"));
        server.api().put(nodeMetricsResource(), nodeSample("gpu-0", "55100m", "100Gi"));
        writeFile(".kube/config", kubeconfig(server.cluster()));

        const Outcome outcome = runBatchscope({"report", "-o", "json", "--strict"});
        QCOMPARE(outcome.err, QString());
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.json()["schema"], 1);
        QVERIFY(parseRfc3339(outcome.json()["generatedAt"].toString().toStdString()));
        const QJsonObject expected = yaml(
            R"({context: test, error: null, partial: [], demo: false, counters: [], queues: [],
            frameworks: [{resource: jobs.batch, name: Job, gpus: 5, jobs: {queued: 0, suspended: 0, pending: 0, running: 1,
                restarting: 0, succeeded: 0, failed: 0, unknown: 0}}],
            jobs: [{resource: jobs.batch, namespace: vision, name: llm, state: running, queue: null, waiting: null, gpus: 16,
                gpuShare: 5, owner: null, team: vision, problem: null, failure: null, requests: {nvidia.com/gpu: 16},
                createdAt: '2026-12-25T06:00:00Z'}],
            nodes: [{name: gpu-0, load: hot, closedBy: [], ready: null, virtual: false, loadBasis: sample,
                health: {state: unknown, problems: []},
                accelerators: {physical: 8, held: 5, free: 3, partial: false, devices: null,
                    resources: [{name: nvidia.com/gpu, kind: whole, allocatable: 8, requested: 5}]}, cpu: {allocatable: 64, requested: 2.4, used: 55.1},
                memory: {allocatable: 549755813888, requested: 0, used: 107374182400},
                gpu: {allocatable: 8, requested: 5, utilization: null}}]})");
        for (const QString &key : expected.keys())
            QCOMPARE(outcome.cluster()[key], expected[key]);
        QCOMPARE(rowWith(outcome.cluster()["findings"], "hot-node", "kind")["subject"], "gpu-0");
        QCOMPARE(
            rowWith(outcome.cluster()["integrations"], "batch/job"),
            yaml("{name: batch/job, enabled: false, installed: true, managedJobs: 0, unmanagedJobs: 1}"));
        QCOMPARE(rowWith(outcome.cluster()["sources"], "workloads.kueue.x-k8s.io")["state"], "absent");
        QCOMPARE(runBatchscope({"report", "-o", "json", "-n", "other"}).cluster()["jobs"], QJsonArray());
    }

    void aReportThatIsPrintedInPartsIsWholeOrFails()
    {
        FakeServer server;
        QStringList names;
        for (int number = 1000; number <= 2100; ++number)
            server.api().put(jobsResource(), object("a/" + names.emplace_back(u"job-%1"_s.arg(number))));
        writeFile(".kube/config", kubeconfig(server.cluster()));
        QStringList printed;
        for (const QJsonValue job : runBatchscope({"report", "-o", "json"}).cluster()["jobs"].toArray())
            printed.append(job["name"].toString());
        QCOMPARE(printed, names);

        QProcess report;
        report.setStandardOutputFile("/dev/full");
        report.start(programPath(), {"report", "-o", "json"});
        QVERIFY(eventually([&] { return report.state() == QProcess::NotRunning; }));
        QCOMPARE(report.exitCode(), 1);
        QCOMPARE(report.readAllStandardError().count("Cannot write the output"), 1);
    }

    void aMissingSourceIsAWarningUnlessStrict()
    {
        FakeServer server;
        server.api().put(jobsResource(), object("a/\x1b[2Jjob"));
        server.setFault([](const SeenRequest &request) {
            return request.isListOf("nodes") ? std::optional(Answer{403, "\x1b]0;no\x07"}) : std::nullopt;
        });
        writeFile(".kube/config", kubeconfig(server.cluster()));
        const Outcome table = runBatchscope({"report"});
        QCOMPARE(table.status, 0);
        VERIFY_CONTAINS(table.out, "Nodes: unknown");
        VERIFY_CONTAINS(table.out, "[2Jjob");
        VERIFY_CONTAINS(table.err, "nodes is forbidden");
        QVERIFY(!(table.out + table.err).contains('\x1b'));
        QCOMPARE(runBatchscope({"report", "-o", "json"}).cluster()["nodes"], QJsonValue());
        QCOMPARE(runBatchscope({"report", "--strict"}).status, 1);

        const Outcome doctor = runBatchscope({"doctor"});
        QCOMPARE(doctor.status, 0);
        for (const char *part :
             {"allows: list and watch nodes", "Install metrics-server", "No usable keychain"})
            VERIFY_CONTAINS(doctor.out, part);
        QCOMPARE(doctor.out.section('\n', 0, 0),
                 "test: these work: jobs, why jobs wait, history. These do not work: nodes, "
                 "keychain, node load, GPU utilization.");
    }

    void doctorFailsForARoleThatReadsNothingAndGuessesNothing()
    {
        FakeServer server;
        server.setFault([](const SeenRequest &request) {
            return request.query.contains("limit") ? std::optional(Answer{403}) : std::nullopt;
        });
        writeFile(".kube/config", kubeconfig(server.cluster()));
        const Outcome doctor = runBatchscope({"doctor"});
        QCOMPARE(doctor.status, 1);
        VERIFY_CONTAINS(doctor.out.section('\n', 0, 0), "no job, pod or node can be read");
        QVERIFY2(!doctor.out.contains("Install NVIDIA") && !doctor.out.contains("It is not installed"),
                 qPrintable(doctor.out));
    }

    void noOutputCarriesAControlCharacter()
    {
        const QString odd = u"a\x1b[2J\u009b31m\u202e\uffffb"_s;
        FakeServer server;
        QJsonObject job = object("a/job");
        job["metadata"] = QJsonObject{{"name", "job"}, {"namespace", odd}, {"uid", "job"}};
        server.api().put(jobsResource(), job);
        server.setFault([odd](const SeenRequest &request) {
            return request.isListOf("nodes") ? std::optional(Answer{403, toBytes({{"message", odd}})})
                                             : std::nullopt;
        });
        writeFile(".kube/config", kubeconfig(server.cluster()));
        const Serving serving({});
        EVENTUALLY(serving.valueOf("batchscope_jobs") == 1);
        const Outcome report = runBatchscope({"report", "-o", "json"});
        QCOMPARE(report.cluster()["jobs"][0]["namespace"], odd);

        QStringList outputs{report.out, report.err, QString::fromUtf8(download(serving.url()))};
        for (const char *chart : {"jobs-per-namespace", "node-load"}) {
            QCOMPARE(runBatchscope({"export", chart, "--file", pathInHome("odd.svg")}).status, 0);
            outputs.append(QString::fromUtf8(contentOf("odd.svg")));
        }
        for (const QString &output : std::as_const(outputs)) {
            VERIFY_CONTAINS(output, "31m");
            QVERIFY2(!output.contains(QRegularExpression(R"([\x1b\x9b\x{202e}\x{ffff}])")),
                     qPrintable(output));
        }
    }

    void noChartOfAnEarlierRunIsLeftBesideNewOnes()
    {
        FakeServer server;
        server.setFault([](const SeenRequest &request) {
            return request.headers.value("Authorization") == "Bearer expired" ? std::optional(Answer{401})
                                                                              : std::nullopt;
        });
        const auto exportWith = [&](const QString &euToken) {
            writeFile(".kube/config", kubeconfigOfAll(server.cluster(), {{"eu", "token: " + euToken},
                                                                         {"us", "token: expired"}}));
            return runBatchscope(
                       {"export", "all", "--all-contexts", "--format", "csv", "--folder", pathInHome("week")})
                .status;
        };
        for (const char *name : {"eu/overview.csv", "us/overview.csv", "us/notes.csv", "us/overview.png"})
            writeFile(u"week/"_s + name, "last week");
        QCOMPARE(exportWith("expired"), 1);
        QCOMPARE(contentOf("week/us/overview.csv"), "last week");
        QCOMPARE(exportWith("valid"), 0);
        QVERIFY(contentOf("week/eu/overview.csv") != "last week");
        QCOMPARE(QDir(pathInHome("week/us")).entryList(QDir::Files),
                 (QStringList{"notes.csv", "overview.png"}));
    }

    void aDeadClusterKeepsItsEntry()
    {
        const FakeServer server;
        const QString files = "KUBECONFIG=" + writeFile("live", kubeconfig(server.cluster(), {}, "live")) +
                              ':' +
                              writeFile("dead", kubeconfig("server: 'https://127.0.0.1:1'", {}, "dead"));
        const Outcome both =
            runBatchscope({"report", "-o", "json", "--context", "dead", "--context", "live"}, {files});
        QCOMPARE(both.status, 0);
        VERIFY_CONTAINS(both.cluster()["error"].toString(),
                        "Cannot reach https://127.0.0.1:1: Connection refused");
        for (const char *list : {"jobs", "frameworks", "integrations", "nodes"})
            QCOMPARE(both.cluster()[list], QJsonValue());
        QCOMPARE(both.json()["clusters"][1]["error"], QJsonValue());
        QCOMPARE(runBatchscope({"report", "--context", "dead"}, {files}).status, 1);
        QCOMPARE(runBatchscope({"doctor", "--context", "dead"}, {files}).status, 1);
    }

    void aSilentServerEndsTheWait()
    {
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        writeFile(".kube/config", kubeconfig(u"server: 'https://127.0.0.1:%1'"_s.arg(silent.serverPort())));
        VERIFY_CONTAINS(runBatchscope({"report", "--timeout", "300ms"}).err, "timeout of 300ms ran out");
        const Outcome outcome = runBatchscope({"report"});
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.err, "did not answer within 8 s");
    }

    void releasedChartsKeepTheirNames()
    {
        const QString released =
            "jobs-per-framework integrations node-load load-over-time node-requests node-load-memory "
            "load-over-time-memory node-requests-memory node-load-gpu load-over-time-gpu "
            "node-requests-gpu node-load-gpu-use load-over-time-gpu-use rebalance overview queues "
            "gpus-per-framework jobs-per-namespace gpus-per-namespace jobs-per-queue gpus-per-queue "
            "jobs-per-runtime gpus-per-runtime jobs-created operator-jobs-created pods-created "
            "services-created time-to-start time-to-finish admission-wait evictions reconcile-time "
            "reconcile-errors jobs-deleted operator-jobs-deleted pods-deleted services-deleted "
            "jobs-successful operator-jobs-successful jobs-failed operator-jobs-failed pods-failed "
            "jobs-restarted operator-jobs-restarted fleet fleet-integrations usage-by-team "
            "usage-by-framework usage-by-queue usage-by-context ";
        const QStringList charts = runBatchscope({"export", "--list"}).out.split('\n');
        for (const QString &name : released.split(' ', Qt::SkipEmptyParts))
            QVERIFY2(charts.count(name) == 1, qPrintable(name));
    }

    void aSourceThatHangsCostsNoChartOverTime()
    {
        FakeServer server;
        QSemaphore done;
        const QSemaphoreReleaser release(done, 100);
        server.setFault([&done](const SeenRequest &request) -> std::optional<Answer> {
            if (request.path.endsWith("/nodes"))
                done.acquire();
            return std::nullopt;
        });
        const Outcome outcome =
            runBatchscope({"export", "jobs-created", "--kubeconfig", server.context().sourceFile, "--timeout",
                           "3s", "--file", pathInHome("created.csv")});
        VERIFY_CONTAINS(outcome.err, "The timeout of 3s ran out");
        QCOMPARE(outcome.status, 0);
        QVERIFY(contentOf(pathInHome("created.csv")).count('\n') > 1);
    }

    void everyChartExportsWithoutADisplay()
    {
        const QStringList charts = runBatchscope({"export", "--list"}).out.split('\n', Qt::SkipEmptyParts);
        QCOMPARE(charts.mid(0, 3), (QStringList{"jobs-per-framework", "integrations", "node-load"}));
        // A single hour may pass without one of the rarer events.
        const Outcome outcome = runBatchscope({"export", "all", "--demo", "--context", "demo-prod-eu",
                                               "--context", "demo-lab", "--since", "1d", "--folder",
                                               pathInHome("all"), "--size", "900x500", "--theme", "dark"});
        // The lab has no Kueue and no metrics.
        VERIFY_CONTAINS(outcome.err, "charts with nothing to show");
        QVERIFY(!QFile::exists(pathInHome("all/demo-lab/node-load.png")));
        for (const QString &chart : charts) {
            const bool spansClusters = chart.startsWith("fleet") || chart.startsWith("usage") ||
                                       chart == "adoption" || chart == "capacity" || chart == "gpu-demand";
            const QImage image(pathInHome((spansClusters ? "all/" : "all/demo-prod-eu/") + chart + ".png"));
            QVERIFY2(!image.isNull(), qPrintable(chart));
            QCOMPARE(image.size(), QSize(900, 500));
            QVERIFY(image.pixelColor(0, 0).lightness() < 64);
            VERIFY_CONTAINS(image.text("Description"), "Demo");
        }
    }

    void aFailedExportLeavesTheOldFile()
    {
        const QString file = writeFile("charts/kept.png", "the old picture");
        // A limit on file size fails the write half way, as a full disk does, and for root too.
        const Outcome full = run("sh", {"-c", R"(trap '' XFSZ; ulimit -f 4; exec "$@")", "sh", programPath(),
                                        "export", "node-load", "--demo", "--file", file});
        QCOMPARE(full.status, 1);
        VERIFY_CONTAINS(full.err, "File too large");

        writeFile(".kube/config", kubeconfig("server: 'https://127.0.0.1:1'"));
        QCOMPARE(runBatchscope({"export", "node-load", "--file", file}).status, 1);
        QCOMPARE(contentOf(file), "the old picture");
        QCOMPARE(QDir(pathInHome("charts")).entryList(QDir::Files | QDir::Hidden), QStringList{"kept.png"});
        VERIFY_CONTAINS(runBatchscope({"export", "node-load", "--demo", "--file", "/missing/a.png"}).err,
                        "/missing does not exist");
    }
};

BATCHSCOPE_TEST_MAIN(TestCommands)
#include "tst_commands.moc"
