#include "models/history/database.h"
#include "models/history/historyplace.h"
#include "models/support/limits.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/serving.h"

using namespace batchscope;
using namespace batchscope::test;

/// A file that commit 1faff5b wrote, made large enough for its migration to be interrupted.
class TestMigration : public QObject
{
    Q_OBJECT

    QString m_path;
    std::unique_ptr<FakeServer> m_server;
    QJsonValue m_totalBefore;

    static QString released(const QString &name)
    {
        return QDir("tests/released/1faff5b").absoluteFilePath(name);
    }

    qint64 number(const char *sql) const { return Sqlite(m_path).number(sql); }

    static Outcome ask(const QStringList &arguments)
    {
        return runBatchscope(arguments + QStringList{"--kubeconfig", released("kubeconfig.json")});
    }

    static QString endOfPeriod(const QString &which)
    {
        return QJsonDocument::fromJson(contentOf(released("usage.json")))[which].toString();
    }

    static QJsonValue usage()
    {
        return ask({"usage", "-o", "json", "--since", endOfPeriod("since"), "--until", endOfPeriod("until")})
            .json();
    }

    QStringList toServe() const { return {"--kubeconfig", m_server->context().sourceFile}; }

    void verifyWhole(qint64 version)
    {
        QCOMPARE(usage()["total"], m_totalBefore);
        QCOMPARE(number("PRAGMA user_version"), version);
        QCOMPARE(number("SELECT count(*) FROM pragma_integrity_check WHERE integrity_check != 'ok'"), 0);
    }

private slots:
    void init()
    {
        resetHome();
        writeFile(".config/batchscope/settings.json", R"({"version": 1, "history": {"days": 3650}})");
        const QFileInfo file = QDir(released("history")).entryInfoList({"*.sqlite"}).at(0);
        m_path = writeFile(historyFolder() + '/' + file.fileName(), contentOf(file.filePath()));
        QString cluster;
        {
            Sqlite sql(m_path);
            sql.run(
                "WITH RECURSIVE copies (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM copies WHERE n < "
                "150000)"
                " INSERT INTO holds SELECT hex(randomblob(18)), job, namespace, labels, gpus, started, ended"
                " FROM copies, (SELECT * FROM holds WHERE ended IS NOT NULL LIMIT 1)");
            sql.run("SELECT id FROM cluster", {},
                    [&](const QSqlQuery &row) { cluster = row.value(0).toString(); });
            QCOMPARE(errorOf(sql.takeFailure()), "(no error)");
        }
        m_server = std::make_unique<FakeServer>();
        m_server->setClusterId(cluster);
        m_totalBefore = usage()["total"];
        QVERIFY(m_totalBefore["gpuHours"].toDouble() > 100);
    }

    void aKillInTheMiddleLosesNothing()
    {
        {
            Serving serving(toServe());
            // Only the migration writes so much, and it has several times as much to go.
            for (const QDeadlineTimer patience(patienceMs);
                 QFileInfo(m_path + "-wal").size() < 2 * limits::mebibyte && !patience.hasExpired();)
                QThread::usleep(200);
            serving.daemon().freeze();
            QVERIFY(QFileInfo(m_path + "-wal").size() >= 2 * limits::mebibyte);
        }
        verifyWhole(2);
        QVERIFY(HistoryDatabase::open(m_path));
        verifyWhole(7);
    }

    void aFullDiskInTheMiddleLosesNothing()
    {
        {
            const Serving serving(toServe(), "trap '' XFSZ; ulimit -f 4096");
            // It begins the cluster's own file once it has failed to take this one over.
            EVENTUALLY(!QDir(historyFolder()).entryList({"cluster-*.sqlite"}).isEmpty());
        }
        verifyWhole(2);
        const Serving withRoom(toServe());
        EVENTUALLY(!QFile::exists(m_path));
        QCOMPARE(usage()["total"], m_totalBefore);
    }

    void aPodThatIsSeenAgainAfterwardsCountsOnce()
    {
        const Uid pod = "0b6f2c1e-5a54-4c0e-9d7b-3f1e8a2c4d60";
        Sqlite(m_path).run("UPDATE holds SET pod = ? WHERE pod = (SELECT min(pod) FROM holds)",
                           {QString(pod)});
        const qint64 holds = number("SELECT count(*) FROM holds");
        const Timestamp now = systemNow();
        const auto database = *HistoryDatabase::open(m_path);
        QVERIFY(database->write({}, {}, {}, now, {.holds = {{.pod = pod, .gpus = 1, .start = now - 1h}}}));
        QCOMPARE(number("SELECT count(*) FROM holds"), holds);
        QCOMPARE(std::ranges::count(*database->holds({Timestamp(), now}), pod, &GpuHold::pod), 1);
    }

    void itSaysWhatItsOldDataCannotAnswer()
    {
        const QString inRecording =
            toRfc3339(Timestamp(1s * number("SELECT max(ended) - 1 FROM spans WHERE what = 'objects'")));
        for (const bool isMigrated : {false, true}) {
            QVERIFY(!isMigrated || HistoryDatabase::open(m_path));
            const QJsonValue answer = usage();
            VERIFY_CONTAINS(answer["unanswered"].toString(), "has no capacity, lost hours");
            QVERIFY(answer["capacity"].isNull() && answer["total"]["lostGpuHours"].isNull());
            const Outcome moment = ask({"report", "--at", inRecording});
            QCOMPARE(moment.status, 1);
            VERIFY_CONTAINS(moment.err, "An earlier version of Batchscope recorded");
        }
    }
};

BATCHSCOPE_TEST_MAIN(TestMigration)
#include "tst_migration.moc"
