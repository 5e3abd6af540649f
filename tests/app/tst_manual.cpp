#include "models/support/manual.h"
#include "tests/fixtures/busycluster.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/pages/page.h"

#include <QDirIterator>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>

using namespace batchscope;
using namespace batchscope::test;

namespace {

QStringList capturesIn(const QString &text, const QString &pattern)
{
    QStringList captures;
    for (const QRegularExpressionMatch &match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
        captures.append(match.captured(1));
    return captures;
}

bool leadsSomewhere(const QUrl &url)
{
    const QStringList headings = capturesIn(manualTextAt(url), "^#+ (.+)$");
    return QFile::exists(':' + url.path()) &&
           (!url.hasFragment() || std::ranges::count(headings, url.fragment(), anchorOfHeading) > 0);
}

QList<QUrl> allManualPages()
{
    QList<QUrl> pages;
    for (QDirIterator file(":/manual", {"*.md"}, QDir::Files, QDirIterator::Subdirectories); file.hasNext();)
        pages.append(QUrl("qrc" + file.next()));
    return pages;
}

QString lineAtTopOf(const QTextBrowser &view)
{
    return view.cursorForPosition({40, 8}).block().text();
}

} // namespace

class TestManual : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void everyLinkAndPictureExists()
    {
        QStringList broken;
        qsizetype links = 0;
        for (const QUrl &page : allManualPages()) {
            for (const QString &link : capturesIn(manualTextAt(page), R"(\]\(([^)]+)\))")) {
                ++links;
                if (!link.startsWith("https://") && !leadsSomewhere(page.resolved(QUrl(link))))
                    broken.append(page.fileName() + ": " + link);
            }
        }
        QVERIFY(links > 100);
        QCOMPARE(broken, QStringList());
    }

    void theContentsHaveEveryPage()
    {
        const QList<ManualPage> contents = manualContents();
        QVERIFY(std::ranges::any_of(contents, &ManualPage::isHowTo));
        for (const QUrl &page : allManualPages())
            QVERIFY2(!page.path().contains("/docs/") ||
                         std::ranges::count(contents, page, &ManualPage::url) == 1,
                     qPrintable(page.path()));
    }

    void theHowTosCommandsWork_data()
    {
        QTest::addColumn<QString>("arguments");
        for (const ManualPage &page : manualContents()) {
            for (const QString &arguments :
                 capturesIn(page.isHowTo() ? manualTextAt(page.url) : QString(), "^batchscope (.*--demo.*)$"))
                QTest::newRow(qPrintable(arguments)) << arguments;
        }
    }

    void theHowTosCommandsWork()
    {
        QFETCH(QString, arguments);
        const Outcome outcome = runBatchscope(
            QProcess::splitCommand(arguments.replace("--file ", "--file " + pathInHome({}) + '/')));
        QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
    }

    void f1OpensTheSectionOfThePageInFront()
    {
        const BusyCluster server;
        OpenWindow ui(server.files());
        for (const Page *page : ui.window().findChildren<Page *>())
            QVERIFY2(leadsSomewhere(manualUrlOf(page->manualSection())), qPrintable(page->manualSection()));

        EVENTUALLY(ui.headline("GPUs held") == "8");
        ui.goTo("Jobs");
        ui.press(Qt::Key_F1, Qt::NoModifier);
        const auto *view = ui.visible<QTextBrowser>("manualPage");
        QVERIFY(view);
        EVENTUALLY(lineAtTopOf(*view) == "Jobs");
        QCOMPARE(ui.visible<QListWidget>("manualContents")->currentItem()->text(), "The window");
    }

    void theHelpMenuLeadsToAHowToAndItsLinksLeadOn()
    {
        OpenWindow ui(QStringList{});
        for (QAction *action : ui.window().findChildren<QAction *>()) {
            if (action->text() == "A job waits")
                action->trigger();
        }
        auto *view = ui.visible<QTextBrowser>("manualPage");
        QVERIFY(view);
        VERIFY_CONTAINS(view->toPlainText(), "Someone asks why their job has not started");
        const auto picture = view->document()
                                 ->resource(QTextDocument::ImageResource, QUrl("../pictures/job-waits.png"))
                                 .value<QImage>();
        QVERIFY(picture.width() > 300 && picture.width() < view->viewport()->width());

        QVERIFY(view->find("says so"));
        QTextCursor link = view->textCursor();
        link.setPosition(link.position() - 2);
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->cursorRect(link).center());
        VERIFY_CONTAINS(view->toPlainText(), "When there is no forecast");
        QVERIFY(ui.click("Back"));
        VERIFY_CONTAINS(view->toPlainText(), "Someone asks why");

        QTest::keyClicks(ui.visible<QLineEdit>("manualSearch"), "crontab");
        const auto *contents = ui.visible<QListWidget>("manualContents");
        QCOMPARE(contents->count(), 2);
        QCOMPARE(contents->item(1)->text(), "The weekly digest");
    }
};

BATCHSCOPE_TEST_MAIN(TestManual)
#include "tst_manual.moc"
