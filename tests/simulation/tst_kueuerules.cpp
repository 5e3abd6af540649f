#include "tests/fixtures/playedcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// It has far more nodes than quota, so that only quota decides.
class RoomyCluster : public PlayedCluster
{
public:
    RoomyCluster()
    {
        addGpuNodes(8);
        addGpuNodes(8, "a100");
        addJobPriority("high", 100);
    }

    /// Of a new job with the priority 100.
    QString afterUrgent(const GpuJob &job)
    {
        return after({manifestOf({job}, "kueue.x-k8s.io/priority-class: high")});
    }
};

} // namespace

class TestKueueRules : public QObject
{
    Q_OBJECT

private slots:
    void aStrictHeadBlocksItsQueue_data()
    {
        QTest::addColumn<QString>("strategy");
        QTest::addColumn<QString>("outcome");
        QTest::newRow("strict") << "StrictFIFO" << "";
        QTest::newRow("best effort") << "BestEffortFIFO" << "small starts in h100";
    }

    void aStrictHeadBlocksItsQueue()
    {
        QFETCH(const QString, strategy);
        RoomyCluster cluster;
        cluster.addQueue({.spec = "queueingStrategy: " + strategy});
        cluster.addRunning({"long", "main", 6});
        cluster.addRunning({"short", "main", 2});
        cluster.addWaiting({"large", "main", 4});
        cluster.addWaiting({"small", "main", 2});
        QTEST(cluster.after({FinishJob{RoomyCluster::named("short")}}), "outcome");
    }

    void priorityGoesBeforeAge()
    {
        RoomyCluster cluster;
        cluster.addQueue({});
        cluster.addRunning({"holder", "main", 8});
        cluster.addWaiting({"old", "main", 8});
        cluster.addWaiting({"young", "main", 8});
        const FinishJob finish{RoomyCluster::named("holder")};
        QCOMPARE(cluster.after({finish}), "old starts in h100");
        QCOMPARE(cluster.after({finish, SetPriority{RoomyCluster::named("young"), 1}}),
                 "young starts in h100");
    }

    void borrowingStopsAtEachLimit_data()
    {
        QTest::addColumn<QString>("ofBorrower");
        QTest::addColumn<QString>("ofLender");
        QTest::addColumn<int>("most");
        QTest::newRow("none") << "" << "" << 16;
        QTest::newRow("borrowing") << "borrowingLimit: 3" << "" << 11;
        QTest::newRow("lending") << "" << "lendingLimit: 2" << 10;
        QTest::newRow("both") << "borrowingLimit: 1" << "lendingLimit: 2" << 9;
    }

    void borrowingStopsAtEachLimit()
    {
        QFETCH(const QString, ofBorrower);
        QFETCH(const QString, ofLender);
        QFETCH(const int, most);
        RoomyCluster cluster;
        cluster.addQueue({"main", {{.limits = ofBorrower}}, "cohortName: all"});
        cluster.addQueue({"lender", {{.limits = ofLender}}, "cohortName: all"});
        QCOMPARE(cluster.after({manifestOf({{"new", "main", most}})}), "new starts in h100");
        QCOMPARE(cluster.after({manifestOf({{"new", "main", most + 1}})}), "");
    }

    void aCohortsLimitBoundsAllBelowIt()
    {
        RoomyCluster cluster;
        cluster.put("Cohort", "left",
                    "spec: {parentName: root, resourceGroups: [{flavors: [{name: h100, resources: [{name: "
                    "GPU, nominalQuota: 1, borrowingLimit: 2}]}]}]}");
        cluster.addQueue({.spec = "cohortName: left"});
        cluster.addQueue({.name = "far", .spec = "cohortName: root"});
        QCOMPARE(cluster.after({manifestOf({{"new", "main", 11}})}), "new starts in h100");
        QCOMPARE(cluster.after({manifestOf({{"new", "main", 12}})}), "");
        QCOMPARE(cluster.after({gpuQuota("left", 2), manifestOf({{"new", "main", 12}})}),
                 "new starts in h100");
    }

    void fungibilityChoosesTheFlavor_data()
    {
        QTest::addColumn<QString>("spec");
        QTest::addColumn<QString>("outcome");
        const QString preempts = "preemption: {withinClusterQueue: LowerPriority}";
        QTest::newRow("borrowing stops the search") << "cohortName: all" << "new starts in h100";
        QTest::newRow("unless told") << "cohortName: all, flavorFungibility: {whenCanBorrow: TryNextFlavor}"
                                     << "new starts in a100";
        QTest::newRow("preempting does not") << preempts << "new starts in a100";
        QTest::newRow("unless told too") << preempts + ", flavorFungibility: {whenCanPreempt: MayStopSearch}"
                                         << "low restarts in a100, new starts in h100";
    }

    void fungibilityChoosesTheFlavor()
    {
        QFETCH(const QString, spec);
        RoomyCluster cluster;
        cluster.addQueue({"main", {{"h100"}, {"a100"}}, spec});
        cluster.addQueue({.name = "lender", .spec = "cohortName: all"});
        cluster.addRunning({"low", "main", 8});
        QTEST(cluster.afterUrgent({"new", "main", 4}), "outcome");
    }

    void theFewestAndYoungestAreEvicted()
    {
        RoomyCluster cluster;
        cluster.addQueue({.spec = "preemption: {withinClusterQueue: LowerPriority}"});
        cluster.addRunning({"equal", "main", 1, 1, 100});
        cluster.addRunning({"old", "main", 2});
        cluster.addRunning({"middle", "main", 4});
        cluster.addRunning({"young", "main", 1});
        QCOMPARE(cluster.afterUrgent({"new", "main", 1}), "new starts in h100, young is preempted");
        QCOMPARE(cluster.afterUrgent({"new", "main", 4}), "middle is preempted, new starts in h100");
        QCOMPARE(cluster.afterUrgent({"new", "main", 8}), "");
        QCOMPARE(cluster.after({manifestOf({{"new"}})}), "");
        const Result<WhatIfOutcome> outcome =
            cluster.play({manifestOf({{"new"}}, "kueue.x-k8s.io/priority-class: high")});
        QCOMPARE(outcome->jobs.all().back().preemptor, "a/new");
    }

    void reclaimingFollowsThePolicy_data()
    {
        QTest::addColumn<QString>("policy");
        QTest::addColumn<int>("borrowersPriority");
        QTest::addColumn<int>("pods");
        QTest::addColumn<bool>("preempts");
        const QString borrowing =
            "reclaimWithinCohort: Any, borrowWithinCohort: {policy: LowerPriority, maxPriorityThreshold: 10}";
        QTest::newRow("never") << "" << 0 << 4 << false;
        QTest::newRow("lower") << "reclaimWithinCohort: LowerPriority" << 99 << 4 << true;
        QTest::newRow("not lower") << "reclaimWithinCohort: LowerPriority" << 100 << 4 << false;
        QTest::newRow("any") << "reclaimWithinCohort: Any" << 500 << 4 << true;
        QTest::newRow("not to borrow") << "reclaimWithinCohort: Any" << 0 << 9 << false;
        QTest::newRow("to borrow") << borrowing << 10 << 9 << true;
        QTest::newRow("above the threshold") << borrowing << 11 << 9 << false;
    }

    void reclaimingFollowsThePolicy()
    {
        QFETCH(const QString, policy);
        QFETCH(const int, borrowersPriority);
        QFETCH(const int, pods);
        QFETCH(const bool, preempts);
        RoomyCluster cluster;
        cluster.addQueue({.spec = "cohortName: all, preemption: {" + policy + '}'});
        cluster.addQueue({.name = "other", .spec = "cohortName: all"});
        cluster.addRunning({"borrower", "other", 16, 1, borrowersPriority});
        QCOMPARE(cluster.afterUrgent({"new", "main", pods}),
                 preempts ? "borrower is preempted, new starts in h100" : "");
    }

    void fairSharingServesTheLowerShare()
    {
        RoomyCluster cluster;
        cluster.addQueue({.name = "pool", .spec = "cohortName: all"});
        cluster.addQueue({"greedy", {{.nominal = 0}}, "cohortName: all"});
        cluster.addQueue(
            {"modest", {{.nominal = 0}}, "cohortName: all, preemption: {reclaimWithinCohort: Any}"});
        for (const char *name : {"first", "second", "third", "fourth"})
            cluster.addRunning({name, "greedy", 2});
        const SubmitJobs three = manifestOf({{"w", "modest", 2}, {"x", "modest", 2}, {"z", "modest", 2}});
        QCOMPARE(cluster.after({three}), "");
        cluster.configureKueue("apiVersion: config.kueue.x-k8s.io/v1beta2\nfairSharing: "
                               "{preemptionStrategies: [LessThanOrEqualToFinalShare]}");
        QCOMPARE(cluster.after({three}),
                 "fourth is preempted, third is preempted, w starts in h100, x starts in h100");
    }

    /// The borrower takes what the preemptor frees, and the victim takes it back.
    void aLoopOfPreemptionsEndsAndIsNamed()
    {
        RoomyCluster cluster;
        cluster.addQueue(
            {"main",
             {{.nominal = 4}},
             "cohortName: all, preemption: {reclaimWithinCohort: Any, withinClusterQueue: LowerPriority}"});
        cluster.addQueue(
            {"other",
             {{.nominal = 4}},
             "cohortName: all, queueingStrategy: StrictFIFO, preemption: {reclaimWithinCohort: Any}"});
        cluster.addRunning({"high", "main", 2, 1, 200});
        cluster.addRunning({"victim", "main", 2});
        cluster.addRunning({"neighbour", "other", 3, 1, 200});
        cluster.addWaiting({"preemptor", "main", 3});
        cluster.addWaiting({"borrower", "other", 2, 1, 100});
        const Result<WhatIfOutcome> outcome =
            cluster.play({SetPriority{PlayedCluster::named("preemptor"), 50}});
        QVERIFY(outcome.has_value());
        VERIFY_CONTAINS(outcome->assumptions.join(' '), "could preempt each other without end");
    }

    void aJobShrinksToWhatIsFree()
    {
        RoomyCluster cluster;
        cluster.addQueue({.flavors = {{.nominal = 2}}});
        cluster.addWaiting({.name = "elastic", .pods = 10, .podSetFields = "minCount: 4"});
        QCOMPARE(cluster.after({gpuQuota("main", 3)}), "");
        QCOMPARE(cluster.after({gpuQuota("main", 7)}), "elastic starts in h100 with 7 pods");
        QCOMPARE(cluster.after({gpuQuota("main", 12)}), "elastic starts in h100");
    }

    void aLowerQuotaEvictsNothingAndAHeldQueueAdmitsNothing()
    {
        RoomyCluster cluster;
        cluster.addQueue({});
        cluster.addQueue({.name = "held", .spec = "stopPolicy: Hold"});
        cluster.addRunning({"holder", "main", 8});
        QCOMPARE(cluster.after({gpuQuota("main", 0), manifestOf({{"new", "held"}})}), "");
    }
};

BATCHSCOPE_TEST_MAIN(TestKueueRules)
#include "tst_kueuerules.moc"
