#include "tests/fixtures/fakeserver.h"
#include "tests/fixtures/keyring.h"
#include "tests/fixtures/openwindow.h"
#include "tests/fixtures/testing.h"
#include "widgets/charts/figures/imageexport.h"
#include "widgets/charts/figureview.h"

#include <QAbstractSpinBox>
#include <QAccessible>
#include <QClipboard>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>
#include <QDir>
#include <QFileInfo>
#include <QHeaderView>
#include <QImage>
#include <QMessageBox>
#include <QPushButton>
#include <QSignalSpy>
#include <QTableView>
#include <QVariantMap>

using namespace batchscope;
using namespace batchscope::test;

/// Stands for the desktop's portal and its notification service.
class StandInDesktop : public QObject
{
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.Notifications")

public:
    QStringList notifications;

    void preferDark(bool dark) const
    {
        QDBusMessage signal = QDBusMessage::createSignal("/org/freedesktop/portal/desktop",
                                                         "org.freedesktop.portal.Settings", "SettingChanged");
        bus.send(signal << "org.freedesktop.appearance" << "color-scheme"
                        << QVariant::fromValue(QDBusVariant(dark ? 1U : 2U)));
    }

    QDBusConnection bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, "desktop");

public slots:
    uint Notify(const QString & /*application*/, uint /*replaces*/, const QString & /*icon*/,
                const QString &title, const QString &body, const QStringList & /*actions*/,
                const QVariantMap & /*hints*/, int /*timeout*/)
    {
        notifications.append(title + " | " + body);
        return 1;
    }
};

class TestDesktop : public QObject
{
    Q_OBJECT

    QStringList files() const
    {
        return {writeFile("config", kubeconfig(m_server.cluster(), {}, "it's prod"))};
    }

    Keyring m_sessionBus;
    StandInDesktop m_desktop;
    FakeServer m_server;

private slots:
    void initTestCase()
    {
        QVERIFY(m_desktop.bus.registerService("org.freedesktop.portal.Desktop") &&
                m_desktop.bus.registerService("org.freedesktop.Notifications"));
        QVERIFY(m_desktop.bus.registerObject("/org/freedesktop/Notifications", &m_desktop,
                                             QDBusConnection::ExportAllSlots));
        m_server.api().put(jobsResource(), object("a/old", conditions({"Failed"})));
        m_server.api().put(jobsResource(), object("a/train; reboot"));
        m_server.api().put(nodesResource(), object("gpu-0", "status: {allocatable: {cpu: 4, memory: 1Gi}}"));
        m_server.api().put(nodeMetricsResource(), nodeSample("gpu-0", "1", "0"));
    }

    void init() { resetHome(); }

    void withNoContextItOffersTheWaysToBegin()
    {
        OpenWindow ui(Workspace{{{pathInHome("none")}}});
        VERIFY_CONTAINS(ui.text("title"), "Welcome");
        QVERIFY(ui.click("Import a kubeconfig…"));
        ui.visible<QDialog>()->reject();
        QVERIFY(ui.click("Try the demo"));
        EVENTUALLY(ui.visible("demoBadge") && ui.headline("whole GPUs held").toInt() > 0);
    }

    void theThemeFollowsTheDesktopUnlessChosen()
    {
        OpenWindow ui(files());
        EVENTUALLY((m_desktop.preferDark(true), Theme::current().isDark));
        ui.press(Qt::Key_Comma);
        ui.pick("theme", "Light");
        QVERIFY(ui.click("Save"));
        EVENTUALLY(!Theme::current().isDark);
        QCOMPARE(Settings().preferences().theme, ThemeChoice::Light);
    }

    void onlyNewTroubleIsNotifiedAndNotTwiceAMinute()
    {
        QVERIFY(Settings().changePreferences(
            [](Preferences &all) { all.notifiesOfFailures = all.notifiesOfFindings = true; }));
        OpenWindow ui(files());
        ui.goTo("Jobs");
        const auto publishes = [&](int count) {
            const QSignalSpy spy(&ui.session(), &Session::analysisChanged);
            return eventually([&] { return spy.size() >= count && ui.session().analysis()->isSettled(); });
        };
        QVERIFY(publishes(1) && publishes(3));
        m_server.api().put(jobsResource(), object("a/<b>new", conditions({"Failed"})));
        EVENTUALLY(m_desktop.notifications ==
                   QStringList{"it's prod: 1 failed job | a/&lt;b&gt;new failed: Unknown cause"});
        m_server.api().put(jobsResource(), object("a/third", conditions({"Failed"})));
        EVENTUALLY(ui.column("Name").contains("third"));
        QVERIFY(publishes(3));
        QCOMPARE(m_desktop.notifications.size(), 1);
    }

    void aRowIsCopiedAsAKubectlCommand()
    {
        OpenWindow ui(files());
        ui.goTo("Jobs");
        EVENTUALLY(ui.column("Name").contains("train; reboot"));
        ui.table()->selectRow(int(ui.column("Name").indexOf("train; reboot")));
        ui.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(
            mustRun("sh", {"-c", "kubectl() { printf '%s|' \"$@\"; }; " + QApplication::clipboard()->text()}),
            "--context=it's prod|--namespace=a|describe|jobs.batch/train; reboot|");
    }

    void theWindowAndItsColumnsAreRemembered()
    {
        {
            OpenWindow ui(files());
            ui.goTo("Jobs");
            EVENTUALLY(ui.table() != nullptr);
            ui.table()->horizontalHeader()->moveSection(ui.table()->horizontalHeader()->visualIndex(3), 0);
            ui.table()->setColumnWidth(1, 222);
            ui.table()->sortByColumn(2, Qt::DescendingOrder);
            EVENTUALLY(ui.window().close());
        }
        OpenWindow ui(files());
        ui.goTo("Jobs");
        EVENTUALLY(ui.table() != nullptr);
        const QHeaderView &header = *ui.table()->horizontalHeader();
        QCOMPARE(header.logicalIndex(0), 3);
        QCOMPARE(header.sectionSize(1), 222);
        QCOMPARE(header.sortIndicatorSection(), 2);
        QCOMPARE(header.sortIndicatorOrder(), Qt::DescendingOrder);
    }

    void aChartIsWalkedByKeyboard()
    {
        OpenWindow ui(files());
        EVENTUALLY(ui.visible<FigureView>("node-load") &&
                   ui.visible<FigureView>("node-load")->hitAreas().size() == 1 &&
                   ui.headline("CPU used") == "25%");
        auto *map = ui.visible<FigureView>("node-load");
        map->setFocus();
        QTest::keyClick(map, Qt::Key_Right);
        VERIFY_CONTAINS(map->accessibleDescription(), "gpu-0");
        QTest::keyClick(map, Qt::Key_Return);
        EVENTUALLY(ui.visible("nodeDetail") != nullptr);
    }

    void everyControlHasAName()
    {
        OpenWindow ui(files());
        ui.press(Qt::Key_Comma);
        for (QWidget *widget : ui.window().findChildren<QWidget *>()) {
            const bool isPart = qobject_cast<QAbstractSpinBox *>(widget->parent()) ||
                                widget->window()->windowType() == Qt::Popup;
            // Such a button gets its text as it is shown.
            const bool isSpare = qobject_cast<QPushButton *>(widget) && !widget->isVisible();
            if ((widget->focusPolicy() & Qt::TabFocus) != 0 && !isPart && !isSpare)
                QVERIFY2(!(widget->accessibleName() +
                           QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name))
                              .isEmpty(),
                         qPrintable(widget->metaObject()->className() + (' ' + widget->objectName())));
        }
    }

    void allChartsGoIntoAFolder()
    {
        OpenWindow ui(files());
        EVENTUALLY(ui.headline("CPU used") == "25%");
        const QDir folder(QFileInfo(writeFile("charts/keep", {})).path());
        ui.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(ui.chooseFile(folder.path()));
        EVENTUALLY(ui.text("outcomeBanner").startsWith("Saved"));
        const QString overview = folder.filePath(folder.entryList({"*_overview.png"}).value(0));
        QCOMPARE(QImage(overview).size(), defaultExportSize);

        const QString earlier = writeFile(overview, "last week");
        ui.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(ui.chooseFile(folder.path()));
        EVENTUALLY(ui.visible<QMessageBox>() != nullptr);
        QCOMPARE(contentOf(earlier), "last week");
        QVERIFY(ui.click("Replace"));
        EVENTUALLY(QImage(earlier).size() == defaultExportSize);
    }
};

BATCHSCOPE_TEST_MAIN(TestDesktop)
#include "tst_desktop.moc"
