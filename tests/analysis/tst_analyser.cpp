#include "models/analysis/analyser.h"
#include "models/moments/momenttracker.h"
#include "models/moments/pastanalysis.h"
#include "tests/fixtures/allsaid.h"
#include "tests/fixtures/restlesscluster.h"

using namespace batchscope;
using namespace batchscope::test;

namespace {

/// With what no table shows.
QStringList allKnownBy(const Analysis &analysis)
{
    QStringList known = allSaidBy(analysis);
    const auto add = [&known]<typename... Values>(const Values &...values) {
        QString line;
        ((QDebug(&line) << values), ...);
        known.append(line);
    };
    for (const JobRow &job : analysis.jobs.rows)
        add(job.record->uid, job.nodes, job.gpusOfOthers, job.findings.size());
    for (const JobGroup &group : analysis.jobGroups)
        add(group.framework->name, group.queue, group.team, group.reason ? keyOf(*group.reason) : QString(),
            group.jobs.total(), group.gpusAsked.total(), group.ofUnknownSize, group.gpusHeld.value_or(-1),
            group.managed.value_or(-1), group.bypassing);
    for (const AttentionItem &item : analysis.attention)
        add(item.title, item.detail, item.subject, item.tag);
    for (const FailurePtr &failure : analysis.failures)
        add(failure->job, failure->pod, failure->preemptor);
    for (const FailedRun &run : analysis.wantedLogs)
        add(run.pod);
    for (const QString &name : analysis.namespacesNeedingEvents)
        add("events of", name);
    for (const NodeRow &node : analysis.nodes.rows)
        add(node.name, node.metric.value_or(-1), node.cards.held.value_or(-1), node.cards.free.value_or(-1),
            node.health.describe());
    add(analysis.waitingJobs, analysis.recentFailures, analysis.idleJobs,
        analysis.nodeTotals.freeGpus.value_or(-1));
    known.sort();
    return known;
}

QString differenceBetween(const Analysis &inSteps, const Analysis &fromScratch)
{
    const QStringList one = allKnownBy(inSteps);
    const QStringList other = allKnownBy(fromScratch);
    QStringList onlyInSteps;
    QStringList onlyFromScratch;
    std::ranges::set_difference(one, other, std::back_inserter(onlyInSteps));
    std::ranges::set_difference(other, one, std::back_inserter(onlyFromScratch));
    return one == other
               ? QString()
               : u"in steps: %1\nfrom scratch: %2"_s.arg(onlyInSteps.join('\n'), onlyFromScratch.join('\n'));
}

/// The jobs whose rows are not the very ones of the earlier analysis.
QStringList jobsReplacedSince(const Analysis &earlier, const Analysis &later)
{
    QSet<const JobRow *> kept;
    for (const JobRow &job : earlier.jobs.rows)
        kept.insert(&job);
    QStringList names;
    for (const JobRow &job : later.jobs.rows) {
        if (!kept.contains(&job))
            names.append(job.record->name);
    }
    names.sort();
    return names;
}

class Recording
{
public:
    Analysis recordAndRead(Analysis analysis)
    {
        // History words these anew only every ten minutes.
        analysis.troubledJobs = {};
        analysis.findings.rows = {};
        const MomentRows rows = m_tracker.take(analysis, analysis.at, true);
        if (rows.beginsChain)
            m_moment = {};
        for (const QByteArray &block : rows.blocks)
            m_moment.parts.apply(block, (rows.at - rows.chain) / 1s);
        m_moment.at = rows.at;
        return analysisOf(m_moment, {}, {});
    }

private:
    MomentTracker m_tracker;
    RecordedMoment m_moment;
};

} // namespace

class TestAnalyser : public QObject
{
    Q_OBJECT

private slots:
    void anAnalysisInStepsEqualsOneFromScratch_data()
    {
        QTest::addColumn<quint32>("seed");
        // ANALYSER_SEEDS asks for more, after a change to what rows depend on.
        for (int seed = 1; seed <= std::max(qEnvironmentVariableIntValue("ANALYSER_SEEDS"), 12); ++seed)
            QTest::addRow("seed %d", seed) << quint32(seed);
    }

    void anAnalysisInStepsEqualsOneFromScratch()
    {
        QFETCH(quint32, seed);
        RestlessCluster cluster(seed);
        QRandomGenerator random(seed);
        Analyser analyser(cluster.snapshot());
        AnalysisSettings settings;
        for (int round = 0; round < 300; ++round) {
            QStringList changes;
            for (int count = 1 + random.bounded(3); count > 0; --count) {
                changes.append(cluster.step());
                // The detail of a job brings the index up to date between two analyses.
                if (random.bounded(4) == 0)
                    analyser.jobs().index();
            }
            if (random.bounded(30) == 0)
                settings.namespaces =
                    std::array<QStringList, 3>{{{}, {"a"}, {"b"}}}.at(size_t(random.bounded(3)));
            if (random.bounded(100) == 0)
                settings.teamLabel = settings.teamLabel.isEmpty() ? "team" : "";

            if (random.bounded(100) == 0)
                settings.keepsLogTails = !settings.keepsLogTails;
            if (random.bounded(30) == 0)
                settings.load.idleFor = 1min * (1 + random.bounded(90));

            QString difference =
                differenceBetween(analyser.analyse(settings, cluster.now()),
                                  analysisFromScratch(cluster.snapshot(), settings, cluster.now()));
            AnalysisSettings unfiltered = settings;
            unfiltered.namespaces.clear();
            if (!settings.namespaces.isEmpty())
                difference +=
                    differenceBetween(analyser.unfiltered(),
                                      analysisFromScratch(cluster.snapshot(), unfiltered, cluster.now()));
            if (!difference.isEmpty())
                qInfo().noquote() << "round" << round << changes.join('\n') << '\n' << difference;
            QVERIFY(difference.isEmpty());
        }
    }

    void aMomentRecordedInStepsEqualsOneRecordedAtOnce_data()
    {
        QTest::addColumn<quint32>("seed");
        for (int seed = 1; seed <= 4; ++seed)
            QTest::addRow("seed %d", seed) << quint32(seed);
    }

    void aMomentRecordedInStepsEqualsOneRecordedAtOnce()
    {
        QFETCH(quint32, seed);
        RestlessCluster cluster(seed);
        Analyser analyser(cluster.snapshot());
        Recording inSteps;
        for (int round = 0; round < 200; ++round) {
            cluster.step();
            const Analysis analysis = analyser.analyse({}, cluster.now());
            QCOMPARE(differenceBetween(inSteps.recordAndRead(analysis), Recording().recordAndRead(analysis)),
                     "");
        }
    }

    void aChangeCostsWhatItTouches()
    {
        WaitingCluster cluster;
        cluster.addNode("n1");
        const auto setUse = [&](const QString &queue, int gpus) {
            cluster.addClusterQueue(queue, "[{h100: {GPU: 8}}]", u"{h100: {GPU: %1}}"_s.arg(gpus));
        };
        setUse("main", 8);
        setUse("other", 8);
        for (const char *name : {"first", "second", "third"})
            cluster.addQueued(name, {{1, "GPU: 4"}});
        cluster.addQueued("elsewhere", {{1, "GPU: 4"}}, {}, "queueName: other");
        for (const char *name : {"busy", "calm"}) {
            cluster.addJob(name, {1, "GPU: 1"});
            cluster.addPods(name, {1, "GPU: 1", "nodeName: n1"}, "phase: Running");
        }
        const Timestamp now = systemNow();
        Analyser analyser(cluster.snapshot());
        Analysis last = analyser.analyse({}, now);
        const auto examined = [&] {
            const Analysis earlier = std::exchange(last, analyser.analyse({}, now));
            return u"%1: %2"_s.arg(analyser.lastExamined()).arg(jobsReplacedSince(earlier, last).join(' '));
        };

        QCOMPARE(examined(), "0: ");
        cluster.addPods("busy", {1, "GPU: 1", "nodeName: n1"}, "phase: Succeeded");
        QCOMPARE(examined(), "1: busy");
        cluster.addNode("n1");
        QCOMPARE(examined(), "0: ");
        setUse("other", 7);
        QCOMPARE(examined(), "1: elsewhere");
        cluster.addQueued("fourth", {{1, "GPU: 4"}});
        QCOMPARE(examined(), "1: fourth");
        cluster.stateOf(cluster.snapshot().manager().info).entries.remove("a/second-workload");
        QCOMPARE(examined(), "3: fourth second third");
    }

    void aChangeOfPlentifulQuotaConcernsNoJob()
    {
        WaitingCluster cluster;
        cluster.addNode("n1");
        const auto setUse = [&](int cores, int gpus) {
            cluster.addClusterQueue("main", "[{h100: {cpu: 100, GPU: 8}}]",
                                    u"{h100: {cpu: %1, GPU: %2}}"_s.arg(cores).arg(gpus));
        };
        setUse(10, 8);
        cluster.addQueued("small", {{1, "cpu: 1, GPU: 4"}});
        cluster.addQueued("large", {{2, "cpu: 4, GPU: 2"}, {1, "cpu: 2"}});
        const Timestamp now = systemNow();
        Analyser analyser(cluster.snapshot());
        const auto examinedAfter = [&](int cores, int gpus) {
            setUse(cores, gpus);
            const QString difference = differenceBetween(analyser.analyse({}, now),
                                                         analysisFromScratch(cluster.snapshot(), {}, now));
            return QString::number(analyser.lastExamined()) + difference;
        };

        QCOMPARE(examinedAfter(10, 8), "2");
        QCOMPARE(examinedAfter(90, 8), "0");
        QCOMPARE(examinedAfter(91, 8), "2");
        QCOMPARE(examinedAfter(20, 8), "2");
        QCOMPARE(examinedAfter(20, 7), "2");
    }

    void aJobIsToldWhenOthersBorrowItsQuota()
    {
        WaitingCluster cluster;
        cluster.addNode("n1");
        const auto setUse = [&](const QString &queue, int cores, int gpus) {
            cluster.addClusterQueue(queue, "[{a100: {cpu: 100, GPU: 0}}, {h100: {cpu: 100, GPU: 4}}]",
                                    u"{h100: {cpu: %1, GPU: %2}}"_s.arg(cores).arg(gpus),
                                    "namespaceSelector: {}, cohortName: all");
        };
        setUse("main", 0, 0);
        setUse("left", 0, 8);
        setUse("right", 0, 4);
        cluster.addQueued("waiting", {{1, "cpu: 1, GPU: 4"}});
        const Timestamp now = systemNow();
        Analyser analyser(cluster.snapshot());
        const auto examinedAndBorrowers = [&] {
            const Analysis analysis = analyser.analyse({}, now);
            const std::shared_ptr<const Loan> loan = analysis.jobs.rows[0].waiting->reasons.front().loan;
            return u"%1: %2"_s.arg(analyser.lastExamined()).arg(loan ? loan->borrowers.join(' ') : "");
        };

        QCOMPARE(examinedAndBorrowers(), "1: left");
        setUse("left", 150, 8);
        QCOMPARE(examinedAndBorrowers(), "0: left");
        setUse("left", 150, 4);
        setUse("right", 0, 8);
        QCOMPARE(examinedAndBorrowers(), "1: right");
    }
};

BATCHSCOPE_TEST_MAIN(TestAnalyser)
#include "tst_analyser.moc"
