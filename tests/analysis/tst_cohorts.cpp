#include "models/admission/quotawording.h"
#include "tests/fixtures/waitingcluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

QueueRow queueNamed(const WaitingCluster &cluster, const QString &name)
{
    const AnalysisPtr analysis = cluster.analyse();
    return *std::ranges::find(analysis->queues.rows, name, [](const QueueRow &one) { return one.id.name; });
}

QString scarcestIn(const QueueRow &queue)
{
    return labelOf(*queue.scarcest) + ": " + describeUse(*queue.scarcest);
}

constexpr auto inCohort = "namespaceSelector: {}, cohortName: all";

} // namespace

class TestCohorts : public QObject
{
    Q_OBJECT

private slots:
    void lentQuotaNamesItsBorrowersAndWhetherItComesBack_data()
    {
        QTest::addColumn<QString>("sentence");
        QTest::newRow("Never") << "It cannot take that back by preemption";
        QTest::newRow("LowerPriority") << "by preempting borrowers' jobs of lower priority.";
        QTest::newRow("Any") << "by preempting borrowers' jobs.";
    }

    void lentQuotaNamesItsBorrowersAndWhetherItComesBack()
    {
        QFETCH(QString, sentence);
        WaitingCluster cluster;
        cluster.addNode("n1");
        cluster.addClusterQueue(
            "main", "[{h100: {GPU: 8}}]", "{}",
            u"%1, preemption: {reclaimWithinCohort: %2}"_s.arg(inCohort, QTest::currentDataTag()));
        cluster.addClusterQueue("a-little", "[{h100: {GPU: 2}}]", "{h100: {GPU: 3}}", inCohort);
        cluster.addClusterQueue("much", "[{h100: {GPU: 2}}]", "{h100: {GPU: 7}}", inCohort);
        cluster.addClusterQueue("within", "[{h100: {GPU: 2}}]", "{h100: {GPU: 2}}", inCohort);
        cluster.addQueued("job", {{1, "GPU: 4"}});
        VERIFY_CONTAINS(
            cluster.message(),
            "has lent 6 GPUs of its own quota to its cohort, where the borrowers are much, a-little.");
        VERIFY_CONTAINS(cluster.message(), sentence);
    }

    void quotaIsNotLentWhileOthersHaveSomeToSpare()
    {
        WaitingCluster cluster;
        cluster.addClusterQueue("main", "[{h100: {GPU: 8}}]", "{}", inCohort);
        cluster.addClusterQueue("borrower", "[{h100: {GPU: 0}}]", "{h100: {GPU: 4}}", inCohort);
        cluster.addClusterQueue("spare", "[{h100: {GPU: 4}}]", "{}", inCohort);
        QCOMPARE(scarcestIn(queueNamed(cluster, "main")), "h100 GPUs: 0 in use, quota 8");
    }

    void theScarcestResourceIsTheOneThatJobsLackOrElseTheFullest()
    {
        WaitingCluster cluster;
        cluster.addNode("n1");
        cluster.addClusterQueue("labelling", "[{h100: {cpu: 10, GPU: 0}}]", "{h100: {cpu: 14}}");
        cluster.addClusterQueue("main", "[{h100: {cpu: 100, GPU: 8}}]", "{h100: {cpu: 90, GPU: 5}}");
        QVERIFY(scarcestIn(queueNamed(cluster, "labelling")).startsWith("h100 CPU: 14"));
        QVERIFY(scarcestIn(queueNamed(cluster, "main")).startsWith("h100 CPU: 90"));
        cluster.addQueued("job", {{1, "cpu: 1, GPU: 4"}});
        QCOMPARE(scarcestIn(queueNamed(cluster, "main")), "h100 GPUs: 5 in use, quota 8");
    }

    void cohortsLendToEachOtherToo()
    {
        WaitingCluster cluster;
        for (const char *name : {"a", "b"})
            cluster.put("Cohort", name, "spec: {parentName: company}");
        cluster.addClusterQueue("lends", "[{h100: {GPU: 16}}]", "{}", "cohortName: a");
        cluster.addClusterQueue("borrows", "[{h100: {GPU: 2}}]", "{h100: {GPU: 14}}", "cohortName: b");
        const AnalysisPtr analysis = cluster.analyse();
        QCOMPARE(describeUse(*analysis->cohorts.at(1).sum.scarcest), "0 in use, quota 16, 12 lent");
        QCOMPARE(describeUse(*analysis->cohorts.at(2).sum.scarcest), "14 in use, quota 2, 12 borrowed");
    }

    void aCohortAddsUpThoseBelowItAndItsOwnQuota()
    {
        WaitingCluster cluster;
        cluster.put("Cohort", "all", "spec: {parentName: company}");
        cluster.put("Cohort", "company",
                    "spec: {resourceGroups: [{flavors: [{name: h100, resources: [{name: GPU, nominalQuota: "
                    "100}]}]}]}");
        cluster.addClusterQueue("one", "[{h100: {GPU: 8}}]", "{h100: {GPU: 3}}", inCohort);
        cluster.addClusterQueue("two", "[{h100: {GPU: 4}}]", "{h100: {GPU: 6}}", inCohort);
        cluster.addClusterQueue("alone", "[{h100: {GPU: 1}}]");
        QStringList rows;
        for (const AnalysisPtr analysis = cluster.analyse(); const CohortRow &row : analysis->cohorts)
            rows.append(row.path() + ": " + describeUse(*row.sum.scarcest));
        QCOMPARE(rows, (QStringList{"company: 9 in use, quota 112", "company › all: 9 in use, quota 12",
                                    ": 0 in use, quota 1"}));
    }
};

BATCHSCOPE_TEST_MAIN(TestCohorts)
#include "tst_cohorts.moc"
