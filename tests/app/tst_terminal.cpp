#include "tests/fixtures/busycluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// The lines that `report` prints to a terminal of that width.
QStringList reportIn(int columns, const BusyCluster &server, const QString &flags = {})
{
    const QString command = u"stty cols %1; '%2' report --kubeconfig '%3' %4"_s.arg(columns).arg(
        programPath(), server.files().first(), flags);
    return mustRun("script", {"--quiet", "--return", "--command", command, "/dev/null"})
        .remove('\r')
        .trimmed()
        .split('\n');
}

} // namespace

class TestTerminal : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void aTerminalGetsOneScreenOfTotalsAndTrouble()
    {
        const BusyCluster server({.queues = 200, .teams = 100});
        const QStringList lines = reportIn(80, server);
        QVERIFY2(lines.size() < 24, qPrintable(lines.join('\n')));
        for (const QString &part : {u"8 held, 72 free, 16 unavailable"_s, u"1 node is not ready"_s,
                                    BusyCluster::node(0), u"--full"_s})
            VERIFY_CONTAINS(lines.join('\n'), part);
    }

    void tablesFitTheTerminal()
    {
        const BusyCluster server;
        for (const int columns : {40, 80, 132}) {
            const QStringList lines = reportIn(columns, server, "--full");
            VERIFY_CONTAINS(lines.join('\n'), BusyCluster::queue(21).right(5));
            for (const QString &line : lines)
                QVERIFY2(line.size() <= columns, qPrintable(line));
        }
    }

    void aPipeGetsEverythingAndMayCloseEarly()
    {
        const BusyCluster server({.nodes = 2000});
        const QStringList report{programPath(), "report", "--kubeconfig", server.files().first()};
        const QString whole = mustRun(report.first(), report.sliced(1));
        QVERIFY(whole.contains(BusyCluster::node(1999)) && whole.contains("8 in use, quota 0, 8 borrowed"));
        QVERIFY(!whole.contains(u'…'));

        const Outcome cut =
            run("bash", QStringList{"-o", "pipefail", "-c", "\"$@\" | head -1", "bash"} + report);
        QCOMPARE(cut.status, 0);
        QCOMPARE(cut.err, QString());
        QCOMPARE(cut.out.count('\n'), 1);
    }
};

BATCHSCOPE_TEST_MAIN(TestTerminal)
#include "tst_terminal.moc"
