#include "tests/fixtures/fakekueue.h"
#include "tests/fixtures/madefleet.h"
#include "tests/fixtures/objects.h"
#include "tests/fixtures/openwindow.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

QJsonValue ask(const QString &command, const Context &context, const QStringList &more = {})
{
    return runBatchscope(
               QStringList{command, "-o", "json", "--kubeconfig", context.sourceFile, "--since", "1h"} + more)
        .json();
}

/// "MANAGED UNMANAGED", of batch/job.
QString jobsOf(const Context &context, const QStringList &more = {})
{
    const QJsonValue row = rowWith(ask("integrations", context, more)["rows"], "batch/job");
    return u"%1 %2"_s.arg(row["managedJobs"].toInt(-1)).arg(row["unmanagedJobs"].toInt(-1));
}

} // namespace

/// `integrations` and `activity`, on history that was really recorded.
class TestPeriodCommands : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void onlyJobsThatKueueTookAreItsUse()
    {
        FakeServer server;
        installKueue(server.api(), {"batch/job"});
        for (const char *name : {"a/taken", "a/late", "b/free"})
            addJob(server, name);
        addJob(server, "a/labelled", 5min, "labels: {kueue.x-k8s.io/queue-name: main}");
        addJob(server, "a/earlier", 3h);
        addWorkloadOf(server, "a/taken");
        const Context context = server.context();
        const Followed followed(context);
        EVENTUALLY(jobsOf(context) == "1 3");

        addWorkloadOf(server, "a/late");
        server.api().remove(jobsResource(), "a", "taken");
        EVENTUALLY(jobsOf(context) == "2 2");
        QCOMPARE(jobsOf(context, {"-n", "b"}), "0 1");
        QCOMPARE(jobsOf(context, {"--since", "730d"}), "2 3");

        EVENTUALLY(ask("integrations", context)["clusters"][0]["kueueVersion"] == "v0.19.2");
        const QJsonValue answer = ask("integrations", context);
        QCOMPARE(answer["changes"], QJsonArray());
        QVERIFY(rowWith(answer["rows"], "batch/job")["before"].isNull());
        VERIFY_CONTAINS(runBatchscope({"integrations", "--kubeconfig", context.sourceFile, "-o", "csv"}).out,
                        "batch/job,1,1,0,2,3,40,,,,\r\n");

        OpenWindow ui({context.sourceFile});
        ui.goTo("Integrations");
        EVENTUALLY(ui.text("subtitle") == "Kueue managed 40% of the 5 jobs created.");
        EVENTUALLY(ui.column("Managed in period").value(0) == "2");
    }

    void hiddenWorkloadsLeaveTheSplitUnknown()
    {
        FakeServer server;
        installKueue(server.api(), {"batch/job"});
        addJob(server, "a/job");
        server.setFault([](const SeenRequest &request) {
            return request.path.endsWith("/workloads") ? std::optional(Answer{403}) : std::nullopt;
        });
        const Context context = server.context();
        const Followed followed(context);
        EVENTUALLY(rowWith(ask("integrations", context)["rows"], "batch/job")["unknownJobs"] == 1);
        QVERIFY(rowWith(ask("integrations", context)["rows"], "batch/job")["managedJobs"].isNull());
    }

    void aChangeIsSeenAcrossAnUnreadableConfiguration()
    {
        FakeServer server;
        installKueue(server.api(), {"batch/job"});
        const Context context = server.context();
        const auto tfJob = [&] {
            return rowWith(ask("integrations", context)["rows"], "kubeflow.org/tfjob");
        };
        const Followed followed(context);
        EVENTUALLY(tfJob()["unknownIn"] == 0);
        // A configuration is kept by the second.
        QTest::qWait(1100);
        removeKueueConfiguration(server);
        EVENTUALLY(tfJob()["unknownIn"] == 1);
        installKueue(server.api(), {"batch/job", "kubeflow.org/tfjob"}, "v0.20.0");
        EVENTUALLY(tfJob()["enabledIn"] == 1);

        const QJsonValue answer = ask("integrations", context);
        QCOMPARE(answer["changes"].toArray().size(), 1);
        QCOMPARE(answer["changes"][0]["name"], "kubeflow.org/tfjob");
        QCOMPARE(answer["versionChanges"][0]["to"], "v0.20.0");
    }

    void activityCountsAClusterOnceAndKeepsOperatorsApart()
    {
        FakeServer server;
        server.setClusterId("one");
        addJob(server, "a/gone");
        addJob(server, "a/stays");
        server.api().put(podsResource(), object("a/pod", {}, ownedBy("batch/v1", "Job", "a/stays")));
        const Context context = server.context();
        const Followed followed(context);
        EVENTUALLY(ask("activity", context)["rows"][0]["created"] == 2);
        server.api().remove(jobsResource(), "a", "gone");
        EVENTUALLY(ask("activity", context)["rows"][0]["deleted"] == 1);

        const QString twice = writeFile(
            "twice.yaml", kubeconfigOfAll(server.cluster(), {{"test", "token: a"}, {"again", "token: b"}}));
        const QJsonValue answer =
            runBatchscope({"activity", "-o", "json", "--all-contexts", "--kubeconfig", twice}).json();
        QCOMPARE(answer["rows"].toArray().size(), 1);
        QCOMPARE(answer["rows"][0]["podsCreated"], 1);
        QCOMPARE(answer["rows"][0]["failed"], 0);
        QVERIFY(answer["rows"][0]["operator"].isNull());
        VERIFY_CONTAINS(runBatchscope({"activity", "-o", "csv", "--kubeconfig", context.sourceFile}).out,
                        "Job,a,2,,1,,0,,0,,0,,1,0,test");
        QVERIFY(rowWith(runBatchscope({"activity", "-o", "json", "--demo"}).json()["rows"],
                        "tfjobs.kubeflow.org", "resource")["operator"]["created"]
                    .toInt() > 0);
    }

    void whatCannotBeAnsweredIsRefused()
    {
        const QString file = FakeServer().context().sourceFile;
        for (const char *command : {"integrations", "activity"}) {
            const Outcome outcome = runBatchscope({command, "--kubeconfig", file});
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.err, "No history of this context was found. To record it");
        }
        QCOMPARE(runBatchscope({"integrations", "--demo", "--since", "800d"}).status, 2);
        QCOMPARE(
            runBatchscope({"export", "adoption", "--demo", "--since", "800d", "--file", pathInHome("a.png")})
                .status,
            2);
    }

    void theDemosCommandsAgreeOnItsJobs()
    {
        const QString since = toRfc3339(floorTo(systemNow() - 72h, 1h));
        const QString until = toRfc3339(floorTo(systemNow() - 48h, 1h));
        const auto rowsOf = [&](const QString &command) {
            return runBatchscope(
                       {command, "--demo", "-n", "data", "--since", since, "--until", until, "-o", "json"})
                .json()["rows"];
        };
        const QJsonValue use = rowWith(rowsOf("integrations"), "batch/job");
        QVERIFY(use["managedJobs"].toInt() > 0);
        QCOMPARE(use["managedJobs"].toInt() + use["unmanagedJobs"].toInt(),
                 rowsOf("activity")[0]["created"].toInt());
    }

    void thirtyClustersAddUpAndTheOddOnesAreNamed()
    {
        const QStringList environment{"KUBECONFIG=" + writeFleetHistory(30, 1, systemNow()).join(':')};
        const QJsonValue answer =
            runBatchscope({"integrations", "--all-contexts", "-o", "json"}, environment).json();
        const QJsonValue row = rowWith(answer["rows"], "batch/job");
        QCOMPARE(row["enabledIn"], 29);
        qint64 managed = 0;
        for (const QJsonValue context : row["contexts"].toArray())
            managed += context["managedJobs"].toInteger();
        QVERIFY(managed > 0);
        QCOMPARE(row["managedJobs"].toInteger(), managed);
        QVERIFY(row["before"]["managedJobs"].toInteger() > 0);
        QCOMPARE(answer["changes"].toArray().size(), 26);
        const auto differencesOf = [&](const QString &name) {
            return rowWith(answer["clusters"], "gke_ml_" + name, "context")["differences"];
        };
        QCOMPARE(differencesOf("us-central1_training-1"), QJsonArray{"has no Kueue"});
        QCOMPARE(differencesOf("us-central1_training-7")[0], "runs Kueue v0.17.1 rather than v0.19.2");
        QCOMPARE(differencesOf("europe-west4_training-0"), QJsonArray());

        const QString picture = pathInHome("adoption.svg");
        QCOMPARE(
            runBatchscope({"export", "adoption", "--all-contexts", "--file", picture}, environment).status,
            0);
        const QString drawn = QString::fromUtf8(contentOf(picture));
        for (int number = 0; number < 30; ++number)
            VERIFY_CONTAINS(drawn, u">training-%1 ("_s.arg(number));
        VERIFY_CONTAINS(drawn, "29 of 30");
    }
};

BATCHSCOPE_TEST_MAIN(TestPeriodCommands)
#include "tst_periodcommands.moc"
