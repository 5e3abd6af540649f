#include "models/session/pastreports.h"
#include "tests/fixtures/busycluster.h"
#include "tests/fixtures/openwindow.h"
#include "widgets/charts/figures/figure.h"
#include "widgets/kit/linkedlabel.h"
#include "widgets/pages/page.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>

using namespace batchscope;
using namespace batchscope::test;

namespace {

using Busy = BusyCluster;

/// The page, and the title of the detail that it shows.
QString placeIn(const OpenWindow &ui)
{
    return ui.page() + ": " + ui.text("detailTitle");
}

void searchFor(OpenWindow &ui, const QString &words)
{
    ui.press(Qt::Key_L);
    auto *field = ui.visible<QDialog>()->findChild<QLineEdit *>();
    QTest::keyClicks(field, words);
    QTest::keyClick(field, Qt::Key_Return);
}

} // namespace

class TestLinks : public QObject
{
    Q_OBJECT

private slots:
    void init() { resetHome(); }

    void aReasonItsQueueAndTheJobInItsWayAreOneClickEach()
    {
        const Busy server;
        OpenWindow ui(server.files());
        QVERIFY(ui.clickRow("attention", "is queued"));
        EVENTUALLY(placeIn(ui) == "Jobs: " + Busy::starved());
        EVENTUALLY(ui.text("why").contains(
            "has lent 8 GPUs of its own quota to its cohort, where the queue " + Busy::queue(1)));

        QVERIFY(ui.clickRow("jobDetail", Busy::queue(0)));
        EVENTUALLY(placeIn(ui) == "Queues: " + Busy::queue(0));
        ui.press(Qt::Key_Left, Qt::AltModifier);
        QVERIFY(ui.clickRow("jobDetail", Busy::borrower()));
        EVENTUALLY(placeIn(ui) == "Jobs: " + Busy::borrower());
    }

    void searchOffersTheWhatIfsOfTheOpenDetail()
    {
        const Busy server;
        OpenWindow ui(server.files());
        QVERIFY(ui.clickRow("attention", "is queued"));
        EVENTUALLY(placeIn(ui) == "Jobs: " + Busy::starved());
        searchFor(ui, "if this ended");
        EVENTUALLY(ui.page() == "What if");
    }

    void eachPageHasItsWordForSavedViews()
    {
        OpenWindow ui(QStringList{});
        const QList<Page *> pages = ui.window().findChildren<Page *>();
        QCOMPARE(pages.size(), pageKeys().size());
        for (const Page *page : pages)
            QCOMPARE(pageKeys().at(int(page->id())), page->title().toLower().replace(' ', '-'));
    }

    void aPagesKeyWorksFromAFilterAndSoDoesTheWordNamespace()
    {
        const Busy server;
        OpenWindow ui(server.files());
        QVERIFY(ui.clickRow("attention", "is queued"));
        EVENTUALLY(ui.page() == "Jobs");
        ui.press(Qt::Key_F);
        QVERIFY(qobject_cast<QLineEdit *>(ui.window().focusWidget()));
        QTest::keyClick(ui.window().focusWidget(), Qt::Key_E, Qt::ControlModifier);
        QCOMPARE(ui.page(), "Failures");
        EVENTUALLY(ui.column("Name") == QStringList{Busy::failed()});
        const QString own = ui.column("Namespace").first();
        ui.filterBy("namespace:" + own.chopped(1));
        EVENTUALLY(ui.column("Name").isEmpty());
        ui.filterBy("namespace:" + own);
        EVENTUALLY(ui.column("Name") == QStringList{Busy::failed()});
    }

    void eachNameLeadsToItsObject()
    {
        const Busy server;
        OpenWindow ui(server.files());
        ui.goTo("Jobs");
        QVERIFY(ui.select("Name", Busy::borrower()));
        QVERIFY(ui.click("Pods") && ui.clickRow("jobDetail", Busy::borrower() + "-0"));
        EVENTUALLY(placeIn(ui) == "Nodes: " + Busy::node(2));
        QVERIFY(ui.click("Jobs") && ui.clickRow("nodeDetail", Busy::borrower()));
        EVENTUALLY(placeIn(ui) == "Jobs: " + Busy::borrower());
        QVERIFY(ui.followLink("detailSummary", "queue " + Busy::queue(1)));
        EVENTUALLY(placeIn(ui) == "Queues: " + Busy::queue(1));

        QVERIFY(ui.click("Close") && ui.click("Jobs in queues"));
        ui.filterBy({});
        QVERIFY(ui.clickCell("Job", Busy::team(0) + '/' + Busy::starved(), "queues"));
        EVENTUALLY(placeIn(ui) == "Jobs: " + Busy::starved());
        QVERIFY(ui.clickCell("Queue", Busy::queue(0)));
        EVENTUALLY(placeIn(ui) == "Queues: " + Busy::queue(0));

        ui.goTo("Findings");
        QVERIFY(ui.clickCell("About", Busy::node(2)));
        EVENTUALLY(placeIn(ui) == "Nodes: " + Busy::node(2));
    }

    void aTeamAnIntegrationAndAMoveLeadSomewhere()
    {
        OpenWindow ui(Workspace{.demo = std::make_shared<Demo>(), .demoOnly = true});
        ui.goTo("Usage");
        EVENTUALLY(!ui.column("Team").isEmpty());
        const QString team = ui.column("Team").first();
        QVERIFY(ui.clickCell("Team", team));
        EVENTUALLY(ui.page() == "Jobs" && !ui.column("Namespace").isEmpty() &&
                   ui.column("Namespace").count(team) == ui.column("Name").size());

        ui.goTo("Integrations");
        QVERIFY(ui.select("Integration", "kubeflow.org/pytorchjob"));
        QTest::keyClick(ui.table(), Qt::Key_Return);
        EVENTUALLY(ui.page() == "Jobs" && !ui.column("Name").isEmpty() &&
                   ui.column("Framework").count("PyTorchJob") == ui.column("Name").size());

        ui.goTo("Nodes");
        QVERIFY(ui.click("Rebalancing preview"));
        EVENTUALLY(!ui.column("To", "moves").isEmpty());
        const QString target = ui.column("To", "moves").first();
        QVERIFY(ui.clickCell("To", target, "moves"));
        EVENTUALLY(placeIn(ui) == "Nodes: " + target);
    }

    void backAndForwardRestoreFilterAndSelection()
    {
        const Busy server;
        OpenWindow ui(server.files());
        ui.goTo("Jobs");
        ui.filterBy("nightly");
        ui.pick("stateFilter", "Failed");
        QVERIFY(ui.select("Name", Busy::failed()));
        QVERIFY(ui.followLink("detailSummary", "namespace " + Busy::team(2)));
        EVENTUALLY(ui.column("Name").size() == 2);
        ui.goTo("Nodes");

        ui.press(Qt::Key_Left, Qt::AltModifier);
        EVENTUALLY(ui.page() == "Jobs" && ui.column("Name").size() == 2);
        QTest::mouseClick(ui.table()->viewport(), Qt::BackButton);
        EVENTUALLY(ui.column("Name") == QStringList{Busy::failed()} &&
                   ui.text("detailTitle") == Busy::failed());
        QCOMPARE(ui.visible<QLineEdit>("filter")->text(), "nightly");
        QCOMPARE(ui.visible<QComboBox>("stateFilter")->currentText(), "Failed");
        ui.press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(ui.page(), "Overview");

        ui.press(Qt::Key_Right, Qt::AltModifier);
        EVENTUALLY(placeIn(ui) == "Jobs: " + Busy::failed());
        for (int i = 0; i < 2; ++i)
            QTest::mouseClick(ui.visible("sidebar"), Qt::ForwardButton);
        QCOMPARE(ui.page(), "Nodes");
    }

    void backToAJobThatIsGoneOpensItFromHistory()
    {
        Busy server;
        OpenWindow ui(server.files());
        ui.goTo("Jobs");
        QVERIFY(ui.select("Name", Busy::failed()));
        const Session &session = ui.session();
        EVENTUALLY(!pastJobsOf(session.workspace(), session.directory().contexts.front(),
                               {.namespaceName = Busy::team(2), .name = Busy::failed()})
                        .value_or(std::vector<PastJob>())
                        .empty());
        ui.goTo("Overview");
        server.api().remove(jobsResource(), Busy::team(2), Busy::failed());
        EVENTUALLY(ui.session().analysis()->jobTotals[JobState::Failed] == 0);
        ui.press(Qt::Key_Left, Qt::AltModifier);
        EVENTUALLY(ui.text("detailTitle") == Busy::failed() && ui.text("detailSummary").contains("deleted"));

        ui.window().follow(Drilldown::toJob("never-recorded", "a/other"));
        EVENTUALLY(ui.text("count") == "0 deleted jobs");
        ui.window().follow({.page = Drilldown::Page::Nodes, .key = "gone"});
        EVENTUALLY(ui.text("count").contains("no longer in this list"));
    }

    void aLinkIntoAnotherClusterLeavesTheNamespaceBehind()
    {
        OpenWindow ui(Workspace{.demo = std::make_shared<Demo>(), .demoOnly = true});
        ui.session().setNamespaceFilter({"only-here"});
        searchFor(ui, "demo-research-us");
        EVENTUALLY(ui.session().label().name == "demo-research-us");
        QCOMPARE(ui.session().namespaceFilter(), QStringList());
        ui.press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(ui.session().namespaceFilter(), QStringList{"only-here"});
    }

    void aNameIsALinkOnlyWhereItIsThatName()
    {
        LinkedLabel label;
        label.setLinkedText("Its memory is in the queue memory, on <b>gpu-1 and gpu-10.",
                            {{"memory", {}, "queue memory"}, {"gpu-1", {}}});
        QCOMPARE(label.text().count("</a>"), 2);
        QVERIFY(label.text().contains("Its memory is") && label.text().contains("&lt;b&gt;"));
    }

    void oneBoxFindsEverything()
    {
        const Busy server;
        OpenWindow ui(server.files());
        EVENTUALLY(ui.session().analysis() && ui.session().analysis()->isSettled());
        for (const auto &[words, place] : {std::pair<QString, QString>("GGD4F", "Jobs: " + Busy::failed()),
                                           {"foundation 0007", "Queues: " + Busy::queue(7)},
                                           {"h100 0011", "Nodes: " + Busy::node(11)},
                                           {"integr", "Integrations: "},
                                           {"hot", "Findings: "},
                                           {Busy::team(5), "Jobs: "}}) {
            searchFor(ui, words);
            QVERIFY2(eventually([&, &place = place] { return placeIn(ui) == place; }), qPrintable(words));
        }
        EVENTUALLY(ui.column("Namespace") == QStringList{Busy::team(5)});
        searchFor(ui, "rebalanc");
        EVENTUALLY(ui.table("moves") != nullptr);
        searchFor(ui, "preferences");
        EVENTUALLY(ui.visible("theme") != nullptr);
    }

    void theArrowKeysChooseAmongHitsWithTheExactNameFirst()
    {
        Busy server;
        for (const char *name : {"lab/train-2", "lab/train"})
            server.api().put(jobsResource(), object(name, conditions({"Complete"})));
        OpenWindow ui(server.files());
        EVENTUALLY(ui.session().analysis() && ui.session().analysis()->isSettled());
        ui.press(Qt::Key_L);
        auto *field = ui.visible<QDialog>()->findChild<QLineEdit *>();
        EVENTUALLY(field->hasFocus());
        QTest::keyClicks(field, "lab/train");
        const auto *hits = ui.visible<QListWidget>("hits");
        EVENTUALLY(hits->count() == 2);
        QCOMPARE(hits->currentItem()->text(), "lab/train");
        QTest::keyClick(field, Qt::Key_Down);
        QTest::keyClick(field, Qt::Key_Return);
        EVENTUALLY(placeIn(ui) == "Jobs: train-2");

        server.api().remove(jobsResource(), "lab", "train-2");
        EVENTUALLY(ui.text("detailTitle").isEmpty());
        ui.press(Qt::Key_F);
        server.api().put(jobsResource(), object("lab/train-22"));
        EVENTUALLY(ui.text("count").contains("no longer in this list"));
    }

    void jobsAreFoundByALabelOrTheirNode()
    {
        const Busy server;
        OpenWindow ui(server.files());
        ui.goTo("Jobs");
        for (const QString &filter :
             {u"user-7"_s, u"owner=user-7"_s, u"h100-pool"_s, QString("node:" + Busy::node(2))}) {
            ui.filterBy({});
            EVENTUALLY(ui.column("Name").size() == 25);
            ui.filterBy(filter);
            EVENTUALLY(ui.column("Name") == QStringList{Busy::borrower()});
        }
    }

    void yamlIsReadOnDemandAndCanBeSearchedAndCopied_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("field");
        QTest::newRow("Jobs") << Busy::starved() << "suspend: true";
        QTest::newRow("Queues") << Busy::queue(1) << "cohortName: research";
        QTest::newRow("Nodes") << Busy::node(1) << "unschedulable: true";
    }

    void yamlIsReadOnDemandAndCanBeSearchedAndCopied()
    {
        QFETCH(QString, name);
        QFETCH(QString, field);
        const Busy server;
        const auto readsIt = [&](const SeenRequest &request) {
            return request.query["fieldSelector"] == "metadata.name=" + name;
        };
        OpenWindow ui(server.files());
        ui.goTo(QTest::currentDataTag());
        QVERIFY(ui.select(ui.page() == "Queues" ? "Queue" : "Name", name));
        EVENTUALLY(ui.text("detailTitle") == name);
        QCOMPARE(server.count(readsIt), 0);

        QVERIFY(ui.click("YAML") && ui.click("Copy all"));
        QCOMPARE(server.count(readsIt), 1);
        VERIFY_CONTAINS(QApplication::clipboard()->text(), field);
        QCOMPARE(yaml(QApplication::clipboard()->text())["metadata"].toObject()["name"].toString(), name);
        QTest::keyClicks(ui.visible("manifestSearch"), field.toUpper());
        QCOMPARE(ui.text("manifestStatus"), "1 of 1");
    }

    void yamlThatIsRefusedSaysWhy()
    {
        Busy server;
        server.setFault([](const SeenRequest &request) {
            return request.query["fieldSelector"].contains(Busy::node(3)) ? std::optional(Answer{403})
                                                                          : std::nullopt;
        });
        OpenWindow ui(server.files());
        ui.goTo("Nodes");
        QVERIFY(ui.select("Name", Busy::node(3)));
        ui.press(Qt::Key_Y);
        EVENTUALLY(
            ui.visible<QPlainTextEdit>("manifest")->placeholderText().startsWith("It cannot be read."));
        QCOMPARE(ui.visible<QPlainTextEdit>("manifest")->toPlainText(), QString());
    }
};

BATCHSCOPE_TEST_MAIN(TestLinks)
#include "tst_links.moc"
