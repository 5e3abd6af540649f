#include "app/housekeeping.h"
#include "tests/fixtures/testing.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

class FilteredPage : public Page
{
public:
    Drilldown::Page id() const override { return Drilldown::Page::Jobs; }
    QString title() const override { return {}; }
    QKeySequence shortcut() const override { return {}; }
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
};

BATCHSCOPE_TEST_MAIN(TestHousekeeping)
#include "tst_housekeeping.moc"
