#include "models/history/database.h"
#include "models/history/historyplace.h"
#include "models/history/sqlite.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/keyring.h"
#include "tests/fixtures/openwindow.h"

#include <QDir>
#include <QHeaderView>
#include <QTableView>

using namespace batchscope;
using namespace batchscope::test;

namespace {

QString released(const QString &name)
{
    return QDir("tests/released/1faff5b").absoluteFilePath(name);
}

QJsonObject releasedJson(const QString &name)
{
    return QJsonDocument::fromJson(contentOf(released(name))).object();
}

void restore(const QString &name)
{
    writeFile(".config/batchscope/" + name, contentOf(released(name)));
}

/// Returns its path.
QString restoreHistory(const QString &asName = {})
{
    const QFileInfo file = QDir(released("history")).entryInfoList({"*.sqlite"}).at(0);
    return writeFile(historyFolder() + '/' + (asName.isEmpty() ? file.fileName() : asName),
                     contentOf(file.filePath()));
}

QString clusterIdIn(const QString &path)
{
    QString id;
    Sqlite(path).run("SELECT id FROM cluster", {},
                     [&](const QSqlQuery &row) { id = row.value(0).toString(); });
    return id;
}

/// The options for the period of the released outputs.
QStringList inThatPeriod(const QString &kubeconfigFile)
{
    const QJsonObject then = releasedJson("usage.json");
    return {"--kubeconfig",           kubeconfigFile, "--since",
            then["since"].toString(), "--until",      then["until"].toString()};
}

QJsonValue usageOf(const QString &kubeconfigFile)
{
    return runBatchscope(QStringList{"usage", "-o", "json"} + inThatPeriod(kubeconfigFile)).json();
}

double sumOfCounts(const QByteArray &csv)
{
    double sum = 0;
    for (const QByteArray &line : csv.split('\n').mid(1)) {
        for (const QByteArray &cell : line.trimmed().split(',').mid(2))
            sum += cell.toDouble();
    }
    return sum;
}

/// Later releases may add fields to a report.
QJsonValue withFieldsOf(const QJsonValue &model, const QJsonValue &value)
{
    if (value.isArray()) {
        QJsonArray items;
        for (const QJsonValue item : value.toArray())
            items.append(withFieldsOf(model[items.size()], item));
        return items;
    }
    if (!value.isObject())
        return value;
    QJsonObject fields;
    for (const QString &key : model.toObject().keys())
        fields.insert(key, withFieldsOf(model[key], value[key]));
    return fields;
}

} // namespace

/// What commit 1faff5b stored opens whole. tests/released/README.md says how each file came about.
class TestReleased : public QObject
{
    Q_OBJECT

    Keyring m_keyring;

private slots:
    void init()
    {
        resetHome();
        Keyring::clear();
        const QJsonObject entries = releasedJson("keychain.json");
        for (const QString &key : entries.keys())
            Keyring::store(key, entries[key].toString());
    }

    void importedContextsStillAnswer()
    {
        restore("contexts.json");
        QCOMPARE(runBatchscope({"contexts", "list", "-o", "json"}).json().toArray().size(), 4);
        writeScript(
            "bin/cloud-login",
            R"(echo '{"apiVersion": "client.authentication.k8s.io/v1", "status": {"token": "'$PROFILE-$2'"}}')");
        const auto answer = [](const QString &name) {
            return runBatchscope({"credential", name}, {"PATH=" + pathInHome("bin")}).json()["status"];
        };
        QCOMPARE(answer("prod")["token"], "released-token");
        QCOMPARE(answer("certificate")["clientKeyData"], "stands for a key\n");
        QCOMPARE(answer("plugin")["token"], "ml-prod");
        VERIFY_CONTAINS(answer("oidc")["token"].toString(), ".unsigned");

        const QJsonValue exported = yaml(runBatchscope({"contexts", "export", "certificate"}).out);
        QCOMPARE(exported["users"][0]["user"]["as-groups"], QJsonArray{"readers"});
        QCOMPARE(exported["contexts"][0]["context"]["namespace"], "vision");
        QCOMPARE(exported["clusters"][0]["cluster"]["server"], "https://prod.example:6443");
    }

    void aRecordedJobIsExplainedBeforeAndAfterTheMigration()
    {
        const QString path = restoreHistory();
        // No job failed while that file was recorded.
        Sqlite(path).run("UPDATE runs SET failed = 1 WHERE name = 'done-0'");
        FakeServer server;
        server.setClusterId(clusterIdIn(path));
        const auto explained = [&] {
            const QJsonValue answer = runBatchscope({"explain", "default/done-0", "-o", "json",
                                                     "--kubeconfig", server.context().sourceFile})
                                          .json();
            const QJsonValue job = answer["job"];
            return QJsonArray{job["fromHistory"], job["state"], job["failure"]["cause"],
                              job["failure"]["blame"], job["failure"]["pod"]};
        };
        const QJsonArray expected{true, "failed", "unknown", "unknown", QJsonValue()};
        QCOMPARE(explained(), expected);
        QCOMPARE(Sqlite(path).number("PRAGMA user_version"), 2);

        QVERIFY(HistoryDatabase::open(path));
        QCOMPARE(Sqlite(path).number("PRAGMA user_version"), 7);
        QCOMPARE(QFile::permissions(path) & (QFile::ReadGroup | QFile::ReadOther), QFile::Permissions());
        QCOMPARE(explained(), expected);
        QCOMPARE(usageOf(released("kubeconfig.json"))["total"]["gpuHours"],
                 releasedJson("usage.json").value("total")["gpuHours"]);
    }

    void settingsKeepEveryValueAndThePrometheusItsToken()
    {
        restore("settings.json");
        restore("frameworks.yaml");
        QCOMPARE(Workspace().mistakes(), QStringList());
        const SettingsValues values = Settings().valuesFor("recorded");
        QVERIFY(Settings().followHistoryLimits()() == (HistoryLimits{std::chrono::days(365), 256}));
        QVERIFY(values.preferences.theme == ThemeChoice::Dark && values.preferences.notifiesOfFindings);
        QCOMPARE(values.preferences.teamLabel + ' ' + values.preferences.fleetGroup, "team production");
        const ContextSettings expected{
            .namespaces = {"vision"},
            .importDeclined = true,
            .scrapeTargets = {"app=gateway 9090"},
            .kueueServiceAccount = "batchscope-metrics",
            .prometheus = {"http://127.0.0.1:9090", {}, true, "prod-eu"},
            .boards = {{"Pinned",
                        {{.query = {"gateway_seconds",
                                    SeriesQuery::Mode::Quantile,
                                    0.5,
                                    true,
                                    {{"code", "200"}},
                                    {"route"}}}}}},
            .snoozed = {{"bypasses-queue/vision/llm", *parseRfc3339("2100-01-01T00:00:00Z")}},
            .load = {.hotPercent = 72.5, .idleFor = 3s},
            .nodeMetric = "custom:nodes/temperature",
            .alias = "eu",
            .colour = "#d1452b",
            .groups = {"production"}};
        QVERIFY(values.context == expected);
        QCOMPARE(Keyring::lookup(values.context.prometheus.keychainEntry()), "released-prometheus-token");

        QVERIFY(Settings().changePreferences([](Preferences &all) { all.teamLabel = "owner"; }));
        QCOMPARE(contentOf(Settings().path()).replace("\"owner\"", "\"team\""),
                 contentOf(released("settings.json")));
    }

    void pinsStayOneBoardOnceBoardsAreSaved()
    {
        restore("settings.json");
        const Board first = Settings().forContext("recorded")->boards.at(0);
        QVERIFY(Settings().changeContext(
            "recorded", [](ContextSettings &settings) { settings.boards.append({"Second"}); }));
        QVERIFY(Settings().forContext("recorded")->boards == (QList<Board>{first, {"Second"}}));
        QCOMPARE(Workspace().mistakes(), QStringList());
    }

    void recordedEventsSeedTheDailyTotals()
    {
        const QString path = restoreHistory();
        const auto jobsOf = [](const QString &name) {
            const QJsonValue answer =
                runBatchscope({"integrations", "-o", "json", "--kubeconfig", released("kubeconfig.json"),
                               "--since", "2026-12-28T00:00:00Z", "--until", "2026-12-30T00:00:00Z"})
                    .json();
            const QJsonValue row = rowWith(answer["rows"], name);
            return QJsonArray{row["managedJobs"], row["unmanagedJobs"], row["unknownIn"]};
        };
        // That release recorded no configuration, and no job that is made of pods.
        QCOMPARE(jobsOf("batch/job"), (QJsonArray{0, 4, 1}));
        QCOMPARE(jobsOf("pod"), (QJsonArray{QJsonValue(), QJsonValue(), 1}));
        QCOMPARE(Sqlite(path).number("PRAGMA user_version"), 2);

        const Timestamp later = *parseRfc3339("2027-06-01T00:00:00Z");
        QVERIFY((*HistoryDatabase::open(path))->prune({later, 30 * 24h}, later));
        QCOMPARE(Sqlite(path).number("SELECT count(*) FROM events"), 0);
        QCOMPARE(jobsOf("batch/job"), (QJsonArray{0, 4, 1}));
    }

    void theWindowKeepsItsSortingAndItsOwnKinds()
    {
        restore("window.json");
        restore("frameworks.yaml");
        FakeServer server;
        server.api().put({"example.com", "sweeps", "v1"},
                         object("a/search", "spec: {trials: 4, template: {" + podSpec("nvidia.com/gpu: 1") +
                                                "}}, " + conditions({"Ready"})));
        OpenWindow ui({server.context().sourceFile});
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("State") == QStringList{"Running"});
        QCOMPARE(ui.column("GPUs requested"), QStringList{"4"});
        const int sorted = ui.table()->horizontalHeader()->sortIndicatorSection();
        QCOMPARE(ui.table()->model()->headerData(sorted, Qt::Horizontal), "Namespace");
        // The columns that it did not have stay beside the state, and do not go to the end.
        QCOMPARE(ui.table()->horizontalHeader()->visualIndex(ui.table()->columnWithKey("Reason")), 8);
    }

    void historyIsFoundOfflineByItsName()
    {
        restore("settings.json");
        restoreHistory();
        const QJsonValue usage = usageOf(released("kubeconfig.json"));
        const QJsonValue expected = releasedJson("usage.json");
        QCOMPARE(withFieldsOf(expected["rows"], usage["rows"]), expected["rows"]);
        QCOMPARE(withFieldsOf(expected["total"], usage["total"]), expected["total"]);
    }

    void historyIsFoundByItsClusterAtAnotherAddress_data()
    {
        QTest::addColumn<bool>("hasTwin");
        QTest::newRow("one file") << false;
        QTest::newRow("two files, from two addresses") << true;
    }

    void historyIsFoundByItsClusterAtAnotherAddress()
    {
        QFETCH(bool, hasTwin);
        const QString original = restoreHistory();
        double hours = releasedJson("usage.json").value("total")["gpuHours"].toDouble();
        if (hasTwin) {
            Sqlite twin(restoreHistory(QString(24, 'a') + ".sqlite"));
            twin.run(
                "UPDATE holds SET pod = 'only-here' WHERE pod = (SELECT min(pod) FROM holds WHERE gpus = 2)");
            QVERIFY(twin.takeFailure());
            hours += 2;
        }
        FakeServer server;
        server.setClusterId(clusterIdIn(original));
        const Context context = server.context();
        {
            const Followed followed(context);
            EVENTUALLY(QDir(historyFolder()).entryList({"*.sqlite"}).join(' ').startsWith("cluster-") &&
                       !QFile::exists(original));
        }
        QCOMPARE(QDir(historyFolder()).entryList({"*.sqlite"}).size(), 1);
        for (const QString &file : {context.sourceFile, released("kubeconfig.json")})
            QCOMPARE(usageOf(file)["total"]["gpuHours"].toDouble(), hours);
        const QString chart = pathInHome("created.csv");
        runBatchscope(QStringList{"export", "jobs-created", "--file", chart} +
                      inThatPeriod(context.sourceFile));
        QCOMPARE(sumOfCounts(contentOf(chart)), sumOfCounts(contentOf(released("jobs-created.csv"))));
        QVERIFY(sumOfCounts(contentOf(chart)) > 0);
    }
};

BATCHSCOPE_TEST_MAIN(TestReleased)
#include "tst_released.moc"
