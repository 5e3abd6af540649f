#include "app/housekeeping.h"
#include "tests/fixtures/testing.h"
#include "widgets/kit/rowsview.h"
#include "widgets/pages/fleet/fleetpage.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

class FilteredPage : public Page
{
public:
    Drilldown::Page id() const override { return Drilldown::Page::Jobs; }
    QString title() const override { return {}; }
    QKeySequence shortcut() const override { return {}; }
    QString manualSection() const override { return {}; }
    bool showsPast() const override { return true; }
    void setAnalysis(const AnalysisPtr &analysis) override
    {
        hasRows = analysis != nullptr;
        filter.clear();
    }
    void narrowTo(const Drilldown &link) override { filter = link.text; }
    Drilldown place() const override { return {.text = filter}; }

    bool hasRows = true;
    QString filter = "train";
};

} // namespace

class TestHousekeeping : public QObject
{
    Q_OBJECT

private slots:
    void onlyAHiddenPageOfALargeClusterDropsItsRows()
    {
        Analysis large;
        large.queueMembers.jobs = std::vector<JobRow>(Housekeeping::manyJobs);
        FilteredPage inFront;
        FilteredPage ofSmallCluster;
        FilteredPage hidden;
        inFront.show();
        Housekeeping housekeeping(10ms);
        housekeeping.noteShown(inFront, large);
        housekeeping.noteShown(ofSmallCluster, large);
        housekeeping.noteShown(ofSmallCluster, {});
        housekeeping.noteShown(hidden, large);

        EVENTUALLY(!hidden.hasRows);
        QCOMPARE(hidden.filter, "train");
        QVERIFY(inFront.hasRows);
        QVERIFY(ofSmallCluster.hasRows);
    }

    void theFleetPageLetsGoOfItsFleetAndKeepsItsPlace()
    {
        const auto summary = std::make_shared<const ClusterSummary>(
            ClusterSummary{.context = {"one"},
                           .state = ClusterSummary::State::Answered,
                           .jobs = {Coverage::All, std::vector<FleetJob>{{.uid = "1", .name = "train"},
                                                                         {.uid = "2", .name = "other"}}}});
        const auto makeFleet = [&] {
            return std::make_shared<const Fleet>(Fleet::of({summary}, systemNow()));
        };
        FleetPage page([](const auto &...) { return QFuture<AdoptionPtr>(); }, systemNow);
        const RowsView &view = *page.findChild<RowsView *>();
        page.setFleet(makeFleet());
        page.narrowTo({.text = "train", .key = "1\none"});
        EVENTUALLY(view.model()->rowCount() == 1 && view.chosenKey() == "1\none");

        page.dropRows();
        EVENTUALLY(summary.use_count() == 1);
        page.setFleet(makeFleet());
        EVENTUALLY(view.model()->rowCount() == 1 && view.chosenKey() == "1\none");
    }
};

BATCHSCOPE_TEST_MAIN(TestHousekeeping)
#include "tst_housekeeping.moc"
