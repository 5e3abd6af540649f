#include "models/simulation/fatewording.h"
#include "models/simulation/play.h"
#include "tests/fixtures/playedcluster.h"

#include <QRandomGenerator>

using namespace batchscope;
using namespace batchscope::test;

namespace {

constexpr int nodesPerFlavor = 4;
const std::array<QString, 2> flavors{"h100", "a100"};

struct DrawnQueue {
    GpuQueue queue;
    QString cohort;
    QString within;
    QString reclaim;
    bool preemptsToBorrow = false;
    std::optional<int> borrowingLimit;
    std::optional<int> lendingLimit; ///< In each flavor whose quota is that large.
};

struct DrawnJob {
    GpuJob job;
    QString flavor; ///< Empty for one that waits.
    bool isNew = false;
};

/// A cluster that is within its quotas, and changes that lower none of them.
struct Drawn {
    bool isFair = false;
    QMap<QString, DrawnQueue> queues;
    QMap<QString, DrawnJob> jobs;
    WhatIfChanges changes;

    explicit Drawn(quint32 seed) : m_random(seed)
    {
        isFair = m_random.bounded(3) == 0;
        for (int queue = 0; queue < 4; ++queue)
            drawQueue(u"q%1"_s.arg(queue));
        for (int job = 0; job < 30; ++job)
            drawJob(u"job-%1"_s.arg(job), job < 18);
        for (DrawnJob &drawn : jobs) {
            if (m_random.bounded(10) == 0)
                changes.emplace_back(FinishJob{PlayedCluster::named(drawn.job.name)});
        }
        if (m_random.bounded(2) == 0)
            changes.emplace_back(DrainNode{u"node-%1"_s.arg(m_random.bounded(2 * nodesPerFlavor))});
        drawSubmission();
    }

    bool drains(const QString &node) const
    {
        return std::ranges::count(changes, WhatIfChange(DrainNode{node})) > 0;
    }

    /// Whether the queues are within their own limits and their cohort's, with that use by "queue flavor".
    bool allows(const QMap<QString, int> &used) const
    {
        QMap<QString, int> spare;
        for (const DrawnQueue &one : queues) {
            for (const GpuQueue::Flavor &flavor : one.queue.flavors) {
                const int borrowed = used.value(one.queue.name + ' ' + flavor.name) - flavor.nominal;
                if (one.borrowingLimit && borrowed > *one.borrowingLimit)
                    return false;
                spare[(one.cohort.isEmpty() ? one.queue.name : "root") + flavor.name] +=
                    std::min(-borrowed, one.lendingLimit.value_or(flavor.nominal));
            }
        }
        return std::ranges::min(spare) >= 0;
    }

    /// The running jobs keep their order, which decides their nodes.
    void fill(PlayedCluster &cluster, quint32 order) const
    {
        QRandomGenerator random(order);
        cluster.configureKueue(isFair ? "apiVersion: config.kueue.x-k8s.io/v1beta2\nfairSharing: {}" : "");
        for (const QString &flavor : flavors)
            cluster.addGpuNodes(nodesPerFlavor, flavor);
        for (const char *cohort : {"left", "right"})
            cluster.put("Cohort", cohort, "spec: {parentName: root}");
        QList<DrawnQueue> shuffledQueues = queues.values();
        std::ranges::shuffle(shuffledQueues, random);
        for (const DrawnQueue &one : shuffledQueues)
            cluster.addQueue(one.queue);
        QList<DrawnJob> shuffledJobs = jobs.values();
        std::ranges::shuffle(shuffledJobs, random);
        for (const DrawnJob &one : shuffledJobs) {
            if (!one.isNew)
                cluster.addWaiting(one.job);
        }
        for (const DrawnJob &one : jobs) {
            if (!one.flavor.isEmpty())
                cluster.addRunning(one.job, one.job.created, one.flavor);
        }
    }

private:
    QString oneOf(const QStringList &choices) { return choices.at(m_random.bounded(int(choices.size()))); }

    void drawQueue(const QString &name)
    {
        DrawnQueue one{{name, {}},
                       oneOf({"left", "right", "left", ""}),
                       oneOf({"Never", "LowerPriority", "LowerOrNewerEqualPriority"}),
                       oneOf({"Never", "LowerPriority", "Any"})};
        one.preemptsToBorrow = one.reclaim != "Never" && m_random.bounded(3) == 0;
        if (m_random.bounded(3) == 0)
            one.borrowingLimit = m_random.bounded(6);
        if (!one.cohort.isEmpty() && m_random.bounded(3) == 0)
            one.lendingLimit = m_random.bounded(6);
        for (const QString &flavor : flavors) {
            const int nominal = m_random.bounded(14);
            QStringList limits;
            if (one.borrowingLimit)
                limits.append(u"borrowingLimit: %1"_s.arg(*one.borrowingLimit));
            if (one.lendingLimit && *one.lendingLimit <= nominal)
                limits.append(u"lendingLimit: %1"_s.arg(*one.lendingLimit));
            one.queue.flavors.append({flavor, nominal, limits.join(", ")});
        }
        const QString strategy = oneOf({"StrictFIFO", "BestEffortFIFO"});
        const QString whenCanBorrow = oneOf({"MayStopSearch", "TryNextFlavor"});
        one.queue.spec =
            u"cohortName: '%1', queueingStrategy: %2, flavorFungibility: {whenCanBorrow: %3}, "
            "preemption: {withinClusterQueue: %4, reclaimWithinCohort: %5, borrowWithinCohort: {policy: %6}}"_s
                .arg(one.cohort, strategy, whenCanBorrow, one.within, one.reclaim,
                     one.preemptsToBorrow ? "LowerPriority" : "Never");
        queues.insert(name, one);
    }

    void drawJob(const QString &name, bool triesToRun)
    {
        // Some are created within the same second.
        DrawnJob one{{name, oneOf(queues.keys()), 1 + m_random.bounded(3), 1 << m_random.bounded(3),
                      m_random.bounded(4), Timestamp(20'000 * 24h + 1s * m_random.bounded(20))}};
        if (m_random.bounded(4) == 0)
            one.job.podSetFields = "minCount: 1";
        const QString &flavor = flavors.at(size_t(m_random.bounded(2)));
        QMap<QString, int> used = m_used;
        used[one.job.queue + ' ' + flavor] += one.job.total();
        // With this much left free, its pods find nodes whatever the order.
        if (triesToRun && allows(used) && m_taken[flavor] + one.job.total() <= nodesPerFlavor * 5) {
            one.flavor = flavor;
            m_used = used;
            m_taken[flavor] += one.job.total();
        }
        jobs.insert(name, one);
    }

    void drawSubmission()
    {
        QList<GpuJob> submitted;
        for (const char *name : {"new-1", "new-2"}) {
            submitted.append({name, oneOf(queues.keys()), 1 + m_random.bounded(3), 1 << m_random.bounded(3),
                              0, Timestamp(30'000 * 24h + 1s * submitted.size())});
            jobs.insert(name, {.job = submitted.last(), .isNew = true});
        }
        changes.emplace_back(manifestOf(submitted));
    }

    QRandomGenerator m_random;
    QMap<QString, int> m_used;
    QMap<QString, int> m_taken;
};

bool mayPreempt(const Drawn &drawn, const GpuJob &preemptor, const GpuJob &victim)
{
    const DrawnQueue queue = drawn.queues.value(preemptor.queue);
    const bool isLower = victim.priority < preemptor.priority;
    if (victim.queue == preemptor.queue)
        return queue.within != "Never" &&
               (isLower || (queue.within != "LowerPriority" && victim.priority == preemptor.priority &&
                            victim.created > preemptor.created));
    return !queue.cohort.isEmpty() && !drawn.queues.value(victim.queue).cohort.isEmpty() &&
           (queue.reclaim == "Any" || (queue.reclaim == "LowerPriority" && isLower));
}

/// By the index of each node. Those that have `left` no longer have the pods with which they began.
QMap<qsizetype, int> gpusByNode(const Play &play, const Drawn &drawn, const QSet<int> &left)
{
    QMap<qsizetype, int> taken;
    for (int contender = 0; contender < play.cast().size(); ++contender) {
        const int gpus = drawn.jobs.value(play.cast()[contender].job->record->name).job.gpus;
        for (const PodRecord *pod : play.cast()[contender].residents)
            taken[play.seating().space().indexOf(pod->node).value_or(-1)] +=
                left.contains(contender) || drawn.drains(pod->node) ? 0 : gpus;
        for (const Seating::Party &party : play.seating().partiesOf(contender)) {
            for (const Seat &seat : party.seats)
                taken[seat.node] += int(seat.pods) * gpus;
        }
    }
    return taken;
}

Play beginPlay(const Cast &cast, const CastChanges &changes)
{
    Play play(cast);
    for (const QString &node : changes.drainedNodes)
        play.drain(node);
    for (const Uid &job : changes.newJobs)
        play.join(cast.partsOf(job).first());
    play.reconsiderAll();
    return play;
}

QStringList wholeStoryOf(const WhatIfOutcome &outcome)
{
    QStringList lines = outcome.assumptions;
    for (const JobFate &fate : outcome.jobs)
        lines.append(fate.record->name + ' ' + labelOf(outcomeOf(fate)) + ' ' + describeDetail(fate));
    return lines;
}

constexpr quint32 seeds = 150;

} // namespace

class TestInvariants : public QObject
{
    Q_OBJECT

private slots:
    void noQuotaIsExceeded()
    {
        int admitted = 0;
        int reduced = 0;
        for (quint32 seed = 0; seed < seeds; ++seed) {
            const Drawn drawn(seed);
            PlayedCluster cluster;
            drawn.fill(cluster, 0);
            QMap<QString, DrawnJob> jobs = drawn.jobs;
            const Result<WhatIfOutcome> outcome = cluster.play(drawn.changes);
            for (const JobFate &fate : outcome->jobs) {
                admitted += fate.isAdmitted ? 1 : 0;
                if (fate.isFinished || fate.isPreempted || fate.isAdmitted || fate.isReadmitted)
                    jobs[fate.record->name].flavor = fate.flavors.value("nvidia.com/gpu");
                reduced += fate.reducedPods ? 1 : 0;
                int &pods = jobs[fate.record->name].job.pods;
                pods = int(fate.reducedPods.value_or(pods));
            }
            QMap<QString, int> used;
            for (const DrawnJob &one : std::as_const(jobs))
                used[one.job.queue + ' ' + one.flavor] += one.job.total();
            QVERIFY2(drawn.allows(used), qPrintable(QString::number(seed)));
        }
        QVERIFY(admitted > 300 && reduced > 10);
    }

    void noNodeIsExceededAndNobodyIsPreemptedAgainstPolicy()
    {
        int evictions = 0;
        int fullNodes = 0;
        for (quint32 seed = 0; seed < seeds; ++seed) {
            const Drawn drawn(seed);
            PlayedCluster cluster;
            drawn.fill(cluster, 0);
            const ChangedCluster changed = *ChangedCluster::of(cluster.input(), drawn.changes, systemNow());
            const JobIndex index(changed.snapshot);
            const Diagnosis diagnosis(changed.snapshot, index, systemNow());
            const Cast cast(diagnosis, changed.cast);
            const auto jobOf = [&](int contender) {
                return drawn.jobs.value(cast[contender].job->record->name).job;
            };
            Play play = beginPlay(cast, changed.cast);
            QSet<int> left;
            // The jobs end one by one, and the invariants hold after each.
            for (int ending = 0; ending < cast.size(); ++ending) {
                for (const Play::Happening &happening : play.settle(systemNow())) {
                    if (happening.kind != Play::Happening::Kind::Evicted)
                        continue;
                    ++evictions;
                    left.insert(happening.contender);
                    QVERIFY2(mayPreempt(drawn, jobOf(happening.preemptor), jobOf(happening.contender)),
                             qPrintable(QString::number(seed)));
                }
                const QMap<qsizetype, int> taken = gpusByNode(play, drawn, left);
                fullNodes += int(std::ranges::count(taken, 8));
                QVERIFY2(taken.isEmpty() || std::ranges::max(taken) <= 8, qPrintable(QString::number(seed)));
                for (const QString &node : changed.cast.drainedNodes)
                    QCOMPARE(taken.value(play.seating().space().indexOf(node).value_or(-1)), 0);
                play.end(ending);
                left.insert(ending);
            }
        }
        QVERIFY(evictions > 100 && fullNodes > 100);
    }

    void theOrderOfTheInputDoesNotMatter()
    {
        for (quint32 seed = 0; seed < seeds; ++seed) {
            Drawn drawn(seed);
            PlayedCluster one;
            drawn.fill(one, 1);
            const QStringList expected = wholeStoryOf(*one.play(drawn.changes));
            // Another seed gives each hash table another order too.
            QHashSeed::resetRandomGlobalSeed();
            PlayedCluster other;
            drawn.fill(other, 2);
            std::ranges::reverse(drawn.changes);
            QCOMPARE(wholeStoryOf(*other.play(drawn.changes)), expected);
        }
    }
};

BATCHSCOPE_TEST_MAIN(TestInvariants)
#include "tst_invariants.moc"
