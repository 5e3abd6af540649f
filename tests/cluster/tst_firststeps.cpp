#include "models/history/historyplace.h"
#include "tests/fixtures/controlplane.h"
#include "tests/fixtures/keyring.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/serving.h"

#include <QDir>

using namespace batchscope;
using namespace batchscope::test;

/// What an operator entrusts Batchscope with, on a real API server and a real keyring.
class TestFirstSteps : public QObject
{
    Q_OBJECT

    static QString tokenOf(const QString &user) { return "token: " + ControlPlane::tokenOf(user); }

    QString fileOfThree(const QString &name)
    {
        return writeFile(name, kubeconfigOfAll(m_cluster.cluster(), {{"us", tokenOf("admin")},
                                                                     {"eu", tokenOf("admin")},
                                                                     {"lab", tokenOf("admin")}}));
    }

    QString activeFileWith(const QString &user)
    {
        return writeFile(".kube/config", kubeconfig(m_cluster.cluster(), user, "prod"));
    }

    Keyring m_keyring;
    ControlPlane m_cluster;

private slots:
    void initTestCase() { m_cluster.createJob("default/old"); }

    void init()
    {
        resetHome();
        Keyring::clear();
    }

    void anImportOpensAndOutlivesItsFile()
    {
        const Workspace noKubeconfig{{{pathInHome("none")}}};
        const QString file = fileOfThree("three.yaml");
        {
            OpenWindow ui(noKubeconfig);
            QVERIFY(ui.click("Import a kubeconfig…") && ui.chooseFile(file));
            EVENTUALLY(ui.text("outcomeBanner").contains("eu, lab, us") &&
                       ui.session().label().name == "us" && ui.text("freshness").startsWith("Live"));
            QVERIFY(!ui.visible("filesBanner"));
            ui.switchTo("lab");
        }
        QVERIFY(QFile::remove(file));

        OpenWindow ui(noKubeconfig);
        QCOMPARE(ui.session().label().name, "lab");
        EVENTUALLY(ui.text("freshness").startsWith("Live") && ui.session().analysis()->jobs.rows.size() == 1);
        QVERIFY(!ui.visible("filesBanner") && !ui.visible("outcomeBanner"));
        // Looking at another cluster in the window does not turn a cron job's commands to it.
        QCOMPARE(runBatchscope({"report", "-o", "json"}).cluster()["context"], "us");
    }

    void theOfferCoversTheFileAndKubectlGoesOn()
    {
        const QString file = fileOfThree(".kube/config");
        OpenWindow ui({file});
        EVENTUALLY(ui.text("offerBanner").contains("its 3 contexts"));
        QVERIFY(ui.click("Store in keychain") && ui.click("Save one for kubectl…") &&
                ui.chooseFile(pathInHome("saved.yaml")));
        EVENTUALLY(ui.text("outcomeBanner").startsWith("Saved"));
        QVERIFY(QFile::remove(file));

        const QString printed =
            writeFile("printed.yaml", runBatchscope({"contexts", "export", "--all"}).out.toUtf8());
        QVERIFY(!contentOf(printed).contains(ControlPlane::tokenOf("admin").toUtf8()));
        QCOMPARE(contentOf("saved.yaml"),
                 contentOf(printed).replace(programPath().toUtf8(),
                                            QCoreApplication::applicationFilePath().toUtf8()));
        QCOMPARE(run("kubectl", {"--kubeconfig", printed, "config", "current-context"}).out, "us\n");
        for (const char *context : {"eu", "lab", "us"})
            VERIFY_CONTAINS(
                run("kubectl", {"--kubeconfig", printed, "--context", context, "get", "jobs"}).out, "old");
    }

    void onlyASecretThatTheServerAcceptsReplacesTheStoredOne_data()
    {
        QTest::addColumn<QString>("way");
        for (const char *way : {"window", "report", "contexts export prod", "contexts import FILE"})
            QTest::newRow(way) << way;
    }

    void onlyASecretThatTheServerAcceptsReplacesTheStoredOne()
    {
        QFETCH(QString, way);
        const QString file = activeFileWith(tokenOf("admin"));
        QCOMPARE(runBatchscope({"contexts", "import", file}).status, 0);
        const QString stored = Keyring::lookup("prod");
        const auto certificateFrom = [](const KeyPair &authority) {
            const KeyPair pair = issue(authority, {"client"});
            return u"client-certificate-data: %1, client-key-data: %2"_s.arg(base64Of(pair.certificate),
                                                                             base64Of(pair.key));
        };
        const QString refusal = "The keychain keeps what it has";
        // The server overlooks a bad token beside a good certificate, and takes a password for no user at
        // all.
        for (const QString &user :
             {u"token: masked"_s, certificateFrom(m_cluster.authority()) + ", token: masked",
              certificateFrom(makeAuthority("stranger")), u"username: ann, password: masked"_s}) {
            activeFileWith(user);
            if (way == "window") {
                const OpenWindow ui({file});
                EVENTUALLY(ui.text("outcomeBanner").contains(refusal));
            } else {
                runBatchscope(QString(way).replace("FILE", file).split(' '));
            }
            QCOMPARE(Keyring::lookup("prod"), stored);
        }

        activeFileWith(tokenOf("alice"));
        std::optional<OpenWindow> ui;
        if (way == "window")
            ui.emplace(QStringList{file});
        else
            runBatchscope(way.replace("FILE", file).split(' '));
        EVENTUALLY(Keyring::lookup("prod").contains(ControlPlane::tokenOf("alice")));
    }

    void usageIsReadOnAFullDisk_data()
    {
        QTest::addColumn<bool>("isKilled");
        QTest::newRow("after a clean exit") << false;
        QTest::newRow("after a kill, which leaves the log") << true;
    }

    void usageIsReadOnAFullDisk()
    {
        QFETCH(bool, isKilled);
        activeFileWith(tokenOf("admin"));
        {
            Serving serving({});
            EVENTUALLY(runBatchscope({"usage", "--strict"}).status == 0);
            if (!isKilled) {
                serving.daemon().askToStop();
                EVENTUALLY(serving.daemon().exitStatus() == 0);
            }
        }
        const QString script =
            R"(mount -t tmpfs -o size=2m tmpfs "$1" && cp -r "$2" "$1" && rm -f "$1"/*/history/*-shm &&
            ! cat /dev/zero >"$1/filler" && XDG_DATA_HOME=$1 "$3" usage --strict)";
        QDir().mkpath(pathInHome("disk"));
        const Outcome usage = run("unshare", {"--mount", "sh", "-c", script, "sh", pathInHome("disk"),
                                              QFileInfo(historyFolder()).path(), programPath()});
        QVERIFY2(usage.status == 0, qPrintable(usage.err));
    }

    // This comes last, since it empties the cluster.
    void aRebuiltClusterIsNotShownAsTheOldOne()
    {
        const Followed followed(loadKubeconfig({{activeFileWith(tokenOf("admin"))}}).contexts.at(0));
        EVENTUALLY(followed.jobs() == QStringList{"default/old pending"} && !followed->clusterId.isEmpty());
        EVENTUALLY(QDir(historyFolder()).entryList({"*.sqlite"}).size() == 1);
        const QString before = followed->clusterId;
        m_cluster.rebuild();
        EVENTUALLY(followed->clusterId != before && followed->isSettled() && followed.jobs().isEmpty());
        EVENTUALLY(QDir(historyFolder()).entryList({"*.sqlite"}).size() == 2);
    }
};

BATCHSCOPE_TEST_MAIN(TestFirstSteps)
#include "tst_firststeps.moc"
