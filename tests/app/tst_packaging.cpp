#include "tests/fixtures/objects.h"
#include "tests/fixtures/testing.h"

#include <QCoreApplication>
#include <QFile>
#include <QRegularExpression>

using namespace batchscope;
using namespace batchscope::test;

/// What `cmake --install` leaves, outside the checkout.
class TestPackaging : public QObject
{
    Q_OBJECT

    QString m_prefix = pathInHome("prefix");

    /// What bash offers for the last word.
    QStringList completionsOf(const QString &line) const
    {
        const QString script =
            R"(source "$1"; read -ra COMP_WORDS <<<"$2"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _batchscope; echo "${COMPREPLY[@]}")";
        return mustRun("bash",
                       {"-c", script, "bash", m_prefix + "/share/bash-completion/completions/batchscope",
                        m_prefix + "/bin/" + line})
            .simplified()
            .split(' ');
    }

private slots:
    void initTestCase()
    {
        mustRun("cmake", {"--install", QCoreApplication::applicationDirPath() + "/..", "--prefix", m_prefix});
    }

    void theInstalledProgramRunsTheMainJob()
    {
        QVERIFY(
            !run(m_prefix + "/bin/batchscope", {"report", "--demo", "--context", "demo-lab", "-o", "json"})
                 .cluster()["jobs"]
                 .toArray()
                 .isEmpty());
        for (const char *file :
             {"share/batchscope/rbac/clusterrole.yaml", "share/icons/hicolor/scalable/apps/batchscope.svg",
              "lib/systemd/user/batchscope.service"})
            QVERIFY2(QFile::exists(m_prefix + '/' + file), file);
    }

    void theManPageNamesEveryCommand()
    {
        const QString page = mustRun("gzip", {"-dc", m_prefix + "/share/man/man1/batchscope.1.gz"})
                                 .section(".SH COMMANDS", 1)
                                 .section(".SH", 0, 0);
        const QStringList lines =
            runBatchscope({"--help"}).out.section("Commands:\n", 1).section("\n\n", 0, 0).split('\n');
        QVERIFY(lines.size() > 5);
        for (const QString &line : lines)
            QVERIFY2(page.contains(QRegularExpression("\\.B[IR]? " + line.simplified().section(' ', 0, 0))),
                     qPrintable(line));
    }

    void bashCompletesWithoutRunningAContextsName()
    {
        QCOMPARE(completionsOf("batchscope us"), QStringList{"usage"});
        QCOMPARE(completionsOf("batchscope usage --a"), QStringList{"--all-contexts"});
        QCOMPARE(completionsOf("batchscope export fleet"), (QStringList{"fleet", "fleet-integrations"}));
        writeFile(".kube/config", kubeconfig("server: 'https://127.0.0.1:1'", {}, "p$(id)"));
        QCOMPARE(completionsOf("batchscope report --context p"), QStringList{R"(p\$\(id\))"});
    }
};

BATCHSCOPE_TEST_MAIN(TestPackaging)
#include "tst_packaging.moc"
