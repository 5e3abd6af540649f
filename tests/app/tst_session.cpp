#include "app/settingsactions.h"
#include "models/history/historyplace.h"
#include "models/history/recorded.h"
#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/shell/contextsdialog.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSemaphore>
#include <QSignalSpy>
#include <QSpinBox>

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// Keeps a monitor's thread busy, as a long analysis or a slow disk would.
class Obstruction
{
public:
    MonitorOptions options()
    {
        MonitorOptions options = quickOptions();
        options.takeJobEvents = [this](const std::vector<ObjectEvent> &) {
            if (!m_isArmed.exchange(false))
                return;
            m_holdsThread = true;
            (void)m_removed.tryAcquire(1, patienceMs);
            m_holdsThread = false;
        };
        return options;
    }

    [[nodiscard]] bool catchThread()
    {
        m_isArmed = true;
        return eventually([this] { return holdsThread(); });
    }

    bool holdsThread() const { return m_holdsThread; }
    void remove() { m_removed.release(); }

private:
    std::atomic_bool m_isArmed = false;
    std::atomic_bool m_holdsThread = false;
    QSemaphore m_removed;
};

QStringList jobsOf(const Session &session)
{
    return session.analysis() ? describeJobs(*session.analysis()) : QStringList();
}

HistoryPlace historyOf(const Context &context)
{
    return *lastHistoryPlace(HistoryOwner::of(context.name, context.sourceFile, context.cluster));
}

size_t recordedJobs(const Context &context)
{
    return recordedUsage(historyOf(context), {Timestamp(), systemNow() + 1h}, 0s)
        .value_or(UsageRows())
        .jobs.size();
}

qsizetype listsOfPods(const FakeServer &server)
{
    return server.count([](const SeenRequest &request) { return request.isListOf("pods"); });
}

/// Writes into the same file, as some editors do, and gives it that date.
void overwrite(const QString &path, const QByteArray &content, Timestamp modified)
{
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) < 0 || !file.flush() ||
        !file.setFileTime(toDateTime(modified), QFileDevice::FileModificationTime))
        abandon(file.errorString());
}

QByteArray settingsWithAlias(const QString &alias)
{
    return toBytes(yaml("contexts: {test: {alias: " + alias + "}}"));
}

} // namespace

class TestSession : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void closingDoesNotWaitAndShowsNothingMoreOfTheOldContext()
    {
        FakeServer old;
        FakeServer next;
        old.api().put(jobsResource(), object("a/old"));
        const Workspace workspace{{{writeFile("old.yaml", kubeconfig(old.cluster(), {}, "old")),
                                    writeFile("next.yaml", kubeconfig(next.cluster(), {}, "next"))}}};
        Obstruction obstacle;
        Session session(workspace, workspace.loadDirectory(), obstacle.options());
        session.open("old");
        EVENTUALLY(jobsOf(session).size() == 1);
        QVERIFY(obstacle.catchThread());

        QSet<QString> shown;
        connect(&session, &Session::analysisChanged, this,
                [&] { shown.insert(session.analysis()->context.name); });
        QFuture<JobDetail> detail = session.describeJob("a/old");
        session.open("next");
        QVERIFY(obstacle.holdsThread());
        QCOMPARE(session.label().name, "next");
        QVERIFY(!session.analysis());

        obstacle.remove();
        EVENTUALLY(session.analysis() && session.analysis()->isSettled());
        QCOMPARE(shown, QSet<QString>{"next"});
        QVERIFY(detail.isCanceled());
        const qsizetype sentToOld = old.requests().size();
        const qsizetype sentToNext = next.requests().size();
        EVENTUALLY(next.requests().size() > sentToNext + 5);
        QCOMPARE(old.requests().size(), sentToOld);
    }

    void reopeningAtOnceGoesOnRecordingAndQuittingWaits()
    {
        FakeServer server;
        server.api().put(jobsResource(), object("a/before"));
        const Context context = server.context();
        const Workspace workspace{{{context.sourceFile}}};
        Obstruction obstacle;
        {
            Session session(workspace, workspace.loadDirectory(), obstacle.options());
            session.open({});
            EVENTUALLY(recordedJobs(context) == 1);
            QVERIFY(obstacle.catchThread());
            session.reconnect();
            session.reconnect();
            server.api().put(jobsResource(), object("a/after"));
            obstacle.remove();
            EVENTUALLY(recordedJobs(context) == 2);

            QVERIFY(FileLock::isHeldByAnyone(historyOf(context).path + ".lock"));
            session.reconnect();
        }
        QVERIFY(!FileLock::isHeldByAnyone(historyOf(context).path + ".lock"));
    }

    void onlyAChangeOfWhatIsReadReconnects()
    {
        const FakeServer server;
        OpenWindow ui({server.context().sourceFile});
        const Session &session = ui.session();
        SettingsActions actions(ui.session(), &ui.window());
        EVENTUALLY(session.analysis() && session.analysis()->isSettled());
        const qsizetype lists = listsOfPods(server);
        const QSignalSpy closed(&session, &Session::contextChanged);

        actions.editContexts();
        auto *names = ui.visible<ContextsDialog>();
        names->findChild<QLineEdit *>()->setText("eu");
        names->findChild<QComboBox *>()->setCurrentIndex(1);
        const QString colour = names->entries().at(0).colour;
        names->accept();
        QVERIFY(session.analysis() && !colour.isEmpty());
        QCOMPARE(ui.text("contextButton"), "eu");
        EVENTUALLY(session.analysis()->context.alias == "eu" && session.analysis()->context.colour == colour);

        actions.edit(PreferencesDialog::Section::Context);
        ui.visible<QSpinBox>()->setValue(65);
        for (QSpinBox *box : ui.visible<PreferencesDialog>()->findChildren<QSpinBox *>()) {
            if (box->suffix() == "%" && box->value() == LoadRules().idlePercent)
                box->setValue(2);
        }
        ui.visible<PreferencesDialog>()->accept();
        EVENTUALLY(session.analysis() && session.analysis()->settings.load.hotPercent == 65);
        QCOMPARE(session.analysis()->settings.load.idlePercent, 2.0);
        QCOMPARE(closed.size(), 0);
        QCOMPARE(listsOfPods(server), lists);

        actions.edit(PreferencesDialog::Section::Context);
        ui.visible<QLineEdit>("namespaces")->setText("vision");
        ui.visible<PreferencesDialog>()->accept();
        EVENTUALLY(listsOfPods(server) > lists);
    }

    void settingsAreReadAgainOnlyWhenTheirFileChanges()
    {
        const Workspace workspace;
        const QString path = writeFile(workspace.settings.path(), {});
        const auto aliasAfterWriting = [&](const QString &alias, Timestamp modified) {
            overwrite(path, settingsWithAlias(alias), modified);
            return workspace.settingsOf("test").alias;
        };
        const Timestamp earlier = floorTo(systemNow() - 1h, 1s);
        QCOMPARE(aliasAfterWriting("one", earlier), "one");
        // The file has the same size and date, so the old alias shows that it was not read.
        QCOMPARE(aliasAfterWriting("two", earlier), "one");
        QCOMPARE(aliasAfterWriting("two", earlier + 1s), "two");
        QCOMPARE(aliasAfterWriting("three", earlier + 1s), "three");

        QVERIFY(Settings().changeContext("test", [](ContextSettings &all) { all.alias = "saved"; }));
        QCOMPARE(workspace.settingsOf("test").alias, "saved");
        QVERIFY(QFile::remove(path));
        QCOMPARE(workspace.settingsOf("test").alias, "");
    }
};

BATCHSCOPE_TEST_MAIN(TestSession)
#include "tst_session.moc"
