#include "models/support/platform/childprocess.h"
#include "tests/fixtures/testing.h"

#include <csignal>
#include <thread>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr const char *endDuringLaunchOption = "--end-during-launch";

/// The program under test. It gets SIGTERM when its child already has a child, but `launch` has not returned.
int endDuringLaunch(const QString &idFile)
{
    ChildProcess child(ChildProcess::Terminal::None);
    QObject::connect(&child, &QProcess::started, [&] {
        while (!contentOf(idFile).endsWith('\n'))
            std::this_thread::yield();
        (void)std::raise(SIGTERM);
    });
    child.launch("/bin/sh", {"-c", "sleep 600 & echo $! >$0; wait", idFile});
    return 0;
}

} // namespace

class TestChildProcess : public QObject
{
    Q_OBJECT

private slots:
    void aSignalDuringTheLaunchLeavesNoProcessBehind()
    {
        QProcess program;
        program.start(QCoreApplication::applicationFilePath(),
                      {endDuringLaunchOption, pathInHome("grandchild")});
        QVERIFY(program.waitForFinished(patienceMs));
        QCOMPARE(program.exitStatus(), QProcess::CrashExit);

        const int id = contentOf("grandchild").trimmed().toInt();
        QVERIFY(id > 0);
        // A process that has ended has no command line, whether or not anyone has collected it.
        EVENTUALLY(contentOf(u"/proc/%1/cmdline"_s.arg(id)).isEmpty());
    }
};

int main(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    if (const QStringList arguments = QCoreApplication::arguments();
        arguments.value(1) == endDuringLaunchOption)
        return endDuringLaunch(arguments.value(2));
    enterSandbox();
    TestChildProcess test;
    return QTest::qExec(&test, argc, argv) == 0 ? 0 : 1;
}

#include "tst_childprocess.moc"
